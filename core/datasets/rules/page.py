"""Rules on the stage."""

import streamlit as st

_THEORY = """Ivy is tall.
The fox helps Ivy.
All tall people are calm.
If something helps Ivy and Ivy is calm then it is not hungry."""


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
