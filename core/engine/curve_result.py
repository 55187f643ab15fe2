"""How a curve's continuations ended, and where that puts the point of no return."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from ..analysis.estimates import Estimate, rate
from ..analysis.no_return import Endings, Finding, decided
from ..records import Trial
from .curve import Curve, Cut
from .grid_result import state_of

State = Literal["wrong", "right", "unclear", "cut_off", "failed", "waiting"]


class Continuation(NamedTuple):
    state: State
    trial: Trial | None


def _state(trial: Trial | None, *, by_claims: bool) -> State:
    """A reply that did not reach its end has not ended wrong, whatever its forced opening says."""
    cut_off = trial and trial.answered and trial.finish in ("length", "unknown")
    return "cut_off" if cut_off else state_of(trial, by_claims)


@dataclass(frozen=True)
class Point:
    cut: Cut
    continuations: list[Continuation]

    @property
    def counts(self) -> Counter[State]:
        return Counter(one.state for one in self.continuations)

    @property
    def endings(self) -> Endings:
        wrong, right = self.counts["wrong"], self.counts["right"]
        return Endings(wrong, right, len(self.continuations) - wrong - right)

    @property
    def errors(self) -> Estimate:
        return rate(self.endings.wrong, self.endings.wrong + self.endings.right)


@dataclass(frozen=True)
class CurveResult:
    curve: Curve
    points: list[Point]
    finding: Finding | Literal["unfinished"]
    place: int | None  # of the point of no return, among the cuts

    def as_json(self) -> dict[str, Any]:
        return {
            "failure": self.curve.failure.id,
            "task": self.curve.failure.task,
            "written_by": self.curve.failure.model,
            **self.curve.model_dump(include={"model", "samples", "temperature", "sentences"}),
            "finding": self.finding,
            "cut": self.place,
            "cuts": [
                {
                    **point.cut.model_dump(),
                    **{state: point.counts[state] for state in get_args(State)},
                    "error_rate": point.errors.as_json(),
                    "trials": [one.trial.id for one in point.continuations if one.trial],
                }
                for point in self.points
            ],
        }


def result_of(curve: Curve, trials: Iterable[Trial]) -> CurveResult:
    by_claims, k = curve.failure.outcome != "wrong", curve.samples
    held = map(curve.placed(trials).get, curve.repeats)
    ended = [Continuation(_state(trial, by_claims=by_claims), trial) for trial in held]
    points = [Point(cut, ended[i * k : (i + 1) * k]) for i, cut in enumerate(curve.cuts)]
    if any(one.state == "waiting" for one in ended):
        return CurveResult(curve, points, "unfinished", None)
    return CurveResult(curve, points, *decided([point.endings for point in points]))
