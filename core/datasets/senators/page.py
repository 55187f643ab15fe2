"""Senators on the stage."""

import streamlit as st

from ...grading.examples import parse
from ...records import Claim, Example
from ...views import pictures
from ...views.trial import steps
from .colleges import FAMOUS_COLLEGES, PAPER_COLLEGES
from .table import by_state


def picture(example: Example, claims: tuple[Claim, ...]) -> None:
    st.html(pictures.records(parse(example.task, example.question), claims) + steps.truth_line(example))


def fields() -> str:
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
