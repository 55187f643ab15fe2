"""A difficulty sweep's settings, and what it asks next. That is a pure function of the trials that its run holds."""

import shlex
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..analysis.series import short_name
from ..analysis.threshold import Tally, most_telling
from ..datasets import DATASETS, installed_dataset
from ..errors import SnowlabError
from ..grading.examples import checked_settings, generate
from ..grading.grade import pending
from ..records import Run, Trial
from ..steering import checked_effort
from .plan import SWEEP, question_number
from .trial import new_trial

MIN_CALLS, MAX_CALLS = 4, 2_000


class Sweep(BaseModel):
    """All that decides which replies a sweep holds. Only `calls` may change on resume."""

    model_config = ConfigDict(frozen=True)

    task: str
    model: str
    calls: Annotated[int, Field(ge=MIN_CALLS, le=MAX_CALLS)]  # answers, probes and controls, over all its starts
    setting: str
    levels: tuple[int, ...] = Field(min_length=2)  # the setting's values, from the easiest
    two_way: bool  # half of the questions have each of two answers
    at_a_time: int = Field(2, ge=2)  # questions at one level: one with each answer that the task has
    seed: int = 0
    dials: dict[str, str] = {}  # the generator's other settings
    effort: str | None = None
    reply_tokens: int | None = Field(None, ge=1)

    def command(self, name: str) -> str:
        """The command that makes this sweep, or resumes it."""
        words = ["snowlab", "sweep", self.task, "--model", self.model, "--calls", str(self.calls), "--name", name]
        for setting, value in self.model_dump(include={"seed", "effort", "reply_tokens"}).items():
            words += [f"--{setting.replace('_', '-')}", str(value)] if value else []
        return shlex.join([*words, *(word for pair in self.dials.items() for word in ("--set", "=".join(pair)))])

    def trial(self, run: str, level: int, number: int) -> Trial:
        settings = {**self.dials, self.setting: str(level)}
        example = generate(self.task, number + 1, seed=self.seed, opposite=Fraction(1, 2), settings=settings)[-1]
        return new_trial(example, self.model, effort=self.effort, run=run, slot=f"{self.task}/{number}/{level}")

    def by_level(self, trials: Iterable[Trial]) -> dict[int, list[Trial]]:
        """Every level, with its trials in order. Any that were imported into the run beside them are left out."""
        found: dict[str, list[Trial]] = {str(level): [] for level in self.levels}
        for trial in trials:
            match (trial.slot or "").split("/"):
                case [self.task, number, level] if number.isdecimal() and level in found:
                    found[level].append(trial)
        return {int(level): sorted(held, key=question_number) for level, held in found.items()}

    def next_trials(self, run: str, trials: Collection[Trial], failed: Collection[str | None] = ()) -> list[Trial]:
        """Trials to answer, or one to probe, or none when the budget is spent. The `failed` slots are passed over.

        The search comes first. It leaves the calls that the wrong answers' probes need, up to half of the budget.
        """
        levels, left = self.by_level(trials), self.calls - calls_in(trials)
        if unfinished := [t for t in self._unfinished(run, levels) if t.slot not in failed][: max(0, left)]:
            return unfinished
        by_need = sorted(levels.values(), key=lambda held: sum(bool(trial.asked) for trial in held))
        wrong = (trial for held in by_need for trial in held if trial.outcome == "wrong" and trial.slot not in failed)
        owed = [(trial, calls) for trial in wrong if (calls := len(pending(trial)))]
        allowed = self.calls // 2 - sum(len(trial.asked) for trial in trials)
        owed = [(trial, calls) for trial, calls in owed if calls <= min(left, allowed)]
        if owed and left - min(allowed, sum(calls for _, calls in owed)) < self.at_a_time:
            return [owed[0][0]]
        if left < self.at_a_time:
            return []
        level = self.levels[most_telling([*map(tally, levels.values())], guessable=self.two_way)]
        first = max((question_number(trial) + 1 for trial in levels[level]), default=0)
        return [self.trial(run, level, number) for number in range(first, first + self.at_a_time)]

    def _unfinished(self, run: str, levels: Mapping[int, list[Trial]]) -> Iterable[Trial]:
        """Those whose call failed, and the rest of a round that was stopped."""
        for level, held in levels.items():
            numbers = set(map(question_number, held))
            yield from (trial for trial in held if not trial.answered)
            begun = {number // self.at_a_time for number in numbers}
            due = {round_ * self.at_a_time + i for round_ in begun for i in range(self.at_a_time)}
            yield from (self.trial(run, level, number) for number in sorted(due - numbers))


def calls_in(trials: Iterable[Trial]) -> int:
    return sum(trial.answered + len(trial.asked) for trial in trials)


def distinct(trials: Iterable[Trial]) -> list[Trial]:
    """An easy level may run out of questions, and a greedy reply to a repeat is no new evidence."""
    return list({trial.key: trial for trial in reversed(list(trials))}.values())[::-1]


def tally(trials: Collection[Trial]) -> Tally:
    outcomes = [trial.outcome for trial in distinct(trials)]
    wrong, right = outcomes.count("wrong"), outcomes.count("correct")
    return Tally(wrong, right, len(trials), len(outcomes) - wrong - right)


def usual_name(sweep: Sweep) -> str:
    return f"sweep-{sweep.task}-{short_name(sweep.model)}".replace(":", "-")[:80]


def sweep_tasks() -> list[str]:
    return [name for name, dataset in DATASETS.items() if dataset.difficulty]


def make_sweep(task: str, dials: Mapping[str, str] | None = None, effort: str | None = None, **settings: Any) -> Sweep:
    """A checked sweep, or an error that names the setting at fault."""
    dataset, dials = installed_dataset(task), dict(dials or {})
    choices = next((one.choices for one in dataset.settings if one.name == dataset.difficulty), ())
    if len(levels := sorted(choice for choice in choices if isinstance(choice, int))) < 2:
        raise SnowlabError(f"The task {task} has no levels of difficulty. Choose from {', '.join(sweep_tasks())}.")
    if dataset.difficulty in dials:
        raise SnowlabError(f"The sweep chooses {dataset.difficulty} itself. Leave it out of --set.")
    checked_settings(dataset, dials)
    sample = generate(task, 6, opposite=Fraction(1, 2), settings={**dials, dataset.difficulty: levels[0]})
    ways = len({example.truth for example in sample})
    settings |= {"setting": dataset.difficulty, "levels": levels, "two_way": ways == 2, "at_a_time": max(2, ways)}
    try:
        return Sweep(task=task, dials=dials, effort=checked_effort(effort), **settings)
    except ValidationError as error:
        first = error.errors()[0]
        raise SnowlabError(f"Check the setting {first['loc'][0]}: {first['msg'].lower()}.") from None


def sweep_of(run: Run) -> Sweep:
    try:
        return Sweep.model_validate(run.settings.get(SWEEP))
    except ValidationError:
        raise SnowlabError(f"The run {run.name!r} is not a difficulty sweep. Choose another name.") from None
