"""A trial's own note, and the notes that anyone with its link may leave."""

from functools import partial

import streamlit as st

from ...grading.grade import graded
from ...hosting.identity import OWNER
from ...hosting.limits import NAME_CHARACTERS, NOTE_CHARACTERS
from ...records import Comment, Trial
from ...views.html import div, quiet
from ...views.trial.file import comment_html
from .. import safe_text
from ..site import access
from . import actions
from .state import Stage

_NAME = "your name"


def _own_note(stage: Stage, trial: Trial) -> None:
    with st.form(f"note.{trial.id}", border=False):
        note = st.text_area(
            "Your note on this trial", trial.note, max_chars=5000 if access.is_owner() else NOTE_CHARACTERS
        )
        if st.form_submit_button("Save the note"):
            actions.edit(stage, trial, lambda held: held.model_copy(update={"note": note}))
            safe_text.error(stage.error) if stage.error else safe_text.quiet("Saved.")
            stage.error = None


def _without(comment: Comment, trial: Trial) -> Trial:
    return trial.model_copy(update={"comments": tuple(one for one in trial.comments if one != comment)})


def _without_visitors_labels(trial: Trial) -> Trial:
    return graded(trial, labels=tuple(label for label in trial.labels if label.owner == OWNER))


def _thread(stage: Stage, trial: Trial) -> None:
    if not access.is_owner():
        st.html(div("", *map(comment_html, trial.comments)))
        return
    for i, comment in enumerate(trial.comments):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(comment_html(comment))
            removal = stage, trial, partial(_without, comment)
            st.button("Remove", key=f"remove note.{i}", type="tertiary", on_click=actions.edit, args=removal)
    if count := sum(label.owner != OWNER for label in trial.labels):
        removal_of_labels = stage, trial, _without_visitors_labels
        st.button(f"Remove visitors' labels ({count})", on_click=actions.edit, args=removal_of_labels)


def _add(stage: Stage, trial: Trial) -> None:
    with st.form(f"comment.{trial.id}.{len(trial.comments)}", border=False):
        text = st.text_area("Leave a note for others", max_chars=NOTE_CHARACTERS, height=80)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input("Your name (optional)", st.session_state.get(_NAME, ""), NAME_CHARACTERS, width=260)
            pressed = st.form_submit_button("Add the note")
    if pressed and not text.strip():
        safe_text.error("Write the note first.")
    elif pressed:
        st.session_state[_NAME] = name
        comment = Comment(by=name.strip(), text=text.strip(), owner=access.viewer())
        actions.edit(stage, trial, lambda held: held.model_copy(update={"comments": (*held.comments, comment)}))
        if stage.error is None:
            st.rerun()
        safe_text.error(stage.error)
        stage.error = None


def panel(stage: Stage, trial: Trial) -> None:
    safe_text.quiet("Everyone who can open this trial can read its notes.")
    left, right = st.columns(2, gap="large")
    with left:
        if access.is_owner() or trial.owner == access.viewer():
            _own_note(stage, trial)
        elif trial.note:
            st.html(div("sl-comment", quiet("The trial's own note"), div("sl-text", trial.note)))
        _thread(stage, trial)
    with right:
        _add(stage, trial)
