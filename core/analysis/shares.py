"""A rate, with its interval and its bounds, from one rule that says how each trial counts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from .bounds import Bounds, bounds_of_mean, settlements
from .estimates import Estimate, rate
from .series import Counts

Event = Callable[[Counts], bool | None]  # whether it happened in such a trial. None leaves the trial out


def is_wrong(row: Counts) -> bool | None:
    return {"wrong": True, "correct": False}.get(row["outcome"])


def is_right(row: Counts) -> bool | None:
    return {"wrong": False, "correct": True}.get(row["outcome"])


def among_wrong(column: str) -> Event:
    return lambda row: row[column] if is_wrong(row) else None


class Bias(NamedTuple):
    """Of a rate among wrong answers, which keeps all that need no probe and drops those that lack a verdict."""

    events: int
    unknown: int  # they have a false claim, and no verdict on it
    bare: int  # they have no false claim
    wrong: int

    @property
    def reach(self) -> Bounds:
        """The least and the most that the rate could be, over all wrong answers."""
        return self.events / self.wrong, (self.events + self.unknown) / self.wrong


def bias_of(column: str, rows: Iterable[Counts]) -> Bias | None:
    wrong = [row for row in rows if is_wrong(row)]
    found = Bias(
        sum(row["n"] for row in wrong if row[column]),
        sum(row["n"] for row in wrong if row[column] is None),
        sum(row["n"] for row in wrong if not row["has_false_claim"]),
        sum(row["n"] for row in wrong),
    )
    return found if found.unknown and found.bare else None


def bounded(estimate: Estimate, bounds: Bounds | None) -> Estimate:
    """Where the bounds meet, they are the value itself, to the last digit."""
    if bounds and estimate.value is not None and bounds[0] == bounds[1]:
        bounds = estimate.value, estimate.value
    return replace(estimate, bounds=bounds)


def share(event: Event, rows: Sequence[Counts], ways: Iterable[Sequence[Counts]] | None = None) -> Estimate:
    """`ways` holds each row's settlements, where they are at hand."""
    found = [(row["n"], event(row)) for row in rows]
    choices = [
        (n, {now, *map(event, settled)})
        for (n, now), settled in zip(found, ways or map(settlements, rows), strict=True)
    ]
    estimate = rate(sum(n for n, now in found if now), sum(n for n, now in found if now is not None))
    return bounded(estimate, bounds_of_mean(choices))
