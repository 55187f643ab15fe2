"""The runs that this server has started. A job belongs to the server, so it goes on when its tab is closed."""

from collections.abc import Callable

import streamlit as st

from ...engine.job import Job, delete_run
from ...errors import SnowlabError
from ...records import Run
from ..model_choice import download, models
from ..site import access, server
from ..state import store

REFUSED = "runs.refused"
_jobs: dict[tuple[str, str], Job] = {}


def job_named(name: str) -> Job | None:
    return _jobs.get((server.settings().database, name))


def start(job: Job) -> None:
    access.require_owner("start a run")
    if source := next(filter(None, map(models.missing, job.plan.all_models)), None):
        download.request(source)
    else:
        job.launch({name: models.get_model(name, job.endpoints) for name in job.plan.all_models})
        _jobs[server.settings().database, job.name] = job
    st.rerun()


def job_of(run: Run) -> Job | None:
    return job if (job := job_named(run.name)) and job.is_of(run) else None


def act(doing: str, action: Callable[[], None]) -> None:
    """A callback, which keeps its error for the page: the run may have changed since its card was drawn."""
    try:
        access.require_owner(doing)
        action()
    except SnowlabError as error:
        st.session_state[REFUSED] = str(error)


def delete(run: Run) -> None:
    delete_run(store(), run)
    _jobs.pop((server.settings().database, run.name), None)
