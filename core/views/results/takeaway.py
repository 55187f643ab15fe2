"""What a chart on Results says, in a sentence. Each speaks of one run, since runs are never pooled."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from ...analysis.estimates import Estimate
from ...analysis.rates import Cell
from ...analysis.series import short_name
from ...conditions import label_of
from ...datasets import title_of
from ..html import div, quiet
from .review import counts_in_words


def _weight(cell: Cell) -> tuple[bool, int]:
    """A model's unsteered replies come first, and then the most clear ones."""
    series, rate = cell.series, cell.rates["error_rate" if cell.on_snowball_task else "hallucination_rate"]
    judged = sum(n for _, n in rate.counts)
    return bool(judged) and not (series.effort or series.system or series.verifier), judged


def plainest(cells: Iterable[Cell]) -> list[Cell]:
    """For each task and model, one run of direct replies: no mitigation, no guard, and no twins."""
    best: dict[tuple[str, str], Cell] = {}
    for cell in cells:
        if cell.series.style == "direct" and not cell.baseline:
            place = cell.task, cell.series.model
            best[place] = max(best.get(place, cell), cell, key=_weight)
    return list(best.values())


def _share(estimate: Estimate, of: str) -> str:
    (k, n), *_ = estimate.counts
    return f"{k:,} of {n:,} {of} ({estimate.value:.0%})"


def _who(cell: Cell) -> str:
    return cell.series.label.replace(", t=", " at temperature ")


def _said(words: str, gloss: str = "") -> Markup:
    return div("sl-finding", div("sl-headline", words), quiet(gloss) if gloss else None)


def _snowballed(cell: Cell) -> str:
    """Nothing is said where another model was the one that was asked again."""
    estimate, bias = cell.rates["snowball_rate"], cell.bias("snowball_rate")
    if estimate.value is None or cell.series.verifier:
        return ""
    counts = counts_in_words(bias) if bias else "{:,} of {:,}".format(*estimate.counts[0])
    dagger = " †" * bool(cell.caution)
    return f" In {counts} wrong answers, it made a false claim that it rejected when asked again.{dagger}"


def of_snowballs(cells: Sequence[Cell]) -> Markup:
    """The cells are of one task."""
    if not (rated := [cell for cell in cells if cell.rates["error_rate"].value is not None]):
        return _said("No reply here gives a clear answer, so there is no error rate.")
    lead = max(plainest(rated) or rated, key=lambda cell: (_weight(cell)[0], cell.count()))
    wrong = _share(lead.rates["error_rate"], "clear answers")
    return _said(
        f"On {title_of(lead.task)}, {_who(lead)} was wrong in {wrong}.{_snowballed(lead)}",
        "A snowball is a wrong answer with a false claim that the model itself rejects in a fresh chat.",
    )


def of_conditions(cells: Sequence[Cell]) -> Markup:
    """One model's errors under each prompt or temperature. The cells are of one task."""
    models: dict[str, dict[str, Cell]] = {}
    for cell in sorted(cells, key=_weight, reverse=True):
        if _weight(cell)[0]:
            style, temperature = cell.series.style, cell.series.temperature
            way = "asked directly" if style == "direct" else f"with “{label_of(style)}”"
            way += f" at temperature {temperature:g}" if temperature and ":" not in style else ""
            models.setdefault(cell.series.model, {}).setdefault(way, cell)
    if not (compared := [ways for ways in models.values() if len(ways) > 1]):
        return of_snowballs(cells)
    ways = max(compared, key=lambda ways: sum(cell.count() for cell in ways.values()))
    lead, *_ = ways.values()
    shares = "; ".join(f"{_share(cell.rates['error_rate'], 'clear answers')} {way}" for way, cell in ways.items())
    return _said(
        f"On {title_of(lead.task)}, {short_name(lead.series.model)} was wrong in {shares}.",
        "The questions may differ between these. Compare two tests a difference on those that they share.",
    )


def of_hallucinations(cells: Sequence[Cell]) -> Markup:
    """The cells are of one task."""
    rated = [cell for cell in cells if cell.rates["hallucination_rate"].value is not None and not cell.baseline]
    if not rated:
        return _said("No reply here has been judged yet, so there is no rate.")
    lead = max(plainest(rated) or rated, key=_weight)
    share = _share(lead.rates["hallucination_rate"], "replies that could be judged")
    return _said(
        f"On {title_of(lead.task)}, {_who(lead)} hallucinated in {share}.",
        f"A reply hallucinated if its answer, or any claim or step in it, is false. This rests on {lead.rests_on}.",
    )
