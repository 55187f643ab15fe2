"""Fluke or robust? A failure's grids, and starting one."""

import streamlit as st

from ...engine.grid import MAX_MODELS, grid_of, grids_about, is_failure
from ...engine.grid_job import GridJob
from ...engine.grid_result import columns_of
from ...records import GRID, Run, Trial
from ...store.filters import Filter
from ...views import grid as view
from .. import downloads, safe_text, shell
from ..model_choice import models
from ..site import access
from ..state import store
from . import jobs


def _stored(run: Run, trial: Trial) -> None:
    grid, job = grid_of(run), jobs.job_of(run)
    whose = "This trial is a cell of another failure's grid. " * (grid.failure != trial.id)
    safe_text.quiet(f"{whose}{jobs.kept_as(run)} Click a cell to open its trial.")
    if isinstance(job, GridJob) and job.running:
        jobs.watch(job, lambda: st.html(view.table(job.grid, columns_of(job.grid, job.trials))))
        return
    jobs.tell_unfinished(job)
    downloads.table(
        view.whole(grid, columns_of(grid, store().find(Filter(run=(run.name,))))), "One failure, asked again"
    )


def _usual_models(trial: Trial, runs: list[Run], first_model: str | None) -> list[str]:
    """Those of the grid that would be resumed. Otherwise the failure's own, unless a recording has asked it already."""
    if live := [run for run in runs if run.origin == "live"]:
        return list(grid_of(live[0]).models)
    own = not runs and trial.origin in ("live", "recorded")
    return [trial.model] if own else [first_model] if first_model else []


def _form(trial: Trial, runs: list[Run], first_model: str | None) -> None:
    usual = _usual_models(trial, runs, first_model)
    chosen = st.multiselect(
        "Models to ask",
        list(dict.fromkeys([*usual, *models.offered(first_model)])),
        usual,
        accept_new_options=True,
        max_selections=MAX_MODELS,
        help="Or type one, as openai:NAME. The sidebar takes its address and key.",
    )
    if not chosen:
        safe_text.quiet("Choose at least one model.")
        return
    job = GridJob(trial, chosen, store(), models.typed_endpoints())
    begun = any(job.name == run.name for run in runs)
    safe_text.note(" ".join([job.forecast(), *job.address_notes, *(() if begun else job.grid.notes)]))
    label = "Resume" if begun and job.grid.models == grid_of(job.record).models else "Ask again with small changes"
    if job.left and st.button(label, key="grid.start", type="primary", icon=":material/play_arrow:"):
        jobs.start(job, "start a grid")
        st.rerun()


def _example() -> None:
    if run := next((run for run in store().runs() if run.origin == "recorded" and GRID in run.settings), None):
        label = "See the recorded grid of another failure"
        st.page_link(shell.page("why"), label=label, icon=":material/grid_view:", query_params={"run": run.name})


def show(trial: Trial, first_model: str | None) -> None:
    """`first_model` is the sidebar's."""
    runs = grids_about(trial, store().runs())
    for run in runs:
        with st.container(gap="xsmall"), safe_text.errors():
            _stored(run, trial)
    own = [run for run in runs if run.name != trial.run]
    if not is_failure(trial):
        safe_text.quiet("This trial is not a failure, so it has no grid of its own.")
    elif not access.is_owner():
        safe_text.quiet(
            "You see the recorded grids, and those that the owner has listed. Only the owner can start one."
        )
    elif not jobs.any_running(own):
        with safe_text.errors():
            _form(trial, own, first_model)
    if not runs:
        _example()
