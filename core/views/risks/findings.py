"""What stands around a fit: whose it is, what it rests on, its warnings, and Du et al.'s own figures."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from ...analysis.estimates import rate
from ...analysis.regression import Fit
from ...datasets.papers import PublishedFit
from ...engine.findings import Finding
from ..html import div, note, quiet, span, table, tag
from .drawing import key
from .factors import spoken
from .fits import coefficient_table

_BLANK = "The coefficient tables are blank in our copy of the paper, so only what its text gives is shown."


def legend(findings: Sequence[Finding]) -> Markup:
    lines = []
    for i, found in enumerate(findings):
        if found.fit:
            events = f"{found.formula.outcome} in {found.fit.design.y.sum():,.0f} of {len(found.fit.design.y):,}."
            about = " ".join(filter(None, [found.basis, found.review_note, found.left_out_note]))
            lines.append(div("", key(i), tag("b", "", found.label), f" {events} ", span("sl-quiet", about)))
        else:
            lines.append(note(f"{found.label}: {found.error} {found.left_out_note}".strip(), "unknown"))
    return div("sl-fitted", *lines)


def _unknown(findings: Sequence[Finding]) -> Markup | None:
    rows: list[list[object]] = [
        [span("", key(i), spoken(factor)), *(span("", quiet(one.name), one.observed.fraction) for one in spread)]
        for i, found in enumerate(findings)
        for factor, spread in found.unknown.items()
    ]
    if not rows:
        return None
    about = "Replies with an unknown outcome, along each factor. If they gather at one end, they can fake an effect."
    return div("sl-unknowns", quiet(about), table([], rows))


def _cautions(found: Finding) -> list[str]:
    return list(filter(None, [found.baseline_note, *(found.fit.notes if found.fit else ())]))


def notes(findings: Sequence[Finding], *more: Markup) -> Markup:
    lines = []
    for i, found in enumerate(findings):
        if words := " ".join(_cautions(found)):
            lines.append(quiet(key(i), f"{found.label}: {words}"))
    if not (inside := [*filter(None, [*lines, _unknown(findings), *more])]):
        return Markup()
    summary = tag("summary", "", "How far to trust the fit: what it leaves out, and other notes")
    return tag("details", "sl-review", summary, div("sl-notes", *inside))


def regression_table(findings: Sequence[Finding]) -> Markup:
    """The coefficients, with all that must go with them off the page."""
    fitted = {found.label: found.fit for found in findings if found.fit}
    said = [quiet(f"{found.label}: {words}") for found in findings if (words := " ".join(_cautions(found)))]
    return div("", coefficient_table(fitted, terse=True), legend(findings), *said)


def reported(paper: PublishedFit | None) -> Markup:
    return quiet(paper.reported, " ", paper.unlike) if paper else Markup()


def paper_table(findings: Sequence[Finding], paper: PublishedFit) -> Markup:
    """As the paper lays it out, a row for each model. GPT-4's figures stand only beside the same quantities."""
    fits = {found.label: found.fit for found in findings if found.fit}
    names = list(dict.fromkeys(one.name for fit in fits.values() for one in fit.coefficients[1:]))
    formula, rows = findings[0].formula, list[list[object]]()
    for label, fit in fits.items():
        cells = {
            one.name: f"{one.coef:+.2f}{one.stars}" if abs(one.coef) >= 0.01 else f"{one.coef:+.1g}{one.stars}"
            for one in fit.coefficients
        }
        share = rate(int(fit.design.y.sum()), len(fit.design.y))
        rows.append([label, str(share), *(cells.get(name, "–") for name in names)])
    if formula.outcome == "hallucinated" and paper.gpt4_rate is not None:
        theirs = {} if formula.standardise else paper.gpt4
        figures = (f"{theirs[name]:+.2f}" if name in theirs else "–" for name in names)
        rows.append(["GPT-4, in Du et al.", f"{100 * paper.gpt4_rate:.3g}%", *figures])
    title = div("", tag("b", "", f"As Du et al.'s table {paper.number}"))
    header: list[object] = ["Model", formula.outcome.capitalize(), *(f"β {name}" for name in names)]
    return title + table(header, rows) + quiet(paper.reported, " ", paper.unlike, " ", _BLANK)


def unseen(fit: Fit, values: Mapping[str, object]) -> str | None:
    """The first factor whose value is absent, or outside what the fit has seen."""
    for factor in fit.design.factors:
        column, value = fit.design.rows[factor], values.get(factor)
        if column.dtype == "category" or column.dtype == "str":
            if value not in set(column.unique()):
                return factor
        elif not isinstance(value, int | float) or not column.min() <= value <= column.max():
            return factor
    return None


def predicted(findings: Sequence[Finding], values: Mapping[str, object]) -> Markup:
    """The risk of one example, in a line."""
    parts = []
    for i, found in enumerate(findings):
        if found.fit and (factor := unseen(found.fit, values)):
            name = spoken(factor)
            why = f"its {name} is outside this fit" if values.get(factor) is not None else f"it has no {name}"
            parts.append(span("", key(i), span("sl-quiet", f"none, since {why}. ")))
        elif found.fit:
            risk = found.fit.risk(found.fit.design.at(values))
            reach = span("sl-quiet", f" ({risk.low:.0%} to {risk.high:.0%}) ")
            parts.append(span("", key(i), tag("b", "", f"{risk.value:.0%}"), reach))
    return div("", "Predicted risk for this one: ", *parts) if parts else Markup()
