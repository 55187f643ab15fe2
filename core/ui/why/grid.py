"""Fluke or robust? A failure's grids, and starting one. A job is the server's, so it goes on when its tab is closed."""

import streamlit as st

from ...engine.grid import MAX_MODELS, grid_of, grids_about, is_failure
from ...engine.grid_job import GridJob
from ...engine.grid_result import columns_of
from ...records import Run, Trial
from ...store.filters import Filter
from ...views import grid as view
from .. import safe_text
from ..model_choice import download, models
from ..site import access, server
from ..state import store

_jobs: dict[tuple[str, str], GridJob] = {}


def _job_of(run: Run) -> GridJob | None:
    job = _jobs.get((server.settings().database, run.name))
    return job if job and job.record.created == run.created else None


@st.fragment(run_every=1)
def _watch(job: GridJob) -> None:
    if not job.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(job.progress, job.status())
        if access.is_owner():
            st.button("Stop", key=f"stop.{job.name}", icon=":material/stop:", on_click=access.confirmed(job.stop.set))
    st.html(view.table(job.grid, columns_of(job.grid, job.trials)))


def _stored(run: Run, trial: Trial) -> None:
    grid, job = grid_of(run), _job_of(run)
    whose = "This trial is a cell of another failure's grid. " * (grid.failure != trial.id)
    origin = "Saved" if run.origin == "live" else run.origin.capitalize()
    safe_text.quiet(
        f"{whose}{origin} on {run.created:%Y-%m-%d}, as the run {run.name}. Click a cell to open its trial."
    )
    if job and job.running:
        _watch(job)
        return
    if job and job.left and access.is_owner():
        safe_text.note(job.summary(), "unknown")
    st.html(view.whole(grid, columns_of(grid, store().find(Filter(run=(run.name,))))))


def _start(job: GridJob) -> None:
    access.require_owner("start a grid")
    asked = [name for name in job.models if job.lacking(name)]
    if source := next(filter(None, map(models.missing, asked)), None):
        download.request(source)
    else:
        job.launch([models.get_model(name, job.endpoints) for name in asked])
        _jobs[server.settings().database, job.name] = job
    st.rerun()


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
        _start(job)


def show(trial: Trial, first_model: str | None) -> None:
    """`first_model` is the sidebar's."""
    runs = grids_about(trial, store().runs())
    if not runs:
        safe_text.quiet(
            "The question is asked again with small changes that keep its truth, to see whether the failure comes back."
        )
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
    elif not any(job and job.running for job in map(_job_of, own)):
        with safe_text.errors():
            _form(trial, own, first_model)
