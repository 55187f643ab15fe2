"""Fits as sentences, a table with stars, and figures."""

from collections.abc import Mapping
from math import floor, log10
from typing import Any

from markupsafe import Markup

from ...analysis.curves import Bin, calibration
from ...analysis.regression import Coefficient, Fit, Interval
from ..html import Rows, div, quiet, table, tag
from ..results.figures import plain_text
from .factors import spoken

Figure = dict[str, Any]  # as Plotly takes it. Building graph objects would cost more than the fit
STARS = "· p < 0.1, * p < 0.05, ** p < 0.01, *** p < 0.001"
# Models differ by colour and by marker. Red, green, amber and violet have their own meanings.
_LOOKS = (((37, 99, 235), "circle"), ((190, 90, 160), "square"), ((8, 145, 178), "diamond"), ((100, 116, 139), "x"))


def ratio_digits(ratio: Interval) -> list[str]:
    """Three digits, or as many as it takes to tell the ends of a narrow interval apart."""
    width = ratio.high - ratio.low
    digits = max(3, 2 + floor(log10(ratio.high)) - floor(log10(width))) if width > 0 else 3
    return [f"{end:#.{digits - (digits > 3 and end < 1)}g}".removesuffix(".") for end in ratio]


def _ratio(ratio: Interval) -> str:
    return "{} ({} to {})".format(*ratio_digits(ratio))


def sentence(coefficient: Coefficient) -> str:
    term, effect = coefficient.term, coefficient.marginal
    if term is None or effect is None:
        return "The log-odds where every term is zero."
    factor = spoken(term.factor)
    if term.level is not None:
        step = f"With {factor} {term.level} in place of {term.reference}"
    elif term.spread:
        step = f"With each standard deviation of {spoken(term.name)}"
    else:
        step = f"With each doubling of {factor}" if term.log else f"With each step of {term.step:,.10g} in {factor}"
    ratio, change = coefficient.odds_ratio(term.step), effect.value * term.step
    if ratio is None:
        return f"{step}, the odds change beyond measure."
    odds = f"the odds are multiplied by {_ratio(ratio)}"
    size = "under 0.1" if abs(change) < 0.0005 else f"about {100 * change:+.1f}"
    points = f", {size} points of risk" if abs(change) < 0.995 else ""
    return f"{step}, {odds}{points}" + ("." if coefficient.p < 0.05 else "; that may be chance.")


def _odds(coefficient: Coefficient) -> str:
    step = coefficient.term.step if coefficient.term else 1
    ratio = coefficient.odds_ratio(step)
    return f"OR {_ratio(ratio) if ratio else 'beyond measure'}" + f" per {step:,.10g}" * (step != 1)


def coefficient_table(fits: Mapping[str, Fit], *, terse: bool = False) -> Markup:
    """As Du et al.'s tables 1 to 3, turned on their side so that many terms fit."""
    by_name = [{one.name: one for one in fit.coefficients[1:]} for fit in fits.values()]

    def cell(one: Coefficient | None) -> object:
        if one is None:
            return "–"
        return div(
            "",
            tag("b", "", f"{one.coef:+.3g}{one.stars}"),
            f" (se {one.se:.2g})",
            quiet((_odds if terse else sentence)(one)),
        )

    names = dict.fromkeys(name for found in by_name for name in found)
    rows: list[list[object]] = [[name, *(cell(found.get(name)) for found in by_name)] for name in names]
    rows.append(["Events", *(f"{fit.design.y.sum():,.0f} of {len(fit.design.y):,}" for fit in fits.values())])
    return table(["Coefficient", *fits], rows) + quiet("OR is the odds ratio, with its 95% interval. " * terse, STARS)


def look(i: int, opacity: float = 1) -> tuple[str, str]:
    (red, green, blue), symbol = _LOOKS[i % len(_LOOKS)]
    return f"rgba({red},{green},{blue},{opacity})", symbol


def _points(i: int, name: str, axis: str, intervals: list[Any], places: list[Any], **more: Any) -> dict[str, Any]:
    colour, symbol = look(i)
    above, below = [one.high - one.value for one in intervals], [one.value - one.low for one in intervals]
    return {
        "type": "scatter",
        "mode": "markers",
        "name": plain_text(name),
        axis: [one.value for one in intervals],
        "x" if axis == "y" else "y": [plain_text(at) if isinstance(at, str) else at for at in places],
        f"error_{axis}": {"array": above, "arrayminus": below, "thickness": 1.2, "width": 0, "color": colour},
        "marker": {"color": colour, "symbol": symbol, "size": 10},
        **more,
    }


def _observed(i: int, name: str, found: list[Bin]) -> dict[str, Any]:
    hover = {"hovertext": [f"Observed: {one.observed}" for one in found], "hoverinfo": "text"}
    return _points(i, name, "y", [one.observed for one in found], [one.at for one in found], **hover)


def _figure(
    traces: list[dict[str, Any]], x: dict[str, Any], y: dict[str, Any], height: int = 400, **more: Any
) -> Figure:
    layout = {
        "template": {},
        "height": height,
        "dragmode": False,
        "showlegend": True,
        "scattermode": "group",
        "margin": {"t": 30},
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        "xaxis": {"automargin": True, **x},
        "yaxis": {"automargin": True, **y},
    }
    return {"data": traces, "layout": layout | more}


def forest_figure(fits: Mapping[str, Fit | None], *, marginal: bool) -> Figure:
    """A model with no fit keeps its place, so that the others keep their colours."""
    traces = []
    for i, (name, fit) in enumerate(fits.items()):
        if fit is None:
            continue
        shown = {}
        for one in fit.coefficients[1:]:
            step = one.term.step if one.term else 1
            effect = one.marginal and Interval(*(step * end for end in one.marginal))
            if interval := effect if marginal else one.odds_ratio(step):
                shown[one.name if step == 1 else f"{one.name}, per {step:,.10g}"] = interval
        traces.append(_points(i, name, "x", list(shown.values()), list(shown), orientation="h"))
    x = {"title": {"text": "Odds ratio"}, "type": "log", "exponentformat": "none"}
    none = 0 if marginal else 1
    rule = {"type": "line", "x0": none, "x1": none, "yref": "paper", "y0": 0, "y1": 1, "line": {"color": "#94a3b8"}}
    return _figure(
        traces,
        {"title": {"text": "Average change in risk"}, "tickformat": "+.2~p"} if marginal else x,
        {"autorange": "reversed", "type": "category"},
        150 + (20 + 12 * len(fits)) * len({term for trace in traces for term in trace["y"]}),
        shapes=[rule],
    )


def coefficient_rows(fits: Mapping[str, Fit | None]) -> Rows:
    """Both forests' data. Odds ratios and changes in risk are for one `step`, and coefficients for one unit."""
    for label, fit in fits.items():
        for one in fit.coefficients[1:] if fit else ():
            assert fit
            step = one.term.step if one.term else 1
            change = one.marginal and Interval(*(step * end for end in one.marginal))
            about = {"coef": one.coef, "se": one.se, "p": one.p, "k": int(fit.design.y.sum()), "n": len(fit.design.y)}
            for name, interval in ("odds_ratio", one.odds_ratio(step)), ("change_in_risk", change):
                if interval:
                    yield {
                        "model": label,
                        "term": one.name,
                        "step": step,
                        "measure": name,
                        **interval._asdict(),
                        **about,
                    }


def calibration_rows(fits: Mapping[str, Fit | None]) -> Rows:
    for label, fit in fits.items():
        for one in calibration(fit) if fit else ():
            yield {"model": label, "fitted": one.at, "measure": "observed", **one.observed.as_row()}


def calibration_figure(fits: Mapping[str, Fit | None]) -> Figure:
    traces = [_observed(i, name, calibration(fit)) for i, (name, fit) in enumerate(fits.items()) if fit]
    diagonal = {"type": "line", "x0": 0, "x1": 1, "y0": 0, "y1": 1, "line": {"color": "#94a3b8", "dash": "dot"}}
    axes = (
        {"title": {"text": words}, "range": [-0.02, 1.02], "tickformat": ".0%"}
        for words in ("Risk by the fit", "Observed rate")
    )
    return _figure(traces, next(axes), next(axes), shapes=[diagonal], scattermode="overlay")
