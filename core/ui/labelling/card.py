"""The reply on show, and the keys that label it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ...datasets import DATASETS, get_dataset
from ...datasets.base import Dataset
from ...datasets.free_text import NoReference
from ...engine.judge import has_statements, reference_of, statements_of, subject_of
from ...errors import SnowlabError
from ...grading.labels import clean_by
from ...records import Trial
from ...views.labelling import passages, reply
from ...views.labelling.agreement import VERDICTS
from ...views.trial import steps
from .. import safe_text
from ..state import store
from .desk import Desk

ERROR = "labelling.error"
_STATEMENT_KEYS = {"True": (True, "T"), "False": (False, "F"), "Unknown": (None, "U")}


def safely(act: Callable[[], None]) -> None:
    """A callback runs outside the page, where nothing would catch its error."""
    try:
        act()
    except SnowlabError as error:
        st.session_state[ERROR] = str(error)


def undo_button(desk: Desk) -> None:
    undo = partial(desk.undo, store())
    st.button("Undo", icon=":material/undo:", shortcut="Z", disabled=not desk.steps, on_click=safely, args=(undo,))


def _keys(desk: Desk, trial: Trial, statement: str | None) -> None:
    field = f"reason.{desk.presses}"

    def press(act: Callable[..., None], verdict: bool | None) -> None:
        safely(partial(act, store(), trial, verdict, st.session_state.get(field, "").strip()))

    if statement:
        safe_text.quiet(
            f"Statement {len(desk.marks) + 1} of {len(statements_of(trial))}, underlined above. Is it true?"
        )
        with st.container(horizontal=True, gap="xsmall"):
            for label, (holds, key) in _STATEMENT_KEYS.items():
                st.button(label, f"{key}.{trial.id}", on_click=press, args=(desk.mark, holds), shortcut=key)
    asked = DATASETS.get(trial.task, Dataset).labelling_hint
    safe_text.quiet(f"Or label the whole reply. {asked}" if statement else asked)
    spoilt = clean_by(desk.marks.values()) is False
    with st.container(horizontal=True, gap="xsmall"):
        for key, (clean, label) in zip("123", VERDICTS.items(), strict=True):
            off = spoilt and clean is not False
            st.button(label, f"{key}.{trial.id}", on_click=press, args=(desk.decide, clean), shortcut=key, disabled=off)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        hint = "A reason, if you like: type it, press Tab, then a key"
        st.text_input("Your reason", key=field, max_chars=500, placeholder=hint, label_visibility="collapsed")
        alone = len(desk.queue) < 2
        st.button("Skip", f"skip.{trial.id}", on_click=desk.skip, args=(trial,), shortcut="S", disabled=alone)
        undo_button(desk)


def _reference(trial: Trial, statement: str | None) -> None:
    """Where there is none, a dataset's page may have `offer_reference(example)`, which draws a way to get one."""
    try:
        found = reference_of(trial)
    except NoReference as error:
        offer = getattr(get_dataset(trial.task).module("page"), "offer_reference", None)
        offer(trial) if offer else safe_text.quiet(str(error))
        return
    st.html(passages.passages_for(subject_of(trial), found, statement or trial.response[:1000]))
    with st.expander("The whole article"):
        st.html(passages.whole_article(found))


def show(desk: Desk, trial: Trial) -> None:
    statement, free_text = desk.statement(trial), has_statements(trial.task)
    left, right = st.columns(2, gap="medium")
    with left.container(gap="xsmall"):
        st.html(reply.question(trial))
        if not free_text:
            st.html(steps.truth_line(trial))
    with (left if free_text else right).container(gap="xsmall"):
        st.html(reply.reply(trial, desk.marks, statement))
        _keys(desk, trial, statement)
    if free_text:
        with right.container(gap="xsmall"), safe_text.errors():
            _reference(trial, statement)
