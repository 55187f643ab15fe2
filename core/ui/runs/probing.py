"""On a run's card: asking the probes that it lacks. The job belongs to the server, as a run's does."""

import streamlit as st

from ...engine.job import Limits
from ...engine.probing import ProbeJob
from ...records import Run
from ...store.filters import Filter
from .. import safe_text
from ..model_choice import download, models
from ..site import access, server
from ..state import store

_OPEN = "runs.probing"
_jobs: dict[tuple[str, str], ProbeJob] = {}


def _job_of(run: Run) -> ProbeJob | None:
    job = _jobs.get((server.settings().database, run.name))
    return job if job and job.record.created == run.created else None


def running(run: Run) -> bool:
    return bool((job := _job_of(run)) and job.running)


def button(run: Run) -> None:
    if st.button("Ask missing probes", key=f"probe.{run.name}", help="Shows the number of calls before any is made."):
        st.session_state[_OPEN] = None if st.session_state.get(_OPEN) == run.name else run.name


def _start(job: ProbeJob) -> None:
    access.require_owner("probe a run")
    if source := models.missing(job.prober):
        download.request(source)
    else:
        job.launch(models.get_model(job.prober, job.endpoints))
        _jobs[server.settings().database, job.record.name] = job
    st.rerun()


def _form(run: Run, first_model: str | None, limits: Limits) -> None:
    names = sorted({row["model"] for row in store().counts(Filter(run=(run.name,)))})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        prober = st.selectbox(
            "The model to ask",
            models.offered(first_model),
            accept_new_options=True,
            help="Or type one, as openai:NAME.",
        )
        same_as = st.multiselect(
            "The run's other names for it",
            names,
            placeholder="None",
            help="Any other model's replies are cross-checked, and never count as its own snowballs.",
        )
        own_only = len(names) > 1 and st.toggle("Only its own replies")
    with safe_text.errors():
        endpoints = models.typed_endpoints()
        job = ProbeJob(
            run.name, models.required(prober), limits, store(), endpoints, same_as=same_as, own_only=own_only
        )
        safe_text.note(" ".join([job.forecast(), *job.address_notes]))
        if st.button("Start probing", type="primary", icon=":material/play_arrow:", disabled=not job.size):
            _start(job)


@st.fragment(run_every=0.5)
def _watch(job: ProbeJob) -> None:
    if not job.running:
        st.rerun()
    st.progress(job.done / max(job.size, 1), job.status())
    st.button(
        "Stop", key=f"stop probing.{job.record.name}", icon=":material/stop:", on_click=access.confirmed(job.stop.set)
    )


def panel(run: Run, first_model: str | None, limits: Limits) -> None:
    if (job := _job_of(run)) and job.running:
        _watch(job)
        return
    if job:
        safe_text.note(job.summary(), "true" if job.done == job.size else "unknown")
    if st.session_state.get(_OPEN) == run.name:
        _form(run, first_model, limits)
