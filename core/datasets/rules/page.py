"""Rules on the stage."""

import streamlit as st
from markupsafe import Markup

from ...grading.examples import parse
from ...records import Claim, Example
from ...views.trial import steps
from . import picture as proof

_THEORY = """Ivy is tall.
The fox helps Ivy.
All tall people are calm.
If something helps Ivy and Ivy is calm then it is not hungry."""


def drawing(example: Example, claims: tuple[Claim, ...]) -> Markup:
    return proof.picture(parse(example.task, example.question), claims) + steps.truth_line(example)


def picture(example: Example, claims: tuple[Claim, ...]) -> None:
    st.html(drawing(example, claims))


def fields() -> str:
    theory = st.text_area(
        "Facts and rules, one a sentence",
        _THEORY,
        180,
        key="own.theory",
        persist_state="session",
        help="A name has a capital or “the”. A property is one word, and so is a verb.",
    )
    statement = st.text_input(
        "True, false or unknown?", "The fox is hungry.", key="own.statement", persist_state="session"
    )
    return f"{theory}\n{statement.strip().rstrip('.?')}?"
