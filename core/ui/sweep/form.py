"""Starting and resuming a sweep. A job belongs to the server, so it goes on when its tab is closed."""

import streamlit as st

from ...datasets import title_of
from ...engine.sweep import MAX_CALLS, MIN_CALLS, Sweep, make_sweep, sweep_tasks, usual_name
from ...engine.sweep_job import SweepJob
from ...records import Run
from .. import links, safe_text
from ..model_choice import download, models, steering
from ..site import access, server
from ..state import store

_jobs: dict[tuple[str, str], SweepJob] = {}


def job_of(run: Run) -> SweepJob | None:
    job = _jobs.get((server.settings().database, run.name))
    return job if job and job.record.created == run.created else None


def _start(job: SweepJob) -> None:
    access.require_owner("start a sweep")
    if source := models.missing(job.sweep.model):
        download.request(source)
    else:
        job.launch(models.get_model(job.sweep.model, job.endpoints))
        _jobs[server.settings().database, job.name] = job
        links.write({"run": [job.name]})
    st.rerun()


def _offer(label: str, name: str, sweep: Sweep) -> None:
    job = SweepJob(name, sweep, store(), models.typed_endpoints())
    safe_text.note(" ".join([job.forecast(), *job.address_notes]))
    if st.button(label, type="primary", icon=":material/play_arrow:", disabled=job.complete):
        _start(job)


def resume(run: Run, sweep: Sweep) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"), safe_text.errors():
        key = f"budget.{run.name}.{sweep.calls}"
        calls = st.number_input("Its budget of calls", MIN_CALLS, MAX_CALLS, sweep.calls, 20, key=key, width=180)
        _offer("Resume", run.name, sweep.model_copy(update={"calls": calls}))


def new_sweep(first_model: str | None) -> None:
    with st.container(horizontal=True):
        model = st.selectbox(
            "Model to sweep", models.offered(first_model), accept_new_options=True, help="Or type one, as openai:NAME."
        )
        task = st.selectbox("Task", sweep_tasks(), format_func=title_of)
        calls = st.number_input(
            "Budget of calls",
            MIN_CALLS,
            MAX_CALLS,
            100,
            20,
            help="Each question is a call, and so is each claim that is asked again.",
        )
    with st.container(horizontal=True):
        effort = steering.effort(model)
        reply_tokens = st.number_input("Token limit of an answer", 1, None, None, placeholder="The model's default")
        seed = st.number_input("Seed", 0, None, 0)
    with safe_text.errors():
        asked = models.required(model)
        sweep = make_sweep(task, None, effort, model=asked, calls=calls, seed=seed, reply_tokens=reply_tokens)
        name = st.text_input("Name", max_chars=80, placeholder=usual_name(sweep), width=420) or usual_name(sweep)
        st.code(sweep.command(name), language=None, wrap_lines=True)
        _offer("Start", name, sweep)
