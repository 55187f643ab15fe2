"""One sweep, with its chart and its failures. The address names the sweep and the level."""

from functools import partial

import streamlit as st

from ...datasets import title_of
from ...engine.plan import SWEEP
from ...engine.sweep import sweep_of
from ...engine.sweep_job import SweepJob
from ...engine.sweep_result import SweepResult, result_of
from ...records import Run
from ...store.filters import Filter
from ...views import html
from ...views import sweep as view
from .. import downloads, links, safe_text, shell, trial_table
from ..model_choice import download, models
from ..site import access, sharing
from ..state import store
from . import form

_ALT = "Error and snowball rates at each level of difficulty. The table of rates has the same numbers."


def _chosen(runs: dict[str, Run]) -> Run | None:
    """The one in the link, or else the shipped one."""
    usual = next((run for run in runs.values() if run.origin == "recorded"), next(iter(runs.values()), None))
    if (name := st.query_params.get("run")) and name not in runs:
        seen = "" if access.is_owner() else " that visitors can see"
        safe_text.error(f"This server has no sweep named {name[:80]!r}{seen}.")
    return runs.get(name or "", usual)


def _heading(run: Run, names: list[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.session_state["sweep.run"] = run.name
        st.selectbox(
            "Sweep",
            names,
            key="sweep.run",
            on_change=lambda: links.write({"run": [st.session_state["sweep.run"]]}),
            label_visibility="collapsed",
            width=380,
        )
        failures = {"run": run.name, "outcome": "wrong"}
        st.page_link(shell.page("failures"), label="All its failures", icon=":material/list:", query_params=failures)
        level = {"level": st.query_params["level"]} if "level" in st.query_params else {}
        sharing.copy_link("sweep", {"run": run.name, **level})


def _takeaway(result: SweepResult) -> None:
    st.html(html.note(view.takeaway(result), "unknown" if result.threshold.finding == "undecided" else "plain"))


@st.fragment(run_every=1)
def _watch(job: SweepJob) -> None:
    if not job.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(job.progress, job.status())
        if access.is_owner():
            st.button("Stop", icon=":material/stop:", on_click=access.confirmed(job.stop.set))
    if (result := result_of(job.sweep, job.trials)).levels:
        downloads.chart(
            view.figure(result), f"sweep {job.name}", partial(view.chart_rows, result), key="sweep.live", alt=_ALT
        )


def _chart(run: Run, result: SweepResult) -> None:
    key = f"sweep.chart.{run.name}.{st.session_state.get('jumps', 0)}"

    def clicked() -> None:
        for point in st.session_state[key].selection.points[:1]:
            links.write({"run": [run.name], "level": [str(result.sweep.levels[round(point["x"])])]})

    downloads.chart(
        view.figure(result),
        f"sweep {run.name}",
        partial(view.chart_rows, result),
        key=key,
        on_select=clicked,
        selection_mode="points",
        alt=_ALT,
    )
    said = "Bars show the uncertainty (Wilson's 95% intervals). Click a point to list its level's failures."
    st.html(html.div("", *map(html.quiet, [said, *view.notes(result)])))
    with st.expander("The rates as a table"):
        downloads.table(view.table(result), f"Sweep {run.name}", view.takeaway(result), *view.notes(result))


def _failures(run: Run, result: SweepResult) -> None:
    levels = {str(level.value): level for level in result.levels}
    failing = [name for name, level in levels.items() if level.failures] or [*levels]
    breaking = str(result.level_at(result.threshold.place))
    usual = breaking if breaking in failing else failing[0]
    if (chosen := st.query_params.get("level", usual)) not in levels:
        safe_text.error(f"This sweep asked nothing at the level {chosen[:40]!r}, so you see {usual}.")
        chosen = usual
    st.session_state["sweep.level"] = chosen
    st.segmented_control(
        "The failures at each level",
        list(levels),
        required=True,
        key="sweep.level",
        wrap=True,
        on_change=lambda: links.write({"run": [run.name], "level": [st.session_state["sweep.level"]]}),
    )
    if failures := levels[chosen].failures:
        among = Filter(run=(run.name,), outcome=("wrong",))
        trial_table.show(failures, f"sweep.{run.name}.{chosen}", ("Outcome", "Question", "Reply"), among)
    else:
        safe_text.quiet("No answer at this level was wrong.")


def _sweep(run: Run) -> None:
    sweep, job = sweep_of(run), form.job_of(run)
    if job and job.running:
        _watch(job)
        return
    result = result_of(sweep, list(store().find(Filter(run=(run.name,)))))
    _takeaway(result)
    safe_text.quiet(
        f"{run.origin.capitalize()}: {sweep.model} on {title_of(sweep.task)}, {run.created:%Y-%m-%d}. "
        f"{result.spent:,} calls, from a budget of {sweep.calls:,}."
    )
    if access.is_owner() and job and not job.complete:
        safe_text.note(job.summary(), "unknown")
    if result.levels:
        _chart(run, result)
        _failures(run, result)
    if access.is_owner() and run.origin == "live":
        form.resume(run, sweep)


def show() -> None:
    st.title("Find where a model breaks", anchor=False)
    safe_text.quiet(
        "A sweep makes the questions harder or easier until it finds the level at which half of the answers are wrong."
    )
    first_model = None
    if access.is_owner():
        with st.sidebar:
            first_model = models.picker()
        download.offer()
    runs = {run.name: run for run in store().runs()[::-1] if SWEEP in run.settings}
    with st.container(gap="xsmall"), safe_text.errors():
        if run := _chosen(runs):
            _heading(run, list(runs))
            _sweep(run)
    if not access.is_owner():
        safe_text.quiet(
            "You see the recorded sweeps, and those that the owner has listed. Only the owner can start one."
        )
        return
    st.header("A new sweep", anchor=False)
    form.new_sweep(first_model)
