"""What a grid found, for each model. It is worked out from the trials, so a label or a correction changes it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from ..analysis.robustness import Reruns, mattered, pooled
from ..records import Trial
from .grid import UNCHANGED, Grid

State = Literal["right", "wrong", "unclear", "failed", "waiting"]


def state_of(trial: Trial | None, by_claims: bool) -> State:
    if trial is None or not trial.answered:
        return "failed" if trial and trial.error else "waiting"
    if by_claims:
        return "unclear" if trial.hallucinated is None else "wrong" if trial.hallucinated else "right"
    if trial.outcome not in ("wrong", "correct") or trial.doubted in ("answer", "both"):
        return "unclear"
    return "wrong" if trial.outcome == "wrong" else "right"


class Graded(NamedTuple):
    place: int
    kind: str
    state: State
    trial: Trial | None


@dataclass(frozen=True)
class Column:
    model: str
    cells: list[Graded]

    def of_kind(self, kind: str) -> list[Graded]:
        return [cell for cell in self.cells if cell.kind == kind]

    @cached_property
    def kinds(self) -> dict[str, Reruns]:
        """The baseline is left out: the question was chosen because it failed, and a greedy model only repeats that."""

        def counted(kind: str) -> Reruns:
            states = [cell.state for cell in self.of_kind(kind)]
            wrong, right = states.count("wrong"), states.count("right")
            return Reruns(wrong, right, len(states) - wrong - right)

        return {cell.kind: counted(cell.kind) for cell in self.cells if cell.kind != UNCHANGED}

    @property
    def reruns(self) -> Reruns:
        return pooled(self.kinds.values())

    @property
    def mattered(self) -> str | None:
        """A test is needed only where the replies differ."""
        return mattered(self.kinds) if self.reruns.wrong and self.reruns.right else None

    def as_json(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "finding": self.reruns.finding,
            **self.reruns._asdict(),
            "error_rate": self.reruns.errors.as_json(),
            "mattered": self.mattered,
            "cells": [{"kind": c.kind, "state": c.state, "trial": c.trial and c.trial.id} for c in self.cells],
        }


def columns_of(grid: Grid, trials: Iterable[Trial]) -> list[Column]:
    held = grid.placed(trials)

    def graded(model: str, place: int) -> Graded:
        trial = held.get((model, place))
        return Graded(place, grid.cells[place].kind, state_of(trial, grid.by_claims), trial)

    return [Column(model, [graded(model, place) for place in range(len(grid.cells))]) for model in grid.models]
