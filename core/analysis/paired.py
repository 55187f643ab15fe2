"""Two series on the same questions, compared question by question."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from itertools import product
from math import sqrt
from typing import Any

from .bounds import SETTLED_FROM, Bounds, bounds_of_mean, settlements
from .shares import Event, is_wrong

PAIRING_COLUMNS = ("id", "task", "key", *SETTLED_FROM)
_Z = 1.959964
Row = Mapping[str, Any]


@dataclass(frozen=True)
class Comparison:
    both_right: int
    both_wrong: int
    fixed: list[tuple[str, str]]  # ids of the two trials: wrong in the first, right in the second
    broken: list[tuple[str, str]]
    left_out: int  # shared questions that one side did not clearly answer
    needs_review: int = 0  # shared questions with a doubt on either side
    bounds: Bounds | None = None  # of the change, once those are settled
    failed: int = 0  # of those left out, the ones where a call failed

    @property
    def could_move(self) -> bool:
        return self.bounds is not None and self.bounds[0] != self.bounds[1]

    @property
    def pairs(self) -> int:
        return self.both_right + self.both_wrong + len(self.fixed) + len(self.broken)

    @property
    def p_value(self) -> float:
        """McNemar's exact test."""
        from statsmodels.stats.contingency_tables import mcnemar

        return float(mcnemar([[self.both_right, len(self.broken)], [len(self.fixed), self.both_wrong]]).pvalue)

    @property
    def change(self) -> tuple[float, float, float]:
        """The second's error rate less the first's, with Agresti and Min's 95% interval."""
        worse, better, n = len(self.broken) + 0.5, len(self.fixed) + 0.5, self.pairs + 2
        centre, reach = (worse - better) / n, _Z * sqrt(worse + better - (worse - better) ** 2 / n) / n
        return (len(self.broken) - len(self.fixed)) / self.pairs, max(-1.0, centre - reach), min(1.0, centre + reach)

    def as_json(self) -> dict[str, Any]:
        return {
            **{name: value for name, value in asdict(self).items() if name != "bounds"},
            **dict(zip(("least", "most"), self.bounds or (None, None), strict=True)),
            "pairs": self.pairs,
            "p": self.p_value,
            **dict(zip(("change", "low", "high"), self.change, strict=True)),
        }

    @property
    def significance(self) -> str:
        p = self.p_value
        return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"

    @property
    def movement(self) -> str:
        change, low, high = (100 * value for value in self.change)
        return f"{change:+.1f} points ({low:+.0f} to {high:+.0f}); McNemar's {self.significance}"

    def __str__(self) -> str:
        failed = f" Left out for a failed call: {self.failed:,}." if self.failed else ""
        if not self.pairs:
            return f"They have no clearly answered question in common.{failed}"
        unclear = self.left_out - self.failed
        left_out = (f" {unclear:,} more lack a clear answer on one side." if unclear else "") + failed
        if self.bounds and self.could_move:
            least, most = (100 * end for end in self.bounds)
            left_out += (
                f" Questions that need review: {self.needs_review:,}. "
                f"They could make the change {least:+.1f} to {most:+.1f} points."
            )
        return (
            f"On {self.pairs:,} shared questions, the second fixes {len(self.fixed):,} "
            f"and breaks {len(self.broken):,}. The error rate moves by {self.movement}.{left_out}"
        )


def _changes(before: Row, after: Row, event: Event) -> set[float | None]:
    """Each that the pair could show."""
    old, new = (
        {event(one) for one in [row, *(settlements(row) if row.get("doubted") else ())]} for row in (before, after)
    )
    ways = zip(old, old, strict=True) if before["id"] == after["id"] else product(old, new)
    return {None if a is None or b is None else b - a for a, b in ways}


def compare(first: Iterable[Row], second: Iterable[Row], *, event: Event = is_wrong) -> Comparison:
    """Each question counts once, by its earliest reply: repeats are not independent. `event` stands for the error."""
    before, after = ({row["key"]: row for row in reversed(list(rows))} for rows in (first, second))
    pairs = [(row, after[key]) for key, row in reversed(before.items()) if key in after]

    def having(*events: bool) -> list[tuple[str, str]]:
        return [(a["id"], b["id"]) for a, b in pairs if (event(a), event(b)) == events]

    right, wrong = len(having(False, False)), len(having(True, True))
    fixed, broken = having(True, False), having(False, True)
    left_out = len(pairs) - right - wrong - len(fixed) - len(broken)
    doubted = sum(bool(a.get("doubted") or b.get("doubted")) for a, b in pairs)
    bounds = bounds_of_mean([(1, _changes(a, b, event)) for a, b in pairs])
    failed = sum("failed" in (a["outcome"], b["outcome"]) for a, b in pairs)
    return Comparison(right, wrong, fixed, broken, left_out, doubted, bounds, failed)
