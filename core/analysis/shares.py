"""A rate, with its interval and its bounds, from one rule that says how each trial counts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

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
