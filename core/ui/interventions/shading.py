"""A reply shaded by each token's probability, in which a token can be picked by a click or the arrow keys."""

from math import exp
from pathlib import Path

import streamlit as st

from ...records import Trial
from ...views.interventions.commitment import percent

_HTML = '<div class="reply" tabindex="0" role="group" aria-label="The reply. Arrow keys pick a token."></div>'
_CSS = """
.reply { white-space: pre-wrap; overflow-wrap: anywhere; font-size: 1.05rem; line-height: 1.65; max-height: 15rem;
  overflow-y: auto; padding: .6rem .9rem; border-radius: .7rem; border: 1px solid var(--st-border-color); }
.reply span { cursor: pointer; border-radius: .2rem;
  background: color-mix(in srgb, #f59e0b var(--doubt), transparent); }
.reply .doubt { text-decoration: underline dotted; text-underline-offset: .25em; }
.reply .forced { border: 1px dashed; }
.reply span:hover, .reply .picked { outline: 2px solid var(--st-primary-color); }
"""
_JS = (Path(__file__).parent / "shading.js").read_text("utf-8")


def picked_token(trial: Trial) -> int:
    state, key = st.session_state, f"shading.{trial.id}"

    def pick() -> None:
        if isinstance(index := state[key].get("picked"), int) and 0 <= index < len(trial.tokens):
            state[f"picked.{trial.id}"] = index

    chances = [None if token.logprob is None else exp(token.logprob) for token in trial.tokens]
    tokens = [
        (token.text, chance, "Forced" if chance is None else percent(chance))
        for token, chance in zip(trial.tokens, chances, strict=True)
    ]
    picked: int = state.get(f"picked.{trial.id}", 0)
    component = st.components.v2.component("shaded_reply", html=_HTML, css=_CSS, js=_JS)
    component(data={"tokens": tokens, "picked": picked}, key=key, on_picked_change=pick)
    return picked
