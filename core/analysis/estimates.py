"""A number that never travels without its counts and its 95% interval."""

from dataclasses import dataclass
from functools import lru_cache
from math import hypot


@dataclass(frozen=True)
class Estimate:
    value: float | None = None  # None where there is nothing to divide by
    low: float | None = None
    high: float | None = None
    counts: tuple[tuple[int, int], ...] = ()  # each k of n that it rests on
    bounds: tuple[float, float] | None = None  # the least and the most that it could be, once doubts are settled

    @property
    def could_move(self) -> bool:
        return self.bounds is not None and self.bounds != (self.value, self.value)

    @property
    def fraction(self) -> str:
        return ", ".join(f"{k:,}/{n:,}" for k, n in self.counts)

    @property
    def interval(self) -> str:
        return "" if self.low is None or self.high is None else f"{100 * self.low:.0f} to {100 * self.high:.0f}"

    def __str__(self) -> str:
        return "n/a" if self.value is None else f"{self.value:.1%} ({self.fraction}; {self.interval})"

    def as_row(self) -> dict[str, object]:
        """Flat, for a table of a figure's data."""
        k, n = self.counts[0] if len(self.counts) == 1 else (None, None)
        least, most = self.bounds or (None, None)
        interval = {"value": self.value, "low": self.low, "high": self.high, "k": k, "n": n}
        return interval | {"least_after_review": least, "most_after_review": most}

    def as_json(self) -> dict[str, object]:
        counts = [{"k": k, "n": n} for k, n in self.counts]
        bounds = dict(zip(("least", "most"), self.bounds, strict=True)) if self.bounds else {}
        return {"value": self.value, "low": self.low, "high": self.high, "counts": counts, **bounds}


@lru_cache(maxsize=8192)
def _wilson(k: int, n: int) -> tuple[float, float, float]:
    from statsmodels.stats.proportion import proportion_confint

    low, high = proportion_confint(k, n, method="wilson")
    return k / n, min(k / n, max(0.0, float(low))), max(k / n, min(1.0, float(high)))


def rate(k: int, n: int) -> Estimate:
    """With Wilson's interval."""
    return Estimate(*_wilson(k, n), ((k, n),)) if n else Estimate(counts=((k, n),))


def difference(first: tuple[int, int], second: tuple[int, int]) -> Estimate:
    """One share less another, with Newcombe's interval from their two Wilson intervals."""
    if not (first[1] and second[1]):
        return Estimate(counts=(first, second))
    (a, a_low, a_high), (b, b_low, b_high) = _wilson(*first), _wilson(*second)
    return Estimate(a - b, a - b - hypot(a - a_low, b_high - b), a - b + hypot(a_high - a, b - b_low), (first, second))


def mean_of_two(first: tuple[int, int], second: tuple[int, int]) -> Estimate:
    """The mean of two shares is the first less the second's complement, rescaled."""
    gap = difference(first, (second[1] - second[0], second[1]))
    value, low, high = (None if end is None else (1 + end) / 2 for end in (gap.value, gap.low, gap.high))
    return Estimate(value, low, high, (first, second))
