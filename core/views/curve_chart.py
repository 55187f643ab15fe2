"""A curve of continuations as a chart, as a table, and as the texts that go on from one cut."""

from typing import Any

import plotly.graph_objects as go
from markupsafe import Markup

from ..engine.curve import Curve, Cut
from ..engine.curve_result import Continuation, CurveResult
from . import curve_words as words
from . import html
from .grid import trial_link
from .results.bars import CLEAR
from .results.figures import plain_text

_WRONG, _UNGRADED, _RULE = "#f87171", "#fbbf24", "#7b879c"
_TONES = {"wrong": "false", "right": "true", "unclear": "unknown", "cut_off": "unknown"}
_TICK = 14  # characters of the reply under a cut
_ROOM = 8  # for so many cuts with their words. More have only their names


def _tick(curve: Curve, cut: Cut, start: int) -> str:
    text = " ".join(curve.failure.response[start : cut.at].split())
    last = text if len(text) <= _TICK else f"…{text[-_TICK:].split(' ', 1)[-1]}"
    return words.short_cut_name(cut) + f"<br>{plain_text(last)}" * (len(curve.cuts) <= _ROOM)


def figure(result: CurveResult, chosen: int | None = None) -> go.Figure:
    """A point's x is the place of its cut."""
    curve, points = result.curve, result.points
    hovers = [f"{words.cut_name(point.cut)}: {words.counted(point)}<br>Click to read them" for point in points]
    places, errors = list(range(len(points))), [point.errors for point in points]
    shared = {"x": places, "hovertext": hovers, "hoverinfo": "text"}
    ungraded = [(point.endings.ungraded - point.counts["waiting"]) / curve.samples for point in points]
    traces = [
        go.Bar(
            name="Endings with no grade",
            y=ungraded,
            width=0.3,
            marker={"color": _UNGRADED, "opacity": 0.45},
            unselected={"marker": {"opacity": 0.45}},
            showlegend=any(ungraded),
            **shared,
        ),
        go.Scatter(
            name="Wrong, of the graded endings",
            y=[one.value for one in errors],
            mode="lines+markers",
            line={"color": _WRONG},
            marker={"color": _WRONG, "size": 13},
            unselected={"marker": {"opacity": 1}},
            error_y={
                "array": [(one.high or 0) - (one.value or 0) for one in errors],
                "arrayminus": [(one.value or 0) - (one.low or 0) for one in errors],
                "color": _WRONG,
                "thickness": 1.2,
            },
            **shared,
        ),
    ]
    fixed: dict[str, Any] = {"fixedrange": True, "zeroline": False, "automargin": True}
    starts = [start for start, _ in words.stretches(curve)]
    layout = {
        "template": "none",
        "height": 320,
        "dragmode": False,
        "showlegend": True,
        "legend": {"orientation": "h", "y": 1.08, "yanchor": "bottom"},
        "margin": {"l": 48, "r": 12, "t": 50, "b": 48},
        "xaxis": {
            "title": {"text": "Where the reply is cut"},
            "range": [-0.5, len(points) - 0.5],
            "tickvals": places,
            "ticktext": [_tick(curve, cut, start) for cut, start in zip(curve.cuts, starts, strict=True)],
            "showgrid": False,
            **fixed,
        },
        "yaxis": {"range": [-0.05, 1.05], "tickformat": ".0%", "dtick": 0.25, **fixed},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
    }
    drawn = go.Figure(traces, layout)
    drawn.add_hline(0.5, line={"color": _RULE, "dash": "dash", "width": 1})
    if chosen is not None:
        drawn.add_vrect(chosen - 0.3, chosen + 0.3, fillcolor=_RULE, opacity=0.15, line_width=0, layer="below")
    if result.place is not None:
        drawn.add_annotation(x=result.place, y=1.05, yanchor="bottom", text="No return", showarrow=False)
    return drawn


def chart_rows(result: CurveResult) -> html.Rows:
    curve = result.curve
    for point, (start, end) in zip(result.points, words.stretches(curve), strict=True):
        about = {"failure": curve.failure.id, "model": curve.model, "cut": words.cut_name(point.cut)}
        counts = {str(state): point.counts[state] for state in words.STATES}
        yield {**about, "text_added": curve.failure.response[start:end], **point.errors.as_row(), **counts}


def table(result: CurveResult) -> Markup:
    response = result.curve.failure.response
    rows: list[list[object]] = [
        [words.cut_name(point.cut), response[start:end], words.share(point), words.counted(point)]
        for point, (start, end) in zip(result.points, words.stretches(result.curve), strict=True)
    ]
    return html.table(["Cut", "The text that it adds", "End wrong (95% interval)", "Continuations"], rows)


def _continuation(number: int, one: Continuation, forced: str) -> Markup:
    tone, trial = _TONES.get(one.state, "plain"), one.trial
    classes, state = f"sl-rerun sl-{tone}", f"{html.SIGNS[tone]} {words.STATES[one.state]}".strip()
    if trial is None:
        return html.div("sl-rerun-row", html.span(classes, state))
    link = trial_link(trial, classes, state, aria_label=f"Continuation {number}: {words.STATES[one.state]}")
    if text := trial.response.removeprefix(forced).strip():
        return html.div("sl-rerun-row", link, html.div("", "…" * bool(forced), text))
    nothing = "The model ends the reply here." if trial.answered else trial.error or ""
    return html.div("sl-rerun-row", link, html.quiet(nothing))


def continuations(result: CurveResult, place: int) -> Markup:
    """The failed reply with its forced part marked, and under it what the model wrote in place of the rest."""
    point, response = result.points[place], result.curve.failure.response
    forced, rest = response[: point.cut.at], response[point.cut.at :]
    marked = html.span("sl-forced", forced) if forced else None
    rows = (_continuation(number, one, forced) for number, one in enumerate(point.continuations, 1))
    about = "The boxed words are forced." if forced else "No word is forced."
    return html.div(
        "sl-continuations",
        html.div("sl-reply sl-text", marked, html.span("sl-aside", rest)),
        html.quiet(f"That is the failed reply. {about} From there: {words.counted(point)}. A grade opens its trial."),
        html.tag("div", "sl-endings", *rows, role="group", aria_label="Continuations", tabindex="0"),
    )
