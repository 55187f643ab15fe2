"""A run's settings, and the trials that they call for."""

import shlex
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..conditions import PAPER_STYLES, checked_style, condition_of, value_of
from ..datasets import brought_task, installed_dataset
from ..errors import SnowlabError
from ..files.entries import Choices
from ..files.fetch import released_questions
from ..grading.examples import generate
from ..records import Example, QuestionTable, Run, Style, Trial
from ..steering import DEFAULT, checked_effort, checked_system, effort_for, fingerprint
from .own_questions import digest_of, examples_of
from .trial import new_trial

MAX_TRIALS = 200_000
PAPER_TEMPERATURES = (0.0, 0.6, 0.9)
SWEEP = "sweep"  # the key under which a difficulty sweep's run holds its settings, which are no plan


class DatasetFile(BaseModel):
    """The file from which a run's own questions came. The store holds its rows."""

    name: str
    digest: str
    columns: dict[str, str] = {}  # those that the user chose, by role


class Plan(BaseModel):
    """All that decides which replies a run holds. Concurrency, caps and prices do not, and may change on resume."""

    model_config = ConfigDict(frozen=True)

    tasks: dict[str, Annotated[int, Field(ge=1)]] = Field(min_length=1)  # questions of each
    models: tuple[str, ...] = Field(min_length=1)
    styles: tuple[Style, ...] = Field(("direct",), min_length=1)
    temperatures: tuple[Annotated[float, Field(ge=0, le=2)], ...] = Field((0.0,), min_length=1)
    efforts: tuple[str, ...] = Field((DEFAULT,), min_length=1)
    systems: tuple[str, ...] = Field(("",), min_length=1)  # "" is no system prompt
    repeats: int = Field(1, ge=1)
    questions: Literal["paper", "balanced", "released"] = "paper"
    opposite: str = "1/2"  # in the balanced set, the share with the opposite label
    seed: int = 0
    dials: dict[str, str] = {}  # the generator's settings
    verifier: str | None = None
    extractor: str | None = None  # the second reader, which settles doubts before claims are asked again
    reply_tokens: int | None = Field(None, ge=1)
    probabilities: bool = False  # keep each token's, and measure the pull of false claims, for plain and forced replies
    dataset: DatasetFile | None = None

    @property
    def size(self) -> int:
        conditions = (
            len(self.models) * len(self.styles) * len(self.temperatures) * len(self.efforts) * len(self.systems)
        )
        return sum(self.tasks.values()) * conditions * self.repeats

    def differences(self, stored: "Plan") -> list[str]:
        def shown(value: Any) -> Any:
            return ", ".join(sorted(str(one) or '""' for one in value)) if isinstance(value, tuple) else value

        return [
            f"{name} was {shown(before)} and is now {shown(now)}"
            for (name, now), (_, before) in zip(self, stored, strict=True)
            if shown(now) != shown(before) and name != "dataset"
        ]

    def command(self, name: str) -> str:
        """The command that makes this run, or resumes it."""
        words = ["snowlab", "run", *(f"{task}:{n}" for task, n in self.tasks.items()), "--name", name]
        if self.dataset:
            words += ["--dataset", self.dataset.name]
            words += [word for role, column in self.dataset.columns.items() for word in (f"--{role}-column", column)]
        flags = {"models": "model", "styles": "prompt", "temperatures": "temperature", "dials": "set"}
        flags |= {"efforts": "effort", "systems": "system"}
        for setting, value in self.model_dump(exclude_defaults=True, exclude={"tasks", "dataset"}).items():
            values = [f"{k}={v}" for k, v in value.items()] if isinstance(value, dict) else value
            for one in values if isinstance(values, list | tuple) else [values]:
                flag = f"--{flags.get(setting, setting).replace('_', '-')}"
                if setting == "styles":
                    words += [flag, one.replace("_", "-")] if set(values) <= {*PAPER_STYLES} else ["--condition", one]
                else:
                    words += [flag] if one is True else [flag, str(one)]
        return shlex.join(words)

    @property
    def intervenes(self) -> bool:
        return not set(self.styles) <= set(PAPER_STYLES)

    @property
    def all_models(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [*self.models, self.verifier, self.extractor])))

    def examples(self, task: str, table: QuestionTable | None = None) -> list[Example]:
        n = self.tasks[task]
        if table and task == brought_task():
            return list(examples_of(table.model_copy(update={"rows": table.rows[:n]})))
        if self.questions == "released":
            found = released_questions(task)
            if n > len(found):
                raise SnowlabError(f"There are {len(found)} released {task} questions. Ask for at most that many.")
            return found[:n]
        own = {setting.name for setting in installed_dataset(task).settings}
        chosen = {name: value for name, value in self.dials.items() if name in own}
        share = Fraction(self.opposite) if self.questions == "balanced" else 0
        return generate(task, n, seed=self.seed, opposite=share, settings=chosen)

    def trials(self, run: str, examples: dict[str, list[Example]]) -> Iterator[Trial]:
        """Model by model, so that batches stay full; then question by question, so that a part is a sample."""
        for model, i in product(self.models, range(max(self.tasks.values()))):
            for task, style, temperature, effort, system, repeat in product(
                self.tasks, self.styles, self.temperatures, self.efforts, self.systems, range(self.repeats)
            ):
                if i < self.tasks[task]:
                    slot = f"{task}/{i}/{model}/{style}/{temperature:g}/{repeat}"
                    slot += f"/effort={effort}" * (effort != DEFAULT) + f"/system={fingerprint(system)}" * bool(system)
                    verifier = None if self.verifier == model else self.verifier
                    place = {"run": run, "slot": slot, "repeat": repeat, "verifier": verifier}
                    yield new_trial(examples[task][i], model, style, temperature, effort=effort, system=system, **place)


def plan_of(run: Run) -> Plan | None:
    """The plan by which a run can be resumed. Imports, recordings, difficulty sweeps, grids and curves have none."""
    planned = run.origin == "live" and run.settings and run.pooled and SWEEP not in run.settings
    return Plan.model_validate(run.settings) if planned else None


def question_number(trial: Trial) -> int:
    """The place of a run's trial among its task's questions."""
    return int((trial.slot or "").split("/")[1])


def with_table(
    settings: dict[str, Any], name: str, table: QuestionTable, choices: Choices, first: int | None = None
) -> dict[str, Any]:
    """A plan's settings with a table's questions added: all of them, or the first so many."""
    chosen = {"question": choices.question_column, "gold": choices.gold_column, "source": choices.source_column}
    columns = {role: column for role, column in chosen.items() if column}
    return settings | {
        "tasks": settings.get("tasks", {}) | {brought_task(): min(first or len(table.rows), len(table.rows))},
        "dataset": DatasetFile(name=name, digest=digest_of(table), columns=columns),
    }


def make_plan(**settings: Any) -> Plan:
    """A checked plan, or an error that names the setting at fault."""
    if "styles" in settings:
        asked = map(checked_style, settings["styles"])
        settings["styles"] = [one for style in asked for one in (*condition_of(style).beside(value_of(style)), style)]
    settings["efforts"] = [checked_effort(one) or DEFAULT for one in settings.get("efforts") or [None]]
    settings["systems"] = [checked_system(one) or "" for one in settings.get("systems") or [None]]
    for name in "models", "styles", "temperatures", "efforts", "systems":
        if name in settings:
            settings[name] = tuple(dict.fromkeys(settings[name]))
    try:
        settings["opposite"] = str(Fraction(settings.get("opposite", "1/2")))
        plan = Plan(**settings)
    except ValidationError as error:
        first = error.errors()[0]
        raise SnowlabError(f"Check the setting {first['loc'][0]}: {first['msg'].lower()}.") from None
    except (ValueError, ZeroDivisionError):
        raise SnowlabError("Give the share of opposite labels as a fraction, such as 1/3 or 0.5.") from None
    known = [setting.name for task in plan.tasks for setting in installed_dataset(task).settings]
    if strays := [name for name in plan.dials if name not in known]:
        raise SnowlabError(f"These tasks have no setting {strays[0]!r}. They have {', '.join(known)}.")
    if plan.dials and plan.questions == "released":
        raise SnowlabError("The released questions are fixed. Leave out the generator's settings.")
    for model in plan.models:
        if len({effort_for(model, checked_effort(effort)) for effort in plan.efforts}) < len(plan.efforts):
            raise SnowlabError(f"{model} thinks or does not, and has no levels. Compare the efforts none and on.")
    if plan.size > MAX_TRIALS:
        raise SnowlabError(f"That is {plan.size:,} trials, and a run holds at most {MAX_TRIALS:,}. Split it.")
    return plan
