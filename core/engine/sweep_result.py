"""What a difficulty sweep found: the rates at each level, and where the model breaks."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from ..analysis.estimates import Estimate
from ..analysis.rates import Cell
from ..analysis.series import Series
from ..analysis.threshold import Threshold, threshold
from ..grading.grade import pending
from ..records import Answer, Trial
from ..store.schema import row_of
from .sweep import Sweep, calls_in, distinct, tally

_ENOUGH_ALIKE = 10  # answers at the easiest level, after which a model that never changes its answer is not reading


def _cell(trials: list[Trial]) -> Cell:
    return Cell(Series.of_trial(trials[0]), trials[0].task, [{**row_of(trial), "n": 1} for trial in trials])


@dataclass(frozen=True)
class Level:
    value: int
    trials: list[Trial]
    cell: Cell

    @property
    def errors(self) -> Estimate:
        return self.cell.rates["error_rate"]

    @property
    def snowballs(self) -> Estimate:
        """Over the wrong answers up to the first that lacks its probes.

        Later ones that need no probe would pull the rate down, as they would if none had been asked again.
        """
        probed = list(takewhile(lambda trial: not pending(trial), self.failures))
        if not probed or (len(probed) < len(self.failures) and not any(trial.asked for trial in probed)):
            return Estimate()
        return Estimate() if (cell := _cell(probed)).bias("snowball_rate") else cell.rates["snowball_rate"]

    @property
    def failures(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.outcome == "wrong"]

    @property
    def unclear(self) -> int:
        return sum(trial.outcome not in ("wrong", "correct") for trial in self.trials)


@dataclass(frozen=True)
class SweepResult:
    sweep: Sweep
    spent: int
    levels: list[Level]  # those that were asked
    copies: int  # imported beside their originals. They have no level, and are left out
    threshold: Threshold
    only_answer: Answer | None  # on a two-way task, the answer that it gave to every question

    @property
    def caution(self) -> str | None:
        """What a reader must know before believing the snowball rates."""
        return _cell([trial for level in self.levels for trial in level.trials]).caution if self.levels else None

    def level_at(self, place: int) -> int | None:
        """None is past the hardest level."""
        return self.sweep.levels[place] if place < len(self.sweep.levels) else None

    def as_json(self) -> dict[str, Any]:
        found = self.threshold
        return {
            **self.sweep.model_dump(include={"task", "model", "setting", "two_way"}),
            "budget": self.sweep.calls,
            "calls": self.spent,
            "finding": found.finding,
            "level": self.level_at(found.place) if found.finding in ("breaks", "easiest") else None,
            "low": self.level_at(found.low),
            "high": self.level_at(found.high),
            "levels": [
                {
                    "level": level.value,
                    "trials": len(level.trials),
                    "unclear": level.unclear,
                    "error_rate": level.errors.as_json(),
                    "snowball_rate": level.snowballs.as_json(),
                    "failures": [trial.id for trial in level.failures],
                }
                for level in self.levels
            ],
        }


def result_of(sweep: Sweep, trials: Collection[Trial]) -> SweepResult:
    held = sweep.by_level(trials)
    tallies = [*map(tally, held.values())]
    found = threshold(tallies, guessable=sweep.two_way)
    answers = {trial.answer for level in held.values() for trial in level if trial.answer}
    alike = sweep.two_way and len(answers) == 1 and min(tallies[0].wrong, tallies[0].right) >= _ENOUGH_ALIKE / 2
    levels = [Level(value, asked, _cell(asked)) for value, level in held.items() if (asked := distinct(level))]
    copies = len(trials) - sum(one.asked for one in tallies)
    found, only_answer = (Threshold(0, 0, 0, found.levels), answers.pop()) if alike else (found, None)
    return SweepResult(sweep, calls_in(trials), levels, copies, found, only_answer)
