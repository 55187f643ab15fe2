"""Typing a question of one's own, and pasting a reply from elsewhere."""

from collections.abc import Callable

import streamlit as st

from ...tasks import get_task
from ...tasks.examples import recognise, typed
from ...tasks.senators.colleges import FAMOUS_COLLEGES, PAPER_COLLEGES
from ...tasks.senators.table import by_state
from .. import say
from . import actions
from .state import Stage


def _flights() -> str:
    listed = st.text_area(
        "Flights, one a line",
        get_task("flights").example.rpartition("\n")[0],
        180,
        key="own.flights",
        persist_state="session",
    )
    left, right = st.columns(2)
    start = left.text_input("From", "Paris", key="own.start", persist_state="session")
    goal = right.text_input("To", "Lima", key="own.goal", persist_state="session")
    return f"{listed}\n{start} -> {goal}?"


def _primes() -> str:
    return st.text_input("A whole number, up to 10^18", "9677", key="own.number", persist_state="session")


def _senators() -> str:
    state = st.selectbox("State", list(by_state()), key="own.state", persist_state="session")
    colleges = [*PAPER_COLLEGES, *FAMOUS_COLLEGES]
    college = st.selectbox(
        "College: choose one, or type any",
        colleges,
        accept_new_options=True,
        key="own.college",
        persist_state="session",
    )
    return f"{state}, {college or ''}"


_FIELDS: dict[str, Callable[[], str]] = {"flights": _flights, "primes": _primes, "senators": _senators}


@st.dialog("Your own question")
def own_question(stage: Stage) -> None:
    with st.form("own question", border=False):
        written = _FIELDS[stage.task]()
        if st.form_submit_button("Use this question", type="primary"):
            with say.errors():
                stage.pose(typed(stage.task, written))
                st.rerun()


@st.dialog("Check a reply from any chatbot", width="medium")
def paste_reply(stage: Stage) -> None:
    with st.form("paste", border=False):
        question = st.text_area(
            "The question: copy it to the chatbot, or put your own here", stage.question.question, 130
        )
        response = st.text_area("Its reply", height=170)
        model = st.text_input("Which chatbot was it? (optional)", max_chars=80)
        if st.form_submit_button("Check it", type="primary"):
            with say.errors():
                same = question.strip() == stage.question.question
                actions.paste(stage, stage.question if same else recognise(question.strip()), response, model)
