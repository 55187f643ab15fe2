"""Senators on the stage."""

import streamlit as st

from .colleges import FAMOUS_COLLEGES, PAPER_COLLEGES
from .table import by_state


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
