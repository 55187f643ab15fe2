"""A fit's curves, as the panels that a page draws and a collection keeps."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from ...analysis.curves import Bin, curve, observed
from ...collection import Curve, Panel, Point
from ...engine.findings import Finding
from ..html import Rows, div, quiet, span
from .drawing import key, panel_html
from .factors import event, meaning, spoken
from .fits import sentence


def bin_name(label: str, factor: str, one: Bin) -> str:
    return f"{label}|{factor}|{one.code}"


def bin_words(label: str, factor: str, one: Bin) -> str:
    return f"{label}, {factor} {one.name}: {one.observed}"


def _curve(model: int, found: Finding, factor: str, binned: Sequence[Bin]) -> Curve:
    terms = [one for one in found.result.coefficients if one.term and one.term.factor == factor]
    return Curve(
        model=model,
        fitted=tuple(
            Point(at=at, risk=one.value, low=one.low, high=one.high) for at, one in curve(found.result, factor)
        ),
        observed=tuple(
            Point(
                at=one.at,
                risk=one.observed.value or 0,
                low=one.observed.low or 0,
                high=one.observed.high or 0,
                words=bin_words(found.label, factor, one),
            )
            for one in binned
        ),
        baseline=found.baseline[0].value if found.baseline else None,
        sentences=tuple(map(sentence, terms)) if len(terms) <= 3 else (),
    )


def panel_of(findings: Sequence[Finding], factor: str) -> tuple[Panel, dict[int, list[str]]]:
    """With the names of each model's points."""
    fitted = {i: found for i, found in enumerate(findings) if found.fit and factor in found.fit.design.factors}
    binned = {i: observed(found.result, factor) for i, found in fitted.items()}
    panel = Panel(
        factor=spoken(factor).capitalize(),
        about=meaning(findings[0].study.task, factor),
        log=all(term.log for found in fitted.values() for term in found.result.design.terms if term.factor == factor),
        curves=tuple(_curve(i, found, factor, binned[i]) for i, found in fitted.items()),
    )
    return panel, {i: [bin_name(found.label, factor, one) for one in binned[i]] for i, found in fitted.items()}


def fitted_factors(findings: Sequence[Finding]) -> list[str]:
    return list(dict.fromkeys(factor for found in findings if found.fit for factor in found.fit.design.factors))


def how_to_read(findings: Sequence[Finding]) -> str:
    words = f"Height is the risk of {event(findings[0].formula.outcome)}, with 95% intervals. Points are observed. "
    words += "A line is the fit, averaged over the other factors."
    if (twins := findings[0].study.twins) and any(found.baseline for found in findings if found.fit):
        words += f" The dashed line is the rate on the {twins.twin} twins."
    return words


def panels(
    findings: Sequence[Finding],
    here: Mapping[str, object] | None = None,
    chosen: str | None = None,
    *,
    folded: bool = False,
) -> Markup:
    """`here` has the factors of an example to mark, and `chosen` names the bin that is open."""
    drawn = []
    for factor in fitted_factors(findings):
        panel, bins = panel_of(findings, factor)
        opens = bins if findings[0].study.task else None
        drawn.append(panel_html(panel, (here or {}).get(factor), opens, chosen, folded=folded))
    if not drawn:
        return Markup()
    click = span("sl-on-screen", " Click a point to list its trials.") if findings[0].study.task else None
    return div("sl-curves", *drawn) + quiet(how_to_read(findings), click)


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
