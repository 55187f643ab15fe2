"""Below the stage: other replies, notes, earlier trials, and what was sent."""

import json
from collections.abc import Callable
from functools import partial

import streamlit as st

from ...records import Trial
from ...store.filters import Filter
from ...views.html import div, quiet, tag
from .. import safe_text, shell, trial_table
from ..model_choice import models
from ..site import access
from ..state import store
from . import actions, correction, notes
from .sidebar import Choices
from .state import Stage

_MOST_LISTED = 200


def _others(stage: Stage, trial: Trial, choices: Choices) -> None:
    own = store().place_of(trial.id)
    places = [place for place in store().matching(Filter(key=(trial.key,))) if place != own]
    if places:
        safe_text.quiet(f"Other replies to this question: {len(places):,}. Click one to open it.")
        trial_table.show(
            list(store().at(places[:_MOST_LISTED])), f"others.{trial.id}", columns=("Model", "Outcome", "Reply", "Run")
        )
    else:
        safe_text.quiet("No other reply to this question is stored.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = [name for name in models.offered(choices.model) if name != trial.model]
        name = st.selectbox(
            "Another model",
            names,
            accept_new_options=access.is_owner(),
            width=420,
            help="Or type one, as openai:NAME." if access.is_owner() else None,
        )
        st.button("Ask this again with it", on_click=actions.ask, args=(stage, choices, name))


def _sent(trial: Trial) -> None:
    facts = {
        "model": trial.model,
        **trial.sent,
        "finish": trial.finish,
        "tokens_in": trial.tokens_in,
        "tokens_out": trial.tokens_out,
        "reasoning_tokens": trial.reasoning_tokens,
        "seconds": trial.seconds,
    }
    parts = [
        *([div("sl-reply", quiet("System prompt"), div("sl-text", trial.system))] if trial.system else []),
        *(div("sl-reply", div("sl-text", turn)) for turn in (*trial.history, trial.prompt)),
        quiet(json.dumps({k: v for k, v in facts.items() if v is not None})),
    ]
    about = next((run.settings for run in store().runs() if run.name == trial.run), {}) if trial.run else {}
    if "command" in about:
        parts.append(quiet("Recorded with ", tag("code", "", about["command"])))
    if "credit" in about:
        parts.append(quiet(about["credit"]))
    st.html(div("", *parts))


def _history(stage: Stage) -> None:
    places = store().matching(Filter(task=(stage.task,), run=(None,)))
    if places:
        whose = "that was asked or pasted here, by visitors too" if access.is_owner() else "of yours from this browser"
        safe_text.quiet(f"Every trial {whose}, newest first. Click one to open it.")
        latest = list(store().at(places[::-1][:_MOST_LISTED]))
        trial_table.show(latest, f"history.{len(places)}", columns=("When", "Model", "Outcome", "Question", "Reply"))
    else:
        safe_text.quiet("Trials that you ask or paste are saved, and listed here.")
    st.page_link(
        shell.page("failures"),
        label="Recordings and runs too",
        icon=":material/list:",
        query_params={"task": stage.task},
    )
    st.page_link(
        shell.page("failures"), label="Starred trials", icon=":material/star:", query_params={"starred": "yes"}
    )


def show(stage: Stage, choices: Choices) -> None:
    panels: dict[str, Callable[[], None]] = {"Your trials": partial(_history, stage)}
    if trial := stage.trial:
        panels |= {
            "Correct what we read": partial(correction.panel, stage, trial, choices),
            "Other models": partial(_others, stage, trial, choices),
            "Notes": partial(notes.panel, stage, trial),
            "What was sent": partial(_sent, trial),
        }
    if trial and trial.comments:
        safe_text.quiet(f"Notes from people on this trial: {len(trial.comments):,}. They are under Notes.")
    # The closed tabs are nearly half of this page's work. With many visitors, each is drawn when it is opened.
    tabs = st.tabs(list(panels), key=f"panels.{bool(trial)}", on_change="ignore" if access.is_owner() else "rerun")
    for tab, draw in zip(tabs, panels.values(), strict=True):
        if tab.open is not False:
            with tab:
                draw()
