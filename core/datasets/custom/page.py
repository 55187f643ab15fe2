"""Your own case on the stage: the form, a label in one click, fresh samples, and a judge model."""

from functools import partial

import streamlit as st

from ...engine.judge import reference_of
from ...engine.labelling import label_by, marked_by
from ...engine.trial import MAX_SAMPLES, for_verifier
from ...grading.labels import UNNAMED_OWNER, UNNAMED_VISITOR, judge_of
from ...records import Claim, Label, Trial
from ...support import nli
from ...ui import safe_text
from ...ui.dataset_page import actions, review
from ...ui.dataset_page.sidebar import Choices
from ...ui.dataset_page.state import Stage
from ...ui.labelling import judging
from ...ui.labelling.desk import NAME
from ...ui.model_choice import download
from ...ui.site import access
from ...views.trial import steps
from .form import show as form

__all__ = ["below", "claims", "form"]


def _labeller(trial: Trial) -> Label:
    """Under the name given on the Labelling page. A visitor has one name for a trial, so an earlier one stays."""
    viewer = access.viewer()
    earlier = (label.by for label in trial.labels if label.kind == "person" and label.owner == viewer)
    if access.is_owner():
        name = st.session_state.get(NAME) or UNNAMED_OWNER
    else:
        name = next(earlier, None) or st.session_state.get(NAME) or UNNAMED_VISITOR
    return Label(by=name, kind="person", clean=None, owner=viewer)


def _buttons(stage: Stage, trial: Trial, number: int, claim: Claim) -> None:
    who, said = _labeller(trial), claim.about[0]
    own = label_by(trial, judge_of(who))
    held = own.marks[said].holds if own and said in own.marks else None
    names = ("Supported", "Not supported") if trial.source else ("True", "False")
    with st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        for holds, name in (True, names[0]), (False, names[1]), (None, "Undo"):
            if holds is not held and st.button(name, key=f"mark.{trial.id}.{number}.{holds}"):
                actions.save(stage, trial, partial(marked_by, who=who, statement=said, holds=holds))


def claims(stage: Stage, trial: Trial) -> None:
    with st.container(key="statements", gap="xxsmall"):
        st.html(steps.claims_heading(trial))
        for number, claim, row in steps.claim_rows(trial):
            st.html(row)
            _buttons(stage, trial, number, claim)
        if notes := steps.claims_notes(trial):
            st.html(notes)
    review.open_doubts(stage, trial)


def _sampling(stage: Stage, trial: Trial, choices: Choices) -> None:
    st.header("Fresh samples", anchor=False)
    safe_text.quiet("What a model knows, it tends to say each time. What it invents tends to change.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = st.number_input("Samples", 1, MAX_SAMPLES, 5, width=140)
        own = for_verifier(trial, choices.model or "") is trial
        calls = max(0, wanted - len(trial.samples) * own)
        st.button(
            f"Ask the question afresh ({calls} call{'s' * (calls != 1)})",
            key="sample",
            help="With the model in the sidebar, which is first asked any probes that are missing. "
            "If that is another model, this makes a copy of the trial.",
            disabled=not calls,
            on_click=actions.sample,
            args=(stage, trial, choices, wanted),
        )


def below(stage: Stage, choices: Choices) -> None:
    if not ((trial := stage.trial) and trial.answered and trial.claims):
        return
    if not trial.source:
        with st.container(border=True):
            _sampling(stage, trial, choices)
        return
    if access.is_owner() and not nli.is_installed() and st.button("Improve the suggestions with an NLI model"):
        with safe_text.errors():
            download.request(nli.MODEL)
            st.rerun()
    judging.show(stage, reference_of(trial), choices)
