"""What a fit says, in words for someone who has never read a regression."""

from collections.abc import Sequence

from markupsafe import Markup

from ...analysis.design import Term
from ...analysis.regression import Coefficient
from ...engine.findings import Finding
from ..html import div, quiet
from .drawing import key
from .factors import event, spoken
from .fits import ratio_digits

_WAYS_OF_ASKING = ("condition", "effort", "system")
_Effect = tuple[int, Term, Coefficient]  # with its model's place


def _change(found: Finding, term: Term) -> str:
    factor, dataset = spoken(term.factor), found.study.dataset
    if term.level is not None:
        factor = "the right answer" if dataset and term.factor == "label" else factor
        return f"changing {factor} from “{term.reference}” to “{term.level}”"
    if term.spread:
        return f"each rise of one standard deviation in {'the logarithm of ' * term.log}{factor}"
    if term.log:
        return f"each doubling of {factor}"
    if term.step == 1 and dataset and term.factor in dataset.factor_units:
        return f"each extra {dataset.factor_units[term.factor]}"
    return f"each rise of {term.step:,.10g} in {factor}"


def _is_clear(term: Term, one: Coefficient) -> bool:
    return one.p < 0.05 and one.odds_ratio(term.step) is not None


def _effect(found: Finding, term: Term, one: Coefficient) -> str:
    change, odds = _change(found, term), f"the odds of {event(found.formula.outcome)}"
    if (ratio := one.odds_ratio(term.step)) is None:
        return f"For {found.label}, these data cannot measure how {change} changes {odds}."
    value, low, high = ratio_digits(ratio)
    if _is_clear(term, one):
        said = f"{change} multiplies {odds} by {value} (95% interval: {low} to {high})."
    else:
        said = f"the data cannot tell whether {change} raises or lowers {odds} (95% interval: ×{low} to ×{high})."
    rough = found.result.design.thin or found.result.method == "firth"
    return f"For {found.label}, {said}" + " The data are thin, so this is rough." * rough


def _percent(share: float) -> str:
    return "under 1%" if share < 0.005 else "over 99%" if share > 0.995 else f"{share:.0%}"


def _meaning(found: Finding, term: Term, one: Coefficient) -> str:
    """The same odds ratio as two risks, from the one that the fitted rows have."""
    if not _is_clear(term, one) or (ratio := one.odds_ratio(term.step)) is None:
        return "×1 would be no change."
    risk = float(found.result.design.y.mean())
    before, after = _percent(risk), _percent(risk * ratio.value / (1 - risk + risk * ratio.value))
    return f"A risk of {before} would {'barely move' if before == after else f'become {after}'}."


def _picked(count: int, *, clear: bool) -> str:
    if clear:
        return f"This is the clearest of {count} effects, so chance may have enlarged it."
    return f"None of the {count} effects that were fitted is clearer."


def _mixed(findings: Sequence[Finding]) -> str:
    """Direct and step-by-step replies share a fit, as do those at several temperatures or efforts."""
    mixed = [
        name in found.fit.design.factors
        for found in findings
        for name in _WAYS_OF_ASKING
        if found.fit
        and name in found.study.confounders
        and found.study.task
        and found.fit.design.rows[name].nunique() > 1
    ]
    if not mixed:
        return ""
    return (
        f"The replies were asked for in several ways, which the fit {'allows' if all(mixed) else 'may not allow'} for."
    )


def _effects(findings: Sequence[Finding]) -> list[_Effect]:
    fits = {i: found.fit for i, found in enumerate(findings) if found.fit}
    return [(i, one.term, one) for i, fit in fits.items() for one in fit.coefficients if one.term]


def takeaway(findings: Sequence[Finding]) -> Markup:
    """The clearest effect, and then the same one in every other model. The keys make it the curves' legend too."""
    if not (effects := _effects(findings)):
        return div("sl-finding", div("sl-headline", "These data give no fit, so they say nothing about the risk."))
    first, term, one = max(effects, key=lambda effect: abs(effect[2].coef) / effect[2].se)
    lead, alike = findings[first], {effect[0]: effect[1:] for effect in effects if effect[1].name == term.name}
    gloss = [
        _meaning(lead, term, one),
        _picked(len(effects), clear=_is_clear(term, one)) if len(effects) > 1 else "",
        f"It is an association{', with the other factors held equal' * (len(lead.result.design.factors) > 1)}, "
        "and no proof of a cause.",
        _mixed(findings),
    ]
    lines = [div("sl-headline", key(first), _effect(lead, term, one)), quiet(" ".join(filter(None, gloss)))]
    for i, found in enumerate(findings):
        lacks = f"For {found.label}, " + ("the fit has no such term." if found.fit else "there is no fit.")
        if i != first:
            lines.append(div("sl-small", key(i), _effect(found, *alike[i]) if i in alike else lacks))
    return div("sl-finding", *lines)
