"""Primes on the stage."""

import streamlit as st

from ...grading.examples import parse
from ...records import Claim, Example
from ...views import pictures
from ...views.trial import steps


def picture(example: Example, claims: tuple[Claim, ...]) -> None:
    st.html(pictures.divisions(parse(example.task, example.question), claims) + steps.truth_line(example))


def fields() -> str:
    return st.text_input("A whole number, up to 10^18", "9677", key="own.number", persist_state="session")
