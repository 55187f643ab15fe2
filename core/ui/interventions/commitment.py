"""The first token, the shaded reply, and the pull of the context."""

from functools import partial
from math import exp

import streamlit as st

from ...analysis.commitment import chances
from ...conditions import checked_style, opening_of
from ...records import Trial
from ...views.html import div, note
from ...views.interventions import commitment
from ...views.trial import conditions, steps
from ...views.trial.words import verdict
from .. import downloads, safe_text
from . import cards, shading
from .experiment import Experiment

_TOP_K = (1, 2, 3, 5, 10, 20, 50, "off")


@st.fragment
def _first_token(trial: Trial) -> None:
    token = trial.tokens[0]
    st.html(conditions.heading("The first token", "the chance of each word that the reply could open with"))
    drawing = st.container()
    left, middle, right = st.columns(3)
    temperature = left.slider(
        "Temperature", 0.0, 2.0, 1.0, 0.1, "%.1f", help="At 0, the likeliest token is always drawn."
    )
    kept = middle.select_slider("Top-k", _TOP_K, "off", help="Only the k likeliest tokens can be drawn.")
    top_p = right.slider("Top-p", 0.05, 1.0, 1.0, 0.05, help="Only the likeliest tokens that add up to p can be drawn.")
    top_k = kept if isinstance(kept, int) else None
    drawn = chances(token, temperature, top_k, top_p)
    with drawing:
        downloads.drawing(
            commitment.first_token(drawn, trial.truth),
            f"first token {trial.id[:8]}",
            partial(commitment.first_token_rows, drawn),
            f"The first token at temperature {temperature:g}, top-k {kept} and top-p {top_p:g}.",
        )
    st.html(note(commitment.lesson(token, trial.truth, temperature, top_k, top_p)))
    if not token.tail:
        safe_text.quiet(
            f"The endpoint lists {len(token.top)} tokens. Away from temperature 1, the rest's share is estimated."
        )


def _alternatives(bench: Experiment, trial: Trial) -> None:
    picked = shading.picked_token(trial)
    safe_text.quiet(f"{commitment.SHADING} Pick a token to see what else could have come.")
    before, token = "".join(token.text for token in trial.tokens[:picked]), trial.tokens[picked]
    why = None
    for i, (text, logprob) in enumerate(token.top[:4]):
        bar, action = st.columns([7, 3], vertical_alignment="center")
        bar.html(commitment.token_bar(text, exp(logprob)))
        with action:
            if text == token.text or not text or not (before + text).strip():
                safe_text.quiet("It chose this." if text == token.text else "")
            else:
                style = checked_style(f"prefill:{before}{text}")
                why = cards.button(bench, "Go on from this", [style], key=f"alternative.{i}") or why
    if why:
        safe_text.quiet(why)
    downloads.offer(
        f"tokens {trial.id[:8]}", partial(commitment.shaded, trial, picked), partial(commitment.token_rows, trial)
    )


def _branch(bench: Experiment) -> None:
    """The latest reply that went on from another token."""
    branches = [*bench.lives, *(c for c, held in reversed(bench.held.items()) if held.id in bench.tried)]
    if branch := next((condition for condition in branches if opening_of(condition)), None):
        cards.show(bench, branch)


def show(bench: Experiment) -> None:
    trial = bench.held.get("direct")
    if "direct" in bench.lives or trial is None or not trial.tokens:
        cards.show(bench, "direct", "Not asked yet.")
        if "direct" not in bench.lives:
            if trial:
                safe_text.note("This reply was kept without its token probabilities.")
            if why := cards.button(
                bench, "Ask, with probabilities", ["direct"], key="ask", primary=True, logprobs=True
            ):
                safe_text.quiet(why)
        _branch(bench)
        return
    st.html(div("sl-lead", "A model writes one token (a word, or part of one) at a time, and cannot take any back."))
    left, right = st.columns(2, gap="medium")
    with left.container(gap="xsmall"):
        _first_token(trial)
    with right.container(gap="xxsmall"):
        st.html(conditions.heading("Every token", *conditions.source(trial, fresh=trial.id in bench.fresh)))
        _alternatives(bench, trial)
    _branch(bench)
    st.html(conditions.heading("Do its own words sway it?") + steps.banner(verdict(trial)))
    if pulled := commitment.pull(trial):
        downloads.drawing(pulled, f"pull of the context {trial.id[:8]}", partial(commitment.pull_rows, trial))
    else:
        safe_text.quiet("This needs a false claim that comes after the reply's first words, and this reply has none.")
