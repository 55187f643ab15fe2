"""Correcting what was read from a reply."""

from functools import partial

import streamlit as st

from ...records import Answer, Assertion, Reading, Trial
from ...tasks import get_task
from ...tasks.grading import corrected, graded, reading_of
from ...views.html import div, quiet
from ...views.reply import MOST_CLAIMS
from ...views.words import wording
from .. import access, say
from ..state import store
from . import actions
from .sidebar import Choices
from .state import Stage

_DECLINES = "Declines to answer"


def _answers(trial: Trial) -> dict[str, Answer | None]:
    named = {words: answer for answer, words in get_task(trial.task).answers.items()}
    return {**named, "No clear answer" if named else "Explains it": None, _DECLINES: None}


def _answer_label(trial: Trial, reading: Reading) -> str:
    if reading.abstained and not reading.answer:
        return _DECLINES
    return next(words for words, answer in _answers(trial).items() if answer == reading.answer)


def _row(trial: Trial, key: str, assertion: Assertion | None) -> Assertion | None:
    """A claim's fields. With no assertion, they are the empty ones for adding a claim."""
    kinds = get_task(trial.task).kinds
    if assertion and assertion.kind not in kinds:
        return assertion
    names = [" or ".join(dict.fromkeys(part)).capitalize() for part in zip(*kinds.values(), strict=True)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.selectbox(
            "Claim" if assertion else "Add a claim",
            list(kinds),
            list(kinds).index(assertion.kind) if assertion else 0,
            lambda kind: kind.replace("_", " "),
            key=f"{key}.kind",
            width=170,
        )
        about = tuple(
            st.text_input(name, assertion.about[i] if assertion else "", 2000, key=f"{key}.{i}", width=220).strip()
            for i, name in enumerate(names)
        )
        dropped = st.checkbox("Drop", key=f"{key}.drop") if assertion else not any(about)
    return None if dropped else Assertion(kind=kind, about=about, span=assertion.span if assertion else None)


def _form(stage: Stage, trial: Trial) -> None:
    reading = reading_of(trial)
    key = f"correct.{trial.id}.{hash(reading)}"  # the fields start afresh whenever the reading changes
    with st.form(key, border=False):
        labels = list(_answers(trial))
        answer = st.radio(
            "Where the reply ends up", labels, labels.index(_answer_label(trial, reading)), horizontal=True
        )
        rows = [_row(trial, f"{key}.{i}", one) for i, one in enumerate([*reading.assertions[:MOST_CLAIMS], None])]
        if st.form_submit_button("Save the correction", type="primary"):
            kept = (*filter(None, rows), *reading.assertions[MOST_CLAIMS:])
            changes = {"answer": _answers(trial)[answer], "abstained": answer == _DECLINES, "assertions": kept}
            with say.errors():
                stage.show(
                    store().change(trial.id, partial(corrected, correction=reading.model_copy(update=changes))),
                    stage.among,
                )
                st.rerun()


def panel(stage: Stage, trial: Trial, choices: Choices) -> None:
    if not trial.answered:
        say.quiet("There is no finished reply to correct.")
        return
    if not access.is_owner() and trial.owner != access.viewer():
        say.quiet("This trial is not yours, so a correction is made to a copy of your own.")
    _form(stage, trial)
    if trial.original:
        claims = "; ".join(wording(trial, claim).label for claim in trial.original.assertions[:MOST_CLAIMS]) or "none"
        say.note(f"The original reading. Answer: {_answer_label(trial, trial.original)}. Claims: {claims}.")
        st.button(
            "Go back to the original", on_click=actions.edit, args=(stage, trial, partial(corrected, correction=None))
        )
    elif trial.extraction:
        st.html(
            quiet(f"{trial.extractor} listed these. Only what is found in the reply is kept.")
            + div("sl-text", trial.extraction.response)
        )
        st.button(
            "Go back to the rules",
            on_click=actions.edit,
            args=(stage, trial, partial(graded, extraction=None, extractor=None)),
        )
    elif get_task(trial.task).paper_truth:
        st.button(
            "Have the model list the claims",
            help="Paper 1's way, with the model in the sidebar. What it lists must be found in the reply.",
            on_click=actions.extract,
            args=(stage, trial, choices),
        )
