"""A difficulty sweep in words, as a table and as a chart."""

from typing import Any

import plotly.graph_objects as go
from markupsafe import Markup

from ..analysis.estimates import Estimate
from ..analysis.series import short_name
from ..datasets import get_dataset
from ..engine.sweep import Sweep
from ..engine.sweep_result import SweepResult
from . import html
from .results.bars import CLEAR
from .results.figures import plain_text

_WRONG, _SNOWBALL, _RULE = "#f87171", "#7c3aed", "#7b879c"


def axis_of(sweep: Sweep) -> str:
    return next((one.label for one in get_dataset(sweep.task).settings if one.name == sweep.setting), sweep.setting)


def takeaway(result: SweepResult) -> str:
    sweep, found, model = result.sweep, result.threshold, short_name(result.sweep.model)

    def at(place: int) -> str:
        return f"{sweep.setting} = {sweep.levels[place]:,}"

    if result.copies and not result.levels:
        return "This run holds copies of a sweep's trials, which do not keep their levels. Open the original sweep."
    if not any(level.errors.value is not None for level in result.levels):
        return f"{model} has given no clear answer yet, so nothing can be told."
    if found.finding == "easiest":
        why = "it gets at least half of the answers wrong"
        if result.only_answer:
            why = f"it gives every question the same answer, {result.only_answer.title()}"
        return f"{model} is broken at the easiest level, {at(0)}: {why}."
    if found.finding == "never":
        return f"{model} never breaks here: even at the hardest level, {at(-1)}, it gets under half wrong."
    if found.finding == "breaks":
        low, high = sweep.levels[found.low], sweep.levels[found.high]
        interval = "that level alone" if low == high else f"{low:,} to {high:,}"
        return (
            f"{model} breaks at {at(found.place)}, the first level at which it gets at least half of the answers "
            f"wrong (95% interval: {interval})."
        )
    known = "It may be broken at the easiest level, or never break."
    if found.low:
        known = f"It holds up to {at(found.low - 1)}, and may never break."
    elif found.high < found.levels:
        known = f"It is broken by {at(found.high)}, and may be at the easiest level already."
    return f"{result.spent:,} calls are too few to tell where {model} breaks. {known}"


def notes(result: SweepResult) -> list[str]:
    """What a reader must know before believing the takeaway and the rates."""
    said = []
    if result.sweep.two_way:
        said.append(
            "These questions are two-way, so guessing already gets half of them wrong. A broken model is one that does "
            "no better than guessing, and it takes many calls to tell that from doing a little better."
        )
    if result.copies and result.levels:
        said.append(f"Imported copies, which have no level and are left out: {result.copies:,}.")
    if unclear := sum(level.unclear for level in result.levels):
        cut = sum(level.cell.count(outcome="cut_off") for level in result.levels)
        asked = sum(len(level.trials) for level in result.levels)
        limit = f" The token limit cut off {cut:,} of them." * bool(cut)
        said.append(f"{unclear:,} of {asked:,} questions got no clear answer, and enter no rate.{limit}")
    return [*said, f"On the snowball rate: {result.caution}"] if result.caution else said


def rows(result: SweepResult) -> list[list[object]]:
    """The header, and a row for each level that was asked."""
    body: list[list[object]] = [
        [f"{level.value:,}", str(level.errors), str(level.snowballs), f"{level.unclear:,}"] for level in result.levels
    ]
    return [[axis_of(result.sweep), "Wrong", "Snowballed, of the wrong", "No clear answer"], *body]


def table(result: SweepResult) -> Markup:
    header, *body = rows(result)
    return html.table(header, body)


def chart_rows(result: SweepResult) -> html.Rows:
    for level in result.levels:
        about = {"task": result.sweep.task, "model": result.sweep.model, "setting": result.sweep.setting}
        for name, estimate in ("error_rate", level.errors), ("snowball_rate", level.snowballs):
            yield {**about, "level": level.value, "measure": name, **estimate.as_row(), "unclear": level.unclear}


def _trace(name: str, points: dict[int, Estimate], shift: float, colour: str, symbol: str, dash: str) -> go.Scatter:
    known = {place: one for place, one in points.items() if one.value is not None}
    return go.Scatter(
        name=name,
        x=[place + shift for place in known],
        y=[one.value for one in known.values()],
        mode="lines+markers",
        line={"color": colour, "dash": dash},
        marker={"color": colour, "symbol": symbol, "size": 13},
        unselected={"marker": {"opacity": 1}},
        error_y={
            "array": [(one.high or 0) - (one.value or 0) for one in known.values()],
            "arrayminus": [(one.value or 0) - (one.low or 0) for one in known.values()],
            "color": colour,
            "thickness": 1.2,
        },
        hovertext=[f"{name}: {one}<br>Click to list this level's failures" for one in known.values()],
        hoverinfo="text",
    )


def figure(result: SweepResult) -> go.Figure:
    """A point's x, rounded, is the place of its level."""
    sweep, found = result.sweep, result.threshold
    asked = {sweep.levels.index(level.value): level for level in result.levels}
    traces = [
        _trace("Wrong", {x: level.errors for x, level in asked.items()}, -0.06, _WRONG, "circle", "solid"),
        _trace("Snowballed, of the wrong", {x: v.snowballs for x, v in asked.items()}, 0.06, _SNOWBALL, "star", "dot"),
    ]
    fixed: dict[str, Any] = {"fixedrange": True, "zeroline": False, "automargin": True}
    layout = {
        "template": "none",
        "height": 340,
        "dragmode": False,
        "showlegend": True,
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        "margin": {"l": 48, "r": 12, "t": 30, "b": 48},
        "xaxis": {
            "title": {"text": plain_text(axis_of(sweep))},
            "range": [-0.5, max([*asked, found.high * (found.finding == "breaks")]) + 0.5],
            "tickvals": list(range(len(sweep.levels))),
            "ticktext": [f"{level:,}" for level in sweep.levels],
            "showgrid": False,
            **fixed,
        },
        "yaxis": {"range": [-0.05, 1.05], "tickformat": ".0%", "dtick": 0.25, **fixed},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
    }
    drawn = go.Figure(traces, layout)
    half = "Half wrong, as by guessing" if sweep.two_way else "Half wrong"
    drawn.add_hline(0.5, line={"color": _RULE, "dash": "dash", "width": 1}, annotation_text=half)
    if found.finding == "breaks":
        band = {"fillcolor": _RULE, "opacity": 0.15, "line_width": 0, "layer": "below", "showlegend": True}
        drawn.add_vrect(found.low - 0.4, found.high + 0.4, name="Where it breaks (95%)", **band)
    return drawn
