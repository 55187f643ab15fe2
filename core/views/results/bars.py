"""Two bars a row, with their intervals, under a caption."""

from typing import Any, NamedTuple

import plotly.graph_objects as go

from ...analysis.estimates import Estimate

CLEAR = "rgba(0,0,0,0)"


class Bars(NamedTuple):
    name: str
    estimates: list[Estimate]
    colours: list[str]


def _trace(bars: Bars, opens: list[bool], offset: float, **marker: Any) -> go.Bar:
    name, estimates, colours = bars
    return go.Bar(
        name=name,
        orientation="h",
        y=list(range(len(estimates))),
        x=[estimate.value for estimate in estimates],
        width=0.19,
        offset=offset,
        error_x={
            "array": [(e.high or 0) - (e.value or 0) for e in estimates],
            "arrayminus": [(e.value or 0) - (e.low or 0) for e in estimates],
            "color": "#7b879c",
            "thickness": 1.2,
            "width": 2,
        },
        hovertext=[
            f"{name}: {estimate}{'<br>Click to open these trials' * clickable}"
            for estimate, clickable in zip(estimates, opens, strict=True)
        ],
        hoverinfo="text",
        unselected={"marker": {"opacity": 1}},
        marker={"color": colours, **marker},
    )


def paired_bars(captions: list[str], solid: Bars, hatched: Bars, opens: list[bool]) -> go.Figure:
    pattern = {"shape": "/", "fgcolor": "#ffffff", "fillmode": "overlay", "size": 6}
    traces = [_trace(solid, opens, 0.02), _trace(hatched, opens, 0.23, pattern=pattern)]
    # One trace of text: Plotly draws a layout's annotations several times more slowly.
    places = {
        "x": [0] * len(captions),
        "y": list(range(len(captions))),
        "textposition": "top right",
        "textfont": {"size": 13},
    }
    labelling = go.Scatter(mode="text", text=captions, hoverinfo="skip", cliponaxis=False, **places)
    layout = {
        "template": "none",
        "height": 78 * len(captions) + 45,
        "barmode": "overlay",
        "showlegend": False,
        "dragmode": False,
        "margin": {"l": 12, "r": 20, "t": 0, "b": 28, "autoexpand": False},
        "xaxis": {
            "range": [0, 1.005],
            "tickformat": ".0%",
            "dtick": 0.25,
            "showgrid": False,
            "zeroline": False,
            "ticks": "outside",
            "fixedrange": True,
        },
        "yaxis": {"range": [len(captions) - 0.5, -0.55], "visible": False, "fixedrange": True},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
    }
    return go.Figure([*traces, labelling], layout)
