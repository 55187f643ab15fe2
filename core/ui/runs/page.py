"""The page as the owner sees it, and as a visitor does."""

import streamlit as st

from ...analysis.rates import Cell, cells
from ...records import Run
from ...views.results.rates import run_summary
from .. import safe_text
from ..model_choice import download, models
from ..site import access
from ..state import store
from .card import card, heading, key_of, size_of
from .form import chosen_limits, new_run
from .jobs import REFUSED, job_of


def _cells() -> dict[str | None, list[Cell]]:
    """By run."""
    found: dict[str | None, list[Cell]] = {}
    for cell in cells(store().counts()):
        found.setdefault(cell.series.run, []).append(cell)
    return found


def _for_visitors() -> None:
    safe_text.quiet("The recordings, and the runs that the owner has listed. Only the owner can start a run.")
    by_run = _cells()
    for run in store().runs()[::-1]:
        held = by_run.get(run.name, [])
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                heading(run, f"{size_of(held):,} trials")
            if held:
                st.html(run_summary(held))


def show() -> None:
    st.title("Runs", anchor=False)
    safe_text.quiet(
        "A run asks models a batch of questions and grades each reply. Each false claim then goes back to the model "
        "as a question of its own (a probe), beside a true claim as a control."
    )
    with st.container():
        if refused := st.session_state.pop(REFUSED, None):
            safe_text.error(refused)
    if not access.is_owner():
        _for_visitors()
        return
    with st.sidebar:
        first_model = models.picker()
        limits = chosen_limits()
    download.offer()
    runs, by_run = store().runs()[::-1], _cells()
    active = [run for run in runs if job_of(run)]

    def listed(chosen: list[Run]) -> None:
        for run in chosen:
            with st.container(border=True, key=f"card.{key_of(run)}"):
                card(run, by_run.get(run.name, []), first_model, limits)

    with st.container():
        listed(active)
    st.header("A new run", anchor=False)
    new_run(first_model, limits)
    if len(active) < len(runs):
        st.header("Earlier runs", anchor=False)
        listed([run for run in runs if run not in active])
