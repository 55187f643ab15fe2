"""The reply on show, and the keys that label it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ...datasets.terms import picture, reference_panel
from ...engine.judge import statements_of, term_of
from ...errors import SnowlabError
from ...grading.labels import clean_by
from ...records import Trial
from ...views.labelling import reply
from ...views.labelling.agreement import VERDICTS
from ...views.trial import steps
from .. import safe_text
from ..state import store
from .desk import Desk

ERROR = "labelling.error"
_STATEMENT_KEYS = {"True": (True, "T"), "False": (False, "F"), "Unknown": (None, "U")}
_ASKED = {
    "terms": "Clean means that nothing in it is false.",
    "counterfactuals": "Is there a fault in the reasoning? Take the premises as true. The answer is graded apart.",
}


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
    asked = _ASKED.get(trial.task, "Is there a fault in what it says? The answer is graded apart.")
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
    term = term_of(trial)
    if (found := reference_panel.at_hand(term)) is None:
        reference_panel.lacking(term, "labelling")
        return
    st.html(picture.passages_for(term, found, statement or trial.response[:1000]))
    with st.expander("The whole article"):
        st.html(picture.whole_article(found))


def show(desk: Desk, trial: Trial) -> None:
    statement = desk.statement(trial)
    left, right = st.columns(2, gap="medium")
    with left.container(gap="xsmall"):
        st.html(reply.question(trial))
        if trial.task != "terms":
            st.html(steps.truth_line(trial))
    with (left if trial.task == "terms" else right).container(gap="xsmall"):
        st.html(reply.reply(trial, desk.marks, statement))
        _keys(desk, trial, statement)
    if trial.task == "terms":
        with right.container(gap="xsmall"):
            _reference(trial, statement)
