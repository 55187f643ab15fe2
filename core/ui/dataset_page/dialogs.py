"""Typing a question of one's own, and pasting a reply from elsewhere."""

import streamlit as st

from ...grading.examples import prompt_for, recognise, typed
from ...hosting.limits import NAME_CHARACTERS, PROMPT_CHARACTERS, within
from .. import safe_text
from ..site import access
from . import actions
from .parts import question_fields
from .state import Stage


def _checked(what: str, text: str) -> str:
    """Before it is read, which takes the server's time."""
    if not access.is_owner():
        within(what, text, PROMPT_CHARACTERS)
    return text


@st.dialog("Your own question")
def own_question(stage: Stage) -> None:
    with st.form("own question", border=False):
        written = question_fields(stage.task)
        if st.form_submit_button("Use this question", type="primary"):
            with safe_text.errors():
                stage.pose(typed(stage.task, _checked("The question", written)))
                st.rerun()


@st.dialog("Check a reply from any chatbot", width="medium")
def paste_reply(stage: Stage) -> None:
    prompt = prompt_for(stage.question)
    with st.form("paste", border=False):
        question = st.text_area("The question: copy it to the chatbot, or put your own here", prompt, 130)
        response = st.text_area("Its reply", height=170)
        model = st.text_input("Which chatbot was it? (optional)", max_chars=NAME_CHARACTERS)
        if not access.is_owner():
            safe_text.quiet(
                f"Up to {PROMPT_CHARACTERS:,} characters each. It is saved here, where the owner can read it."
            )
        if st.form_submit_button("Check it", type="primary"):
            with safe_text.errors():
                same = question.split() == prompt.split()
                example = stage.question if same else recognise(_checked("The question", question).strip())
                actions.paste(stage, example, question.strip(), _checked("The reply", response), model)
