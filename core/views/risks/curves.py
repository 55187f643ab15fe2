"""Du et al.'s figures 3 to 5: fitted curves with their bands, over the observed rates. A panel for each factor.

These follow the sliders, so they are plain HTML and SVG: Plotly takes some 100 ms to redraw even one chart.
Places are in percent, so that a panel stretches and its words do not.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil, floor, log10

from markupsafe import Markup, escape

from ...analysis.curves import Bin, curve, observed, written
from ...engine.findings import Finding
from ..html import Rows, div, quiet, span, tag
from .factors import meaning, spoken
from .fits import look, sentence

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


def _shapes(i: int, found: Finding, factor: str, axis: _Axis, binned: list[Bin], shift: float) -> str:
    """Made of numbers alone."""
    places, risks = zip(*curve(found.result, factor), strict=True)
    xs, (values, lows, highs) = [axis.x(at) for at in places], zip(*risks, strict=True)
    if axis.levels:
        ends = [(x + shift - 12 / len(xs), x + shift + 12 / len(xs)) for x in xs]
        band = "".join(
            f"M{_line([a, b, b, a], [lo, lo, hi, hi])}Z" for (a, b), lo, hi in zip(ends, lows, highs, strict=True)
        )
        line = "".join(f"M{_line(end, [value] * 2)}" for end, value in zip(ends, values, strict=True))
    else:
        band, line = f"M{_line(xs + xs[::-1], highs + lows[::-1])}Z", f"M{_line(xs, values)}"
    bars = "".join(
        f"M{_line([axis.x(one.at) + shift] * 2, [one.observed.low or 0, one.observed.high or 0])}" for one in binned
    )
    base = f"M{_line([0, 100], [found.baseline[0].value or 0] * 2)}" if found.baseline else ""
    paths = {"band": band, "fit": line, "bars": bars, "base": base}
    drawn = "".join(f'<path class="sl-{name}" d="{path}"/>' for name, path in paths.items() if path)
    return f'<g style="color:{look(i)[0]}">{drawn}</g>'


def bin_name(label: str, factor: str, one: Bin) -> str:
    return f"{label}|{factor}|{one.code}"


def bin_words(label: str, factor: str, one: Bin) -> str:
    return f"{label}, {factor} {one.name}: {one.observed}"


def _points(i: int, found: Finding, factor: str, places: Sequence[tuple[float, Bin]], chosen: str | None) -> str:
    colour, symbol = look(i)
    opens, drawn = found.study.task is not None, []
    for x, one in places:
        name, words = bin_name(found.label, factor, one), escape(bin_words(found.label, factor, one))
        kind = "button" if opens else "span"
        role = f'data-bin="{escape(name)}" aria-pressed="{str(name == chosen).lower()}"' if opens else 'role="img"'
        place = f"left:{x:.1f}%;bottom:{100 * (one.observed.value or 0):.1f}%;color:{colour}"
        named = f'title="{words}" aria-label="{words}"'
        drawn.append(f'<{kind} class="sl-point" {role} style="{place}" {named}>{_SIGNS[symbol]}</{kind}>')
    return "".join(drawn)


def _axis(fitted: Sequence[Finding], factor: str) -> _Axis:
    columns = [found.result.design.rows[factor] for found in fitted]
    terms = [term for found in fitted for term in found.result.design.terms if term.factor == factor]
    if terms[0].level is not None:
        return _Axis(levels=tuple(sorted({level for column in columns for level in column.unique()})))
    values = [column.to_numpy(dtype=float) for column in columns]
    low, high = min(float(v.min()) for v in values), max(float(v.max()) for v in values)
    return _Axis(low, high, all(term.log for term in terms))


def _panel(findings: Sequence[Finding], factor: str, here: object, chosen: str | None) -> Markup:
    fitted = {i: found for i, found in enumerate(findings) if found.fit and factor in found.fit.design.factors}
    axis, shapes, marks, said = _axis(list(fitted.values()), factor), [], [], []
    for rank, (i, found) in enumerate(fitted.items()):
        shift = (rank - (len(fitted) - 1) / 2) * (26 / len(axis.levels) if axis.levels else 2) * min(1, 3 / len(fitted))
        binned = observed(found.result, factor)
        shapes.append(_shapes(i, found, factor, axis, binned, shift))
        marks.append(_points(i, found, factor, [(axis.x(one.at) + shift, one) for one in binned], chosen))
        terms = [one for one in found.result.coefficients if one.term and one.term.factor == factor]
        said += [div("sl-small", key(i), sentence(one)) for one in terms if len(terms) <= 3]
    if isinstance(here, int | float | str) and axis.holds(here):
        side = "sl-here" + " sl-leftward" * (axis.x(here) > 60)
        marks.insert(0, tag("div", side, span("", "this one"), style=f"left:{axis.x(here):.1f}%"))
    ticks = "".join(f'<span style="left:{axis.x(at):.1f}%">{escape(written(at))}</span>' for at in axis.ticks())
    svg = f'<svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">{"".join(shapes)}</svg>'
    about = meaning(findings[0].study.task, factor) + " On a log scale." * axis.log
    return div(
        "sl-curve" + " sl-crowded" * (len(axis.levels) > 4),
        div("", tag("b", "", spoken(factor).capitalize()), quiet(about)),
        div("sl-plot", _GRID, Markup(svg + "".join(marks))),
        div("sl-ticks", Markup(ticks)),
        div("", *said),
    )


def panels(findings: Sequence[Finding], here: Mapping[str, object] | None = None, chosen: str | None = None) -> Markup:
    """`here` has the factors of an example to mark, and `chosen` names the bin that is open."""
    factors = dict.fromkeys(factor for found in findings if found.fit for factor in found.fit.design.factors)
    if not factors:
        return Markup()
    about = f"The share {findings[0].formula.outcome}, with 95% intervals. Points are observed. "
    about += "A line is the fit, averaged over the other factors."
    if (twins := findings[0].study.twins) and any(found.baseline for found in findings):
        about += f" The dashed line is the rate on the {twins.twin} twins."
    click = span("sl-on-screen", " Click a point to list its trials.") if findings[0].study.task else None
    drawn = (_panel(findings, name, (here or {}).get(name), chosen) for name in factors)
    return div("sl-curves", *drawn) + quiet(about, click)


def printed(findings: Sequence[Finding], here: Mapping[str, object] | None = None) -> Markup:
    """The panels under a short legend, for a file."""
    keys = (span("", key(i), found.label) for i, found in enumerate(findings) if found.fit)
    return div("sl-legend", *keys) + panels(findings, here)


def rows(findings: Sequence[Finding]) -> Rows:
    for found in findings:
        for factor in found.fit.design.factors if found.fit else ():
            about = {"model": found.label, "outcome": found.formula.outcome, "factor": factor}
            for one in observed(found.result, factor):
                yield {**about, "measure": "observed", "at": one.at, "bin": one.name, **one.observed.as_row()}
            for at, risk in curve(found.result, factor):
                yield {**about, "measure": "fitted", "at": at, **risk._asdict()}
            if found.baseline:
                yield {**about, "measure": "baseline", **found.baseline[0].as_row()}
