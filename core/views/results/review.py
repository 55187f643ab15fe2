"""The trials that need review, and how far they could move a figure."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from ...analysis.estimates import Estimate
from ...analysis.rates import Cell, cell_label
from ...analysis.series import labels
from ...analysis.shares import Bias
from ...engine.comparing import filter_of
from ...store.filters import Filter
from ..html import div, quiet, span, tag

Link = Callable[[Filter], str] | None  # the address that lists some trials. A file has none to give
_NAMES = {
    "error_rate": "wrong",
    "paper_error_rate": "wrong",
    "snowball_rate": "snowballed",
    "accuracy": "right",
    "clean_rate": "clean",
}


def bounds_in_words(estimate: Estimate, *, points: bool = False) -> str:
    """Empty where no doubt could move it."""
    if not (estimate.bounds and estimate.could_move):
        return ""
    least, most = estimate.bounds
    return f"{100 * least:+.0f} to {100 * most:+.0f} points" if points else f"{least:.1%} to {most:.1%}"


def reach_in_words(bias: Bias) -> str:
    return "{:.1%} to {:.1%}".format(*bias.reach)


def counts_in_words(bias: Bias) -> str:
    return f"{bias.events:,} to {bias.events + bias.unknown:,} of {bias.wrong:,}"


def bias_in_words(bias: Bias, estimate: Estimate) -> str:
    return (
        f"Of {bias.wrong:,} wrong answers, {bias.unknown:,} had no verdict on being asked again, so the rate is a "
        f"range. Without them it is {estimate}, which is biased low: the {bias.bare:,} with no false claim all stay in."
    )


def linked(words: str, cell: Cell, link: Link, **narrowed: Any) -> Markup:
    """It opens a new tab, since a plain link in this one would end the visit and forget its keys."""
    if link is None:
        return span("", words)
    return tag("a", "", words, href=link(replace(filter_of(cell), **narrowed)), target="_blank")


def review_summary(cells: Sequence[Cell], rates: Sequence[str], link: Link = None) -> Markup:
    """One line for a figure or a table, which unfolds to a line for each of its rows."""
    doubted = [cell for cell in cells if cell.needs_review]
    if not doubted:
        return Markup()
    names, lines, furthest = labels(cell.series for cell in cells), [], 0.0
    several_tasks = len({cell.task for cell in cells}) > 1
    for cell in doubted:
        moving = {name: cell.rates[name] for name in rates if cell.rates[name].could_move}
        for estimate in moving.values():
            if estimate.value is not None and estimate.bounds:
                furthest = max(furthest, *(abs(end - estimate.value) for end in estimate.bounds))
        reach = ", and ".join(f"{bounds_in_words(estimate)} {_NAMES[name]}" for name, estimate in moving.items())
        count = linked(f"{cell.needs_review:,} of {cell.count():,}", cell, link, needs_review=(True,))
        whose = f"{cell_label(cell, names)}{f', {cell.task}' * several_tasks}: "
        lines.append(quiet(whose, count, f". After review: {reach}." if reach else ". Review would not move it."))
    total = sum(cell.needs_review for cell in doubted)
    words = f"{total:,} trial needs review" if total == 1 else f"{total:,} trials need review"
    moves = f", which could move a rate by up to {100 * furthest:.1f} points" if furthest else ""
    return tag("details", "sl-review", tag("summary", "", f"{words}{moves}."), div("", *lines))
