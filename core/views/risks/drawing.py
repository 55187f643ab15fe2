"""Du et al.'s figures 3 to 5: fitted curves with their bands, over the observed rates. A panel for each factor.

These follow the sliders, so they are plain HTML and SVG: Plotly takes some 100 ms to redraw even one chart.
Places are in percent, so that a panel stretches and its words do not.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil, floor, log10

from markupsafe import Markup, escape

from ...analysis.curves import written
from ...collection import Curve, Panel
from ..html import div, quiet, span, tag
from .fits import look

_SIGNS = {"circle": "●", "square": "■", "diamond": "◆", "x": "✚"}
_GRID = Markup("").join(div("sl-gridline", span("", f"{share}%")) for share in (100, 75, 50, 25, 0))
Value = float | str


@dataclass(frozen=True)
class _Axis:
    low: float = 0
    high: float = 1
    log: bool = False
    levels: tuple[str, ...] = ()

    def x(self, value: Value) -> float:
        if isinstance(value, str):
            return 100 * (self.levels.index(value) + 0.5) / len(self.levels)
        if self.log:
            return 4 + 92 * log10(value / self.low) / log10(self.high / self.low)
        return 4 + 92 * (value - self.low) / (self.high - self.low)

    def holds(self, value: object) -> bool:
        return (
            value in self.levels if self.levels else isinstance(value, int | float) and self.low <= value <= self.high
        )

    def ticks(self) -> Sequence[Value]:
        if self.levels:
            return self.levels
        if self.log and self.high / self.low >= 10:
            powers = range(floor(log10(self.low)), ceil(log10(self.high)) + 1)
            found = [m * 10.0**p for p in powers for m in ((1, 3) if len(powers) < 6 else (1,))]
            inside = [tick for tick in found if self.low <= tick <= self.high]
            return inside[:: ceil(len(inside) / 5)]
        reach = self.high - self.low
        step = next(s for m in (1, 2, 5, 10) if (s := m * 10.0 ** floor(log10(reach / 5))) >= reach / 5)
        step = max(1, step) if self.low % 1 == 0 == self.high % 1 and reach > 1 else step
        return [i * step for i in range(ceil(self.low / step), floor(self.high / step) + 1)]


@cache
def key(i: int) -> Markup:
    colour, symbol = look(i)
    return tag("span", "", _SIGNS[symbol], " ", style=f"color:{colour}", aria_hidden="true")


def _line(xs: Sequence[float], risks: Sequence[float]) -> str:
    return "L".join(f"{x:.1f} {100 - 100 * risk:.2f}" for x, risk in zip(xs, risks, strict=True))


def _axis(panel: Panel) -> _Axis:
    places = [point.at for curve in panel.curves for point in curve.fitted]
    if levels := sorted({at for at in places if isinstance(at, str)}):
        return _Axis(levels=tuple(levels))
    return _Axis(min(map(float, places)), max(map(float, places)), panel.log)


def _shapes(curve: Curve, axis: _Axis, shift: float) -> str:
    """Made of numbers alone. Over levels, each has a short stretch of its own."""
    placed, half = [(axis.x(point.at), point) for point in curve.fitted], 12 / len(curve.fitted)
    stretches = [[(x + shift - half, at), (x + shift + half, at)] for x, at in placed] if axis.levels else [placed]
    paths = dict.fromkeys(("band", "fit"), "")
    for stretch in stretches:
        xs, points = zip(*stretch, strict=True)
        edge = [point.high for point in points] + [point.low for point in reversed(points)]
        paths["band"] += f"M{_line(xs + xs[::-1], edge)}Z"
        paths["fit"] += f"M{_line(xs, [point.risk for point in points])}"
    paths["bars"] = "".join(f"M{_line([axis.x(one.at) + shift] * 2, [one.low, one.high])}" for one in curve.observed)
    paths["base"] = "" if curve.baseline is None else f"M{_line([0, 100], [curve.baseline] * 2)}"
    drawn = "".join(f'<path class="sl-{name}" d="{path}"/>' for name, path in paths.items() if path)
    return f'<g style="color:{look(curve.model)[0]}">{drawn}</g>'


def _points(curve: Curve, axis: _Axis, shift: float, names: Sequence[str], chosen: str | None) -> str:
    (colour, symbol), drawn = look(curve.model), []
    for i, point in enumerate(curve.observed):
        kind, role, words = "span", 'role="img"', escape(point.words)
        if names:
            kind, role = "button", f'data-bin="{escape(names[i])}" aria-pressed="{str(names[i] == chosen).lower()}"'
        place = f"left:{axis.x(point.at) + shift:.1f}%;bottom:{100 * point.risk:.1f}%;color:{colour}"
        named = f'title="{words}" aria-label="{words}"'
        drawn.append(f'<{kind} class="sl-point" {role} style="{place}" {named}>{_SIGNS[symbol]}</{kind}>')
    return "".join(drawn)


def panel_html(
    panel: Panel,
    here: object = None,
    bins: Mapping[int, Sequence[str]] | None = None,
    chosen: str | None = None,
    *,
    folded: bool = False,
) -> Markup:
    """`here` is a value to mark. `bins` names each model's points, which makes them buttons, with `chosen` pressed."""
    axis, shapes, marks = _axis(panel), [], []
    gap = (26 / len(axis.levels) if axis.levels else 2) * min(1, 3 / len(panel.curves))
    for rank, curve in enumerate(panel.curves):
        shift = (rank - (len(panel.curves) - 1) / 2) * gap
        shapes.append(_shapes(curve, axis, shift))
        marks.append(_points(curve, axis, shift, (bins or {}).get(curve.model, ()), chosen))
    if isinstance(here, int | float | str) and axis.holds(here):
        side = "sl-here" + " sl-leftward" * (axis.x(here) > 60)
        marks.insert(0, tag("div", side, span("", "this one"), style=f"left:{axis.x(here):.1f}%"))
    ticks = "".join(f'<span style="left:{axis.x(at):.1f}%">{escape(written(at))}</span>' for at in axis.ticks())
    svg = f'<svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">{"".join(shapes)}</svg>'
    said = [div("sl-small", key(curve.model), words) for curve in panel.curves for words in curve.sentences]
    return div(
        "sl-curve" + " sl-crowded" * (len(axis.levels) > 4),
        div("", tag("b", "", panel.factor), quiet(panel.about, " On a log scale." * axis.log)),
        div("sl-plot", _GRID, Markup(svg + "".join(marks))),
        div("sl-ticks", Markup(ticks)),
        tag("details", "sl-review", tag("summary", "", "In numbers"), *said) if folded and said else div("", *said),
    )
