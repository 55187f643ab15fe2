"""Flights on the stage."""

import streamlit as st

from ...grading.examples import question_of
from ...records import Claim, Example
from ...ui import downloads
from ...views.trial import steps
from .. import get_dataset
from . import picture as graph


def picture(example: Example, claims: tuple[Claim, ...]) -> None:
    """In place of `drawing`, whose frame `st.html` would strip."""
    unprobed = tuple(claim.model_copy(update={"probe": None, "control": None}) for claim in claims)
    drawn = graph.picture(question_of(example), unprobed)
    alt = "The listed flights as a graph, with the claimed route over it. The claims are listed below."
    downloads.graph(drawn, f"flights graph {example.key[:8]}", alt, steps.truth_line(example))


def fields() -> str:
    listed = st.text_area(
        "Flights, one a line",
        get_dataset("flights").example.rpartition("\n")[0],
        180,
        key="own.flights",
        persist_state="session",
    )
    left, right = st.columns(2)
    start = left.text_input("From", "Paris", key="own.start", persist_state="session")
    goal = right.text_input("To", "Lima", key="own.goal", persist_state="session")
    return f"{listed}\n{start} -> {goal}?"
