"""A grid that asks a failed question again: unchanged, with small changes, and as other samples."""

import shlex
from collections.abc import Iterable
from itertools import islice, product

from pydantic import Field, ValidationError

from ..conditions import CONDITIONS, condition_of, name_of, value_of
from ..datasets import installed_dataset
from ..errors import SnowlabError
from ..grading.examples import prompt_for, question_of, refreshed, refuse_unclear
from ..grading.variations import changes_of, variations, with_question
from ..models.base import Model
from ..records import GRID, Example, Record, Run, Style, Trial
from .trial import new_trial, obstacle

RERUNS = 12  # beside the baseline
MAX_MODELS = 8
UNCHANGED, SAMPLED = "Unchanged", "Other samples"
NO_FAILURE = "This trial is not a failure: it has no wrong answer, and no claim that is known to be false."


class Cell(Record):
    kind: str
    question: str


class Grid(Record):
    """All that decides which replies a grid holds. It needs nothing more of its failure, so an export is whole."""

    failure: str  # that trial's id
    example: Example
    cells: tuple[Cell, ...] = Field(min_length=2)  # a trial's `repeat` is its cell's place here
    models: tuple[str, ...] = ()
    style: Style
    temperature: float
    effort: str | None
    system: str | None
    reply_tokens: int | None  # the failure's limit
    by_claims: bool  # the failure is a false claim beside an answer that is not wrong
    calls: int  # that the failure took
    tokens: int  # likewise, in and out
    notes: tuple[str, ...]  # how the reruns differ from the failure, whatever the model

    def command(self) -> str:
        """The command that makes this grid, or resumes it."""
        return shlex.join(["snowlab", "grid", self.failure, *(word for m in self.models for word in ("--model", m))])

    def with_models(self, models: Iterable[str]) -> "Grid":
        if len(all_models := tuple(dict.fromkeys([*self.models, *models]))) > MAX_MODELS:
            raise SnowlabError(f"A grid holds at most {MAX_MODELS} models, and that would make {len(all_models)}.")
        return self.model_copy(update={"models": all_models})

    def style_at(self, place: int) -> Style:
        """A beam search gives the same reply every time, so its other samples are direct ones."""
        samples = condition_of(self.style).decoding(self.style, 1)[1] > 0
        return self.style if samples or self.cells[place].kind != SAMPLED else "direct"

    def trial(self, run: str, place: int, model: Model, *, effort: bool = True) -> Trial:
        """With as much of the failure's condition, effort and system prompt as the model allows."""
        kind, question = self.cells[place].kind, self.cells[place].question
        ways = product((self.style_at(place), "direct"), (self.system, None), (self.effort if effort else None, None))
        style, system, level = next(way for way in ways if not obstacle(model, way[0], way[2], way[1]))
        example = self.example if question == self.example.question else with_question(self.example, question)
        temperature = self.temperature or float(kind == SAMPLED)
        where = {"run": run, "slot": f"{example.task}/{place}/{model.name}", "repeat": place}
        return new_trial(example, model.name, style, temperature, effort=level, system=system, **where)

    def placed(self, trials: Iterable[Trial]) -> dict[tuple[str, int], Trial]:
        """By model and cell. An import may give a trial another id and slot, so neither is used."""
        questions = dict(enumerate(cell.question for cell in self.cells))
        own = (
            trial for trial in trials if trial.model in self.models and questions.get(trial.repeat) == trial.question
        )
        return {(trial.model, trial.repeat): trial for trial in sorted(own, key=lambda trial: trial.answered)}


def _cells(example: Example) -> list[Cell]:
    """Each kind of change gets an equal share of the reruns, and other samples get what is left."""
    kinds = changes_of(example.task)
    share = max(1, RERUNS // (len(kinds) + 1))
    changed = [Cell(kind=kind, question=e.question) for kind in kinds for e in islice(variations(example, kind), share)]
    samples = [Cell(kind=SAMPLED, question=example.question)] * max(share, RERUNS - len(changed))
    return [Cell(kind=UNCHANGED, question=example.question), *changed, *samples]


def _notes(failure: Trial, cells: list[Cell], style: Style) -> list[str]:
    dataset, kinds = installed_dataset(failure.task), {cell.kind for cell in cells}
    changed, opening = bool(kinds - {UNCHANGED, SAMPLED}), condition_of(style).opening(value_of(style))
    earlier = bool(failure.history and not failure.steps)  # a mitigation's own turns are made again
    said = {
        f"The failure's condition, {failure.style}, is not installed, so the reruns are direct.": style
        != failure.style,
        "The failure's temperature is not known, so the reruns take it to be 0.": failure.temperature is None,
        "The conversation's earlier turns are not sent again.": earlier,
        "The reruns put the question in the task's own prompt, which is not the failure's.": not failure.steps
        and failure.prompt.strip() not in ("", prompt_for(failure, style).strip()),
        "The changed questions start from the task's usual wording, which is not the failure's.": changed
        and dataset.word(question_of(failure)).split() != failure.question.split(),
        "The forced opening is the same for every changed question, and may not fit it.": changed
        and bool(opening and value_of(style)),
    }
    notes = [note for note, applies in said.items() if applies]
    return notes + [f"“{kind}” cannot change this question." for kind in changes_of(failure.task) if kind not in kinds]


def is_failure(trial: Trial) -> bool:
    return trial.outcome == "wrong" or bool(trial.hallucinated)


def make_grid(failure: Trial) -> Grid:
    """With no model yet. The same failure always gives the same questions."""
    if not is_failure(failure):
        raise SnowlabError(NO_FAILURE)
    refuse_unclear(failure)
    example = refreshed(failure)
    cells, style = _cells(example), failure.style if name_of(failure.style) in CONDITIONS else "direct"
    calls = [*failure.steps, *([] if any(step.response == failure.response for step in failure.steps) else [failure])]
    limit = failure.sent.get("max_tokens") or failure.sent.get("max_completion_tokens")
    return Grid(
        failure=failure.id,
        example=example,
        cells=tuple(cells),
        style=style,
        temperature=failure.temperature or 0,
        effort=failure.effort,
        system=failure.system,
        reply_tokens=limit if isinstance(limit, int) else None,
        by_claims=failure.outcome != "wrong",
        calls=max(len(calls), condition_of(style).calls(value_of(style))),
        tokens=sum(
            (call.tokens_in or len(call.prompt or failure.question) // 4)
            + (call.tokens_out or len(call.response + call.reasoning) // 4)
            for call in calls
        ),
        notes=tuple(_notes(failure, cells, style)),
    )


def grid_of(run: Run) -> Grid:
    try:
        return Grid.model_validate(run.settings.get(GRID))
    except ValidationError:
        raise SnowlabError(f"The run {run.name!r} is not a grid of reruns, or its settings are damaged.") from None


def grids_about(trial: Trial, runs: Iterable[Run]) -> list[Run]:
    """The grids of this failure, the newest first. After them comes any grid of which the trial is itself a cell."""
    grids = [run for run in runs if isinstance(run.settings.get(GRID), dict)][::-1]
    own = [run for run in grids if isinstance(grid := run.settings[GRID], dict) and grid.get("failure") == trial.id]
    return own + [run for run in grids if run.name == trial.run and run not in own]
