"""A copy's tables and curves, in the look of the pages that they came from."""

from collections.abc import Sequence

from markupsafe import Markup

from ...analysis.curves import written
from ...collection import Cell, Curve, FitCopy, Panel, Table
from ..html import div, quiet, span, table, tag
from ..risks.curves import _GRID, _SIGNS, _Axis, _line, key
from ..risks.fits import look


def _change(cell: Cell) -> Markup | None:
    if cell.change is None:
        return None
    change, low, high = (50 + 50 * value for value in cell.change)
    tone = ("true" if change < 50 else "false") if cell.significant else "plain"
    reach = tag("span", "sl-reach", style=f"left:{low:.1f}%;width:{high - low:.1f}%")
    dot = tag("span", "sl-dot", style=f"left:{change:.1f}%")
    return tag("div", f"sl-interval sl-{tone}", reach, dot, aria_hidden="true")


def _cell(heading: str, cell: Cell) -> Markup | str:
    parts = span("sl-figure", cell.figure), quiet(cell.detail) if cell.detail else None, _change(cell)
    return tag("div", "", *parts, data_heading=heading) if cell.figure else ""


def table_html(one: Table) -> Markup:
    rows: list[list[object]] = [
        [name.figure, *(_cell(*pair) for pair in zip(one.header[1:], cells, strict=True))] for name, *cells in one.rows
    ]
    takeaway = div("sl-takeaway", one.takeaway) if one.takeaway else None
    return div("", tag("h3", "", one.title), takeaway, div("sl-board", table([*one.header], rows)))


def remarks(one: Table) -> Markup:
    return div("sl-notes", *map(quiet, one.remarks))


def _axis(panel: Panel) -> _Axis:
    places = [point.at for curve in panel.curves for point in curve.fitted]
    if levels := sorted({at for at in places if isinstance(at, str)}):
        return _Axis(levels=tuple(levels))
    return _Axis(min(map(float, places)), max(map(float, places)), panel.log)


def _shapes(curve: Curve, axis: _Axis, shift: float) -> Markup:
    """Over levels, each has a short stretch of its own."""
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
    drawn = (tag("path", f"sl-{name}", d=path) for name, path in paths.items() if path)
    return tag("g", "", *drawn, style=f"color:{look(curve.model)[0]}")


def _points(curve: Curve, axis: _Axis, shift: float) -> Markup:
    colour, symbol = look(curve.model)
    drawn = []
    for point in curve.observed:
        place = f"left:{axis.x(point.at) + shift:.1f}%;bottom:{100 * point.risk:.1f}%;color:{colour}"
        named = {"role": "img", "title": point.words, "aria_label": point.words}
        drawn.append(tag("span", "sl-point", _SIGNS[symbol], style=place, **named))
    return Markup().join(drawn)


def _panel(panel: Panel) -> Markup:
    axis, shapes, points = _axis(panel), [], []
    gap = (26 / len(axis.levels) if axis.levels else 2) * min(1, 3 / len(panel.curves))
    for rank, curve in enumerate(panel.curves):
        shift = (rank - (len(panel.curves) - 1) / 2) * gap
        shapes.append(_shapes(curve, axis, shift))
        points.append(_points(curve, axis, shift))
    svg = tag("svg", "", *shapes, viewBox="0 0 100 100", preserveAspectRatio="none", aria_hidden="true")
    return div(
        "sl-curve" + " sl-crowded" * (len(axis.levels) > 4),
        div("", tag("b", "", panel.factor), quiet(panel.about, " On a log scale." * axis.log)),
        div("sl-plot", _GRID, svg, *points),
        div("sl-ticks", *(tag("span", "", written(at), style=f"left:{axis.x(at):.1f}%") for at in axis.ticks())),
        div("", *(div("sl-small", key(curve.model), words) for curve in panel.curves for words in curve.sentences)),
    )


def curves_html(fit: FitCopy, panels: Sequence[Panel]) -> Markup:
    legend = (div("", key(i), tag("b", "", name), " ", span("sl-quiet", on)) for i, (name, on) in enumerate(fit.models))
    return div("sl-fitted", *legend) + div("sl-curves", *map(_panel, panels)) + quiet(fit.key)
