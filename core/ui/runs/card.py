"""One run: its progress, its rates, and what can be done with it."""

import streamlit as st

from ...analysis.rates import Cell
from ...datasets import brought_task
from ...engine.addresses import provider_of, resumed
from ...engine.intake import SHIPPED_PREFIX, regrade
from ...engine.job import Job, Limits
from ...engine.plan import SWEEP, Plan, plan_of
from ...records import GRID, Run
from ...store.filters import Filter
from ...views.html import div, quiet, tag
from ...views.results.rates import run_summary
from .. import safe_text, shell
from ..model_choice import models
from ..site import access
from ..state import store
from . import probing
from .jobs import act, delete, job_of, start


def size_of(held: list[Cell]) -> int:
    return sum(cell.count() for cell in held)


def _address_notes(run: Run, plan: Plan, held: list[Cell]) -> list[str]:
    heard = {provider_of(cell.series.model) for cell in held if cell.failed < cell.count()}
    if heard:
        heard |= {provider_of(name) for name in (plan.verifier, plan.extractor) if name}
    return resumed(models.typed_endpoints(), run.addresses, heard, sorted(heard))[1]


@st.fragment(run_every=0.5)
def _watch(job: Job) -> None:
    if not job.running:
        st.rerun()
    st.progress(job.done / job.plan.size, f"{job.done:,} of {job.plan.size:,} trials")
    st.html(div("", div("", job.status()), *(quiet(retry) for retry in list(job.retries)[-5:])))
    st.button("Stop", key=f"stop.{job.name}", icon=":material/stop:", on_click=access.confirmed(job.stop.set))


def heading(run: Run, about: str) -> None:
    st.html(div("sl-text", tag("b", "", run.name), f" · {about}"), width="stretch")
    st.page_link(shell.page("results"), icon=":material/bar_chart:", query_params={"run": run.name})
    st.page_link(shell.page("failures"), icon=":material/list:", query_params={"run": run.name})
    if SWEEP in run.settings:
        st.page_link(shell.page("sweep"), icon=":material/trending_up:", query_params={"run": run.name})
    if not run.pooled:
        icon = ":material/grid_view:" if GRID in run.settings else ":material/show_chart:"
        st.page_link(shell.page("why"), icon=icon, query_params={"run": run.name})
    if run.settings.get("dataset"):
        chosen = {"run": run.name, "task": brought_task()}
        st.page_link(shell.page("risks"), icon=":material/tune:", query_params=chosen)


def _listing(run: Run) -> None:
    key = f"listed run.{run.name}"
    st.session_state[key] = run.listed
    st.toggle(
        "Visitors see it",
        key=key,
        help="Lists the run, with its notes, for everyone who can reach this site.",
        on_change=act,
        args=("list a run", lambda: store().list_run(run.name, st.session_state[key])),
    )


def key_of(run: Run) -> str:
    """Without one, an open confirmation passes to the card that takes this one's place."""
    return f"{run.name}.{run.created.isoformat()}"


def card(run: Run, held: list[Cell], first_model: str | None, limits: Limits) -> None:
    job, shipped, size = job_of(run), run.name.startswith(SHIPPED_PREFIX), size_of(held)
    plan = plan_of(run)
    with st.container(horizontal=True, vertical_alignment="center"):
        heading(run, f"{size:,} of {plan.size:,} trials begun" if plan else f"{size:,} {run.origin} trials")
        if not shipped:
            _listing(run)
        idle = not (job and job.running)
        probed = probing.running(run)
        if held and idle and not probed:
            probing.button(run)
        resume = plan is not None and idle and not probed and st.button("Resume", key=f"resume.{run.name}")
        again = idle and st.button(
            "Regrade", key=f"regrade.{run.name}", help="Reads and grades the stored replies again. No model is called."
        )
        if idle and not shipped:
            with st.popover("Delete", key=f"deleting.{key_of(run)}"):
                st.text(f"Its {size:,} trials, with their notes and corrections, go for good.")
                st.button(
                    "Delete this run",
                    key=f"delete.{key_of(run)}",
                    on_click=act,
                    args=("delete a run", lambda: delete(run)),
                )
    if command := plan.command(run.name) if plan else run.settings.get("command"):
        st.html(quiet(tag("code", "", command)))
    if held and idle:
        st.html(run_summary(held))
    moved = False
    if (
        plan
        and idle
        and (size < plan.size or any(cell.failed or cell.unprobed for cell in held))
        and (notes := _address_notes(run, plan, held))
    ):
        safe_text.note(" ".join(notes), "unknown")
        moved = any(run.addresses.values()) and st.button(
            "Resume at the sidebar's address", key=f"moved.{run.name}", help="For a server that has moved."
        )
    if again:
        with safe_text.errors(), st.spinner("Regrading"):
            safe_text.note("{:,} trials read, {:,} changed.".format(*regrade(store(), Filter(run=(run.name,)))))
    if plan and (resume or moved):
        with safe_text.errors():
            start(Job(run.name, plan, limits, store(), models.typed_endpoints(), moved=run.addresses if moved else ()))
    if job and job.address_notes and not idle:
        safe_text.quiet(" ".join(job.address_notes))
    if job and job.running:
        _watch(job)
    elif job:
        safe_text.note(job.summary(), "true" if job.done == job.plan.size else "unknown")
    probing.panel(run, first_model, limits)
    if job and job.retries and idle:
        with st.expander(f"Retries ({len(job.retries)})"):
            st.html(div("", *map(quiet, job.retries)))
