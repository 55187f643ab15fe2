"""A copy's tables and curves, in the look of the pages that they came from."""

from collections.abc import Sequence

from markupsafe import Markup

from ...collection import Cell, FitCopy, Panel, Table
from ..html import Rows, change_bar, div, quiet, span, table, tag
from ..risks.drawing import key, panel_html


def _cell(cell: Cell) -> Markup | str:
    change = None if cell.change is None else change_bar(cell.change, significant=cell.significant)
    parts = span("sl-figure", cell.figure), quiet(cell.detail) if cell.detail else None, change
    return div("", *parts) if cell.figure else ""


def table_html(one: Table, *, titled: bool = True) -> Markup:
    rows: list[list[object]] = [[name.figure, *map(_cell, cells)] for name, *cells in one.rows]
    takeaway = div("sl-takeaway", one.takeaway) if one.takeaway else None
    if any(len(row) > len(one.header) for row in rows):
        raise ValueError("a row is longer than its table's header")
    return div("", tag("h3", "", one.title) if titled else None, takeaway, div("sl-board", table([*one.header], rows)))


def remarks(one: Table) -> Markup:
    return div("sl-notes", *map(quiet, one.remarks))


def curves_html(fit: FitCopy, panels: Sequence[Panel]) -> Markup:
    legend = (div("", key(i), tag("b", "", name), " ", span("sl-quiet", on)) for i, (name, on) in enumerate(fit.models))
    return div("sl-fitted", *legend) + div("sl-curves", *map(panel_html, panels)) + quiet(fit.key)


def curve_rows(fit: FitCopy) -> Rows:
    names = {i: name for i, (name, _) in enumerate(fit.models)}
    for panel in fit.panels:
        for curve in panel.curves:
            about = {"model": names.get(curve.model), "factor": panel.factor}
            for measure, points in ("observed", curve.observed), ("fitted", curve.fitted):
                for one in points:
                    interval = {"value": one.risk, "low": one.low, "high": one.high}
                    yield {**about, "measure": measure, "at": one.at, **interval, "note": one.words}
            if curve.baseline is not None:
                yield {**about, "measure": "baseline", "value": curve.baseline}
