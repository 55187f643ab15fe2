"""Below the stage: other replies, notes, earlier trials, and what was sent."""

import json

import streamlit as st

from ...records import Trial
from ...store.filters import Filter
from ...views.html import div, quiet, tag
from .. import models, say, shell, trial_table
from ..state import store
from . import actions, correction
from .sidebar import Choices
from .state import Stage

_MOST_LISTED = 200


def _others(stage: Stage, trial: Trial, choices: Choices) -> None:
    own = store().place_of(trial.id)
    places = [place for place in store().matching(Filter(key=(trial.key,))) if place != own]
    if places:
        say.quiet(f"Other replies to this question: {len(places):,}. Click one to open it.")
        trial_table.show(
            list(store().at(places[:_MOST_LISTED])), f"others.{trial.id}", columns=("Model", "Outcome", "Reply", "Run")
        )
    else:
        say.quiet("No other reply to this question is stored.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = [name for name in models.offered(choices.model) if name != trial.model]
        name = st.selectbox(
            "Another model", names, accept_new_options=True, width=420, help="Or type one, as openai:NAME."
        )
        st.button("Ask this again with it", on_click=actions.ask, args=(stage, choices, name))


def _notes(stage: Stage, trial: Trial) -> None:
    with st.form(f"note.{trial.id}", border=False):
        note = st.text_area("Your note on this trial", trial.note, max_chars=5000)
        if st.form_submit_button("Save the note"):
            actions.edit(stage, trial, lambda held: held.model_copy(update={"note": note}))
            say.quiet("Saved.")


def _sent(trial: Trial) -> None:
    facts = {
        "model": trial.model,
        **trial.sent,
        "finish": trial.finish,
        "tokens_in": trial.tokens_in,
        "tokens_out": trial.tokens_out,
        "seconds": trial.seconds,
    }
    parts = [
        div("sl-reply", div("sl-text", trial.prompt)),
        quiet(json.dumps({k: v for k, v in facts.items() if v is not None})),
    ]
    about = store().run(trial.run).settings if trial.run else {}
    if "command" in about:
        parts.append(quiet("Recorded with ", tag("code", "", about["command"])))
    if "credit" in about:
        parts.append(quiet(about["credit"]))
    st.html(div("", *parts))


def _history(stage: Stage) -> None:
    places = store().matching(Filter(task=(stage.task,), run=(None,)))
    if places:
        say.quiet("Every trial that was asked or pasted here, newest first. Click one to open it.")
        latest = list(store().at(places[::-1][:_MOST_LISTED]))
        trial_table.show(latest, f"history.{len(places)}", columns=("When", "Model", "Outcome", "Question", "Reply"))
    else:
        say.quiet("Trials that you ask or paste are saved, and listed here.")
    st.page_link(
        shell.page("failures"),
        label="Recordings and runs too",
        icon=":material/list:",
        query_params={"task": stage.task},
    )


def show(stage: Stage, choices: Choices) -> None:
    trial = stage.trial
    names = ["Your trials", *(["Correct the extraction", "Other models", "Note", "What was sent"] if trial else [])]
    history, *tabs = st.tabs(names)
    with history:
        _history(stage)
    if trial:
        with tabs[0]:
            correction.panel(stage, trial, choices)
        with tabs[1]:
            _others(stage, trial, choices)
        with tabs[2]:
            _notes(stage, trial)
        with tabs[3]:
            _sent(trial)
