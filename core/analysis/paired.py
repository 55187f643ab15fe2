"""Two series on the same questions, compared question by question."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from math import sqrt
from typing import Any

PAIRING_COLUMNS = ("id", "task", "key", "outcome")
_Z = 1.959964
Row = Mapping[str, Any]


@dataclass(frozen=True)
class Comparison:
    both_right: int
    both_wrong: int
    fixed: list[tuple[str, str]]  # ids of the two trials: wrong in the first, right in the second
    broken: list[tuple[str, str]]
    left_out: int  # shared questions that one side did not clearly answer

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
            **asdict(self),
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
        if not self.pairs:
            return "They have no clearly answered question in common."
        left_out = f" {self.left_out:,} more lack a clear answer on one side." if self.left_out else ""
        return (
            f"On {self.pairs:,} shared questions, the second fixes {len(self.fixed):,} "
            f"and breaks {len(self.broken):,}. The error rate moves by {self.movement}.{left_out}"
        )


def compare(first: Iterable[Row], second: Iterable[Row]) -> Comparison:
    """Each question counts once, by its earliest reply: repeats are not independent."""
    before, after = ({row["key"]: row for row in reversed(list(rows))} for rows in (first, second))
    pairs = [(row, after[key]) for key, row in reversed(before.items()) if key in after]

    def having(*outcomes: str) -> list[tuple[str, str]]:
        return [(a["id"], b["id"]) for a, b in pairs if (a["outcome"], b["outcome"]) == outcomes]

    right, wrong = len(having("correct", "correct")), len(having("wrong", "wrong"))
    fixed, broken = having("wrong", "correct"), having("correct", "wrong")
    return Comparison(right, wrong, fixed, broken, len(pairs) - right - wrong - len(fixed) - len(broken))
