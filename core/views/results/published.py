"""Published replies to one task, as a table of error rates by model and year."""

from collections.abc import Callable, Sequence

from markupsafe import Markup

from ...engine.published import ErrorRate
from ...store.filters import Filter
from ..html import div, quiet, table, tag
from .rates import beside_rates
from .review import bounds_in_words

KEY = (
    "The error rate is the share of clear answers that are wrong, and Left out counts the other replies. Questions and "
    "prompts differ between sources, so compare models within one source and difficulty. A year is that of the model's "
    "release. The 95% interval says how far chance could move a rate, in percent. It is too narrow where a question "
    "was asked more than once."
)


def _questions(row: ErrorRate) -> str:
    return ", ".join(filter(None, (row.source.label, row.difficulty)))


def comparable(rows: Sequence[ErrorRate]) -> list[ErrorRate]:
    """The newest models of the first source and difficulty, the best first. A rate must rest on most replies."""
    rated = [row for row in rows if 2 * sum(n for _, n in row.estimate.counts) > row.cell.count()]
    alike = (row for row in rated if (row.model.year, _questions(row)) == (rated[0].model.year, _questions(rated[0])))
    return sorted(alike, key=lambda row: row.estimate.value or 0)


def takeaway(rows: Sequence[ErrorRate]) -> str:
    if not (compared := comparable(rows)):
        return "Too few replies give a clear answer to compare the models."
    best, *rest = compared
    year, questions = best.model.year, _questions(best)
    shares = " to ".join(f"{row.estimate.value:.0%} for {row.model.label}" for row in (best, *rest[-1:]))
    verb = "runs from" if rest else "is"
    return f"{questions}: among models of {year} that answer most questions, the error rate {verb} {shares}."


def _row(row: ErrorRate, link: Callable[[Filter], str]) -> list[object]:
    estimate, cell = row.estimate, row.cell
    wrong, reach = sum(k for k, _ in estimate.counts), bounds_in_words(estimate)
    rate = "–" if estimate.value is None else tag("b", "", f"{estimate.value:.1%}")
    return [
        row.model.label,
        row.model.year,
        _questions(row),
        div("", rate, quiet(f"after review: {reach}") if reach else None),
        estimate.interval or "–",
        estimate.fraction,
        beside_rates(cell) if cell.has_answers else f"{cell.undecided:,} undecided" if cell.undecided else "none",
        # A new tab, since a plain link in this one would end the visit and forget its keys.
        tag("a", "", f"See {wrong:,}", href=link(row.failures), target="_blank") if wrong else "none",
    ]


def rates_by_model(rows: Sequence[ErrorRate], link: Callable[[Filter], str]) -> Markup:
    header: list[object] = ["Model", "Year", "Source", "Error rate", "95% interval", "Wrong", "Left out", "Failures"]
    notes = dict.fromkeys(f"{row.source.label}, by {row.source.credit}. {row.source.asked}" for row in rows)
    return div("", table(header, [_row(row, link) for row in rows]), *map(quiet, notes))
