"""The point of no return: a failure's curves, and starting one. The address names the curve and the cut."""

from functools import partial
from typing import Any

import streamlit as st

from ...analysis.series import short_name
from ...engine.curve import MAX_SAMPLES, MIN_SAMPLES, SAMPLES, Curve, curves_about, make_curve, why_not
from ...engine.curve_job import CurveJob
from ...engine.curve_result import CurveResult, result_of
from ...records import Run, Trial
from ...store.filters import Filter
from ...views import curve_chart as chart
from ...views import curve_words as words
from ...views import html
from .. import downloads, links, safe_text
from ..model_choice import models
from ..site import access
from ..state import store
from . import jobs

_ALT = "The share of continuations that end wrong, from each cut of the reply. The table has the same numbers."


def address_of(run: Run, curve: Curve) -> str:
    """Its `curve` in a link."""
    return f"{run.name}.{curve.first}"


def _open(address: str) -> None:
    st.query_params["curve"] = address
    st.query_params.pop("cut", None)


def _chosen(held: list[tuple[Run, Curve]]) -> tuple[Run, Curve]:
    curves = {address_of(run, curve): (run, curve) for run, curve in held}
    of_run = [key for key, (run, _) in curves.items() if run.name == st.query_params.get("run")]
    usual = next(iter(of_run or curves))
    if (address := st.query_params.get("curve", usual)) not in curves:
        safe_text.error(f"This failure has no curve {address[:80]!r} here, so you see another.")
        address = usual
    if len(curves) > 1:
        names = {
            key: f"{short_name(curve.model)}, {curve.samples} from each cut · {run.name}"
            + f", from continuation {curve.first}" * bool(curve.first)
            for key, (run, curve) in curves.items()
        }
        st.session_state["curve.shown"] = address
        st.selectbox(
            "Curve",
            list(curves),
            format_func=names.__getitem__,
            key="curve.shown",
            on_change=lambda: _open(st.session_state["curve.shown"]),
        )
    return curves[address]


def _cut(result: CurveResult) -> int:
    """The one in the link. Otherwise it is the last before the point of no return, where the endings still differ."""
    usual, places = max(0, (result.place or 0) - 1), [*map(str, range(len(result.points)))]
    if (given := st.query_params.get("cut", str(usual))) in places:
        return int(given)
    safe_text.error(f"This curve has no cut {given[:40]!r}. Its cuts are 0 to {places[-1]}.")
    return usual


def _draw(result: CurveResult, place: int | None = None, **options: Any) -> None:
    name = f"point of no return {result.curve.failure.id[:8]}"
    downloads.chart(chart.figure(result, place), name, partial(chart.chart_rows, result), alt=_ALT, **options)


def _chart(result: CurveResult, address: str) -> None:
    # A new key for each cut, since Plotly takes a second click on the point that it holds selected to clear it.
    key = f"curve.chart.{address}.{(place := _cut(result))}"

    def clicked() -> None:
        for point in st.session_state[key].selection.points[:1]:
            st.query_params["cut"] = str(round(point["x"]))

    _draw(result, place, key=key, on_select=clicked, selection_mode="points")
    names = [words.short_cut_name(point.cut) for point in result.points]
    st.segmented_control(
        "Click a point, or choose a cut, to read its continuations. "
        "Whiskers show the uncertainty (Wilson's 95% intervals).",
        range(len(names)),
        format_func=names.__getitem__,
        required=True,
        wrap=True,
        **links.kept("cut", place),
    )
    st.html(chart.continuations(result, place))
    if cautions := words.cautions(result):
        st.html(html.div("", *map(html.quiet, cautions)))
    with st.expander("The curve as a table, and its rule"):
        downloads.table(chart.table(result) + html.quiet(words.RULE), "Continuations from each cut", *cautions)


def _offer(job: CurveJob, label: str, key: str) -> None:
    safe_text.note(" ".join([job.forecast(), *job.address_notes, *(() if job.begun else words.notes(job.curve))]))
    if job.left and st.button(label, key=key, type="primary", icon=":material/play_arrow:"):
        jobs.start(job, "start a curve")
        if jobs.job_of(job.record) is job:
            _open(address_of(job.record, job.curve))
        st.rerun()


def _form(trial: Trial, first_model: str | None, shown: str | None) -> None:
    own = [trial.model] if trial.origin in ("live", "recorded") else []
    with st.container(horizontal=True):
        model = st.selectbox(
            "Model that continues",
            list(dict.fromkeys([*own, *models.offered(first_model)])),
            accept_new_options=True,
            key=f"curve.model.{trial.id}",
            help="It must allow a forced opening, as embedded models do. You can also type one, as vllm:NAME.",
        )
        samples = st.number_input("From each cut", MIN_SAMPLES, MAX_SAMPLES, SAMPLES, key="curve.samples", width=150)
        limit = st.number_input(
            "Token limit", 1, None, None, 50, placeholder="The model's", key="curve.limit", width=170
        )
    job = CurveJob(make_curve(trial, model or "", samples, reply_tokens=limit), store(), models.typed_endpoints())
    if job.begun and address_of(job.record, job.curve) == shown:
        safe_text.quiet("Those are the settings of the curve above. Change one to make another.")
    else:
        _offer(job, "Resume that curve" if job.begun else "Find the point of no return", "curve.start")


def _resume(run: Run, curve: Curve) -> None:
    if (job := CurveJob(curve, store(), models.typed_endpoints(), name=run.name)).left:
        _offer(job, "Resume the curve", "curve.resume")


def _stored(run: Run, curve: Curve, trial: Trial) -> None:
    whose = "This trial is a continuation in another failure's curve. " * (curve.failure.id != trial.id)
    how = f"{short_name(curve.model)} goes on {curve.samples} times from each cut."
    safe_text.quiet(f"{whose}{how} {jobs.kept_as(run)}")
    job = held if isinstance(held := jobs.job_of(run), CurveJob) and held.curve == curve else None
    if job and job.running:
        jobs.watch(job, lambda: _draw(result_of(curve, job.trials), key="curve.live"))
        return
    jobs.tell_unfinished(job)
    result = result_of(curve, store().find(Filter(run=(run.name,))))
    tone = "unknown" if result.place is None else "false"
    st.html(html.tag("div", f"sl-note sl-{tone}", words.takeaway(result), role="note"))  # a finding is no alert
    if run.origin == "live" and access.is_owner() and not jobs.any_running([run]):
        with safe_text.errors():
            _resume(run, curve)
    _chart(result, address_of(run, curve))


def show(trial: Trial, first_model: str | None) -> None:
    """`first_model` is the sidebar's."""
    held, shown = curves_about(trial, store().runs()), None
    if held:
        run, curve = _chosen(held)
        shown = address_of(run, curve)
        _stored(run, curve, trial)
    if why := why_not(trial):
        safe_text.quiet(why)
    elif not access.is_owner():
        safe_text.quiet(
            "You see the recorded curves, and those that the owner has listed. Only the owner can start one."
        )
    elif not jobs.any_running([run for run, _ in held]):
        with st.expander("Another curve") if held else st.container(gap="xsmall"), safe_text.errors():
            _form(trial, first_model, shown)
