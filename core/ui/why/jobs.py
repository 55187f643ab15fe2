"""Starting and watching a grid or a curve. A job is the server's, so it goes on when its tab is closed."""

from collections.abc import Callable

import streamlit as st

from ...engine.rerun_job import RerunJob
from ...records import Run
from .. import safe_text
from ..model_choice import download, models
from ..site import access, server

_jobs: dict[tuple[str, str], RerunJob] = {}


def job_of(run: Run) -> RerunJob | None:
    job = _jobs.get((server.settings().database, run.name))
    return job if job and job.record.created == run.created else None


def any_running(runs: list[Run]) -> bool:
    return any(job and job.running for job in map(job_of, runs))


def start(job: RerunJob, action: str) -> None:
    """Or offers to download its model first."""
    access.require_owner(action)
    if source := next(filter(None, map(models.missing, job.unfinished_models)), None):
        download.request(source)
    else:
        job.launch([models.get_model(name, job.endpoints) for name in job.unfinished_models])
        _jobs[server.settings().database, job.name] = job


@st.fragment(run_every=1)
def watch(job: RerunJob, draw: Callable[[], object]) -> None:
    if not job.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(job.progress, job.status())
        if access.is_owner():
            st.button("Stop", key=f"stop.{job.name}", icon=":material/stop:", on_click=access.confirmed(job.stop.set))
    draw()


def tell_unfinished(job: RerunJob | None) -> None:
    if job and job.left and access.is_owner():
        safe_text.note(job.summary(), "unknown")


def kept_as(run: Run) -> str:
    origin = "Saved" if run.origin == "live" else run.origin.capitalize()
    return f"{origin} on {run.created:%Y-%m-%d}, as the run {run.name}."
