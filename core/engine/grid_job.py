"""A grid in progress. Starting it again goes on from what the store holds, and may add models."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

from ..errors import SnowlabError
from ..models.base import ModelError
from ..models.presets import Endpoint
from ..records import GRID, Run, Trial
from ..store.filters import Filter
from ..store.store import Store
from .calls import Caller
from .grid import grid_of, grids_about, make_grid
from .rerun_job import RerunJob, free_name
from .trial import obstacle, run_trial


def _record(failure: Trial, runs: list[Run]) -> Run:
    """The failure's grid, or else a new one. A recording is never added to."""
    live = (run for run in grids_about(failure, runs) if run.origin == "live" and run.name != failure.run)
    if held := next(live, None):
        return held
    return Run(name=free_name("grid", failure, runs), settings={GRID: make_grid(failure).model_dump(mode="json")})


class GridJob(RerunJob):
    _COUNTED = "cells are answered"

    def __init__(
        self,
        failure: Trial,
        models: Sequence[str],
        store: Store,
        configured: Mapping[str, Endpoint] | None = None,
        *,
        moved: Collection[str] = (),
    ) -> None:
        self._failure = failure.id
        self._refuse_effort: set[str] = set()
        super().__init__(_record(failure, store.runs()), models, store, configured, moved)

    def _survey(self) -> dict[str, Any]:
        self.grid = grid_of(self.record).with_models(self.models)
        if self.grid.failure != self._failure:
            raise SnowlabError(f"Another grid has just taken the name {self.name!r}. Start this one again.")
        self._held = self.grid.placed(self._store.find(Filter(run=(self.name,))))
        return {GRID: self.grid.model_dump(mode="json")}

    @property
    def _repeats(self) -> range:
        return range(len(self.grid.cells))

    def forecast(self) -> str:
        if not self.left:
            return "Every cell of these models is answered. Choose another model to add to the grid."
        shares = ", ".join(f"{len(self.lacking(model))} from {model}" for model in self.unfinished_models)
        return (
            f"It asks for {self.left:,} {'reply' if self.left == 1 else 'replies'}: {shares}. "
            f"Going by the failure, the calls come to {self.left * self.grid.calls:,}, "
            f"and the tokens to about {self.left * self.grid.tokens:,}. No claim is probed."
        )

    def _fill(self, callers: list[Caller]) -> None:
        """A model that cannot be asked does not hold up the others."""
        errors = []
        try:
            for caller in callers:
                places = self.lacking(caller.model.name)
                self.run(partial(self._ask, caller), places, caller.throttle.ceiling, lambda: None, every=1)
                errors.append(self.error)
                self.error = None
        finally:
            self.error = " ".join(dict.fromkeys(filter(None, errors))) or None

    def _ask(self, caller: Caller, place: int) -> None:
        """An endpoint may make known what it cannot do only by refusing it. Then the cell is asked without that."""
        model = caller.model
        trial = self.grid.trial(self.name, place, model, effort=model.name not in self._refuse_effort)
        try:
            self._answer(caller, trial)
        except ModelError as error:
            if error.cause != "unable":
                raise
            if not obstacle(model, trial.style, trial.effort, trial.system):
                if not trial.effort:
                    raise
                self._refuse_effort.add(model.name)
            self._ask(caller, place)

    def _answer(self, caller: Caller, trial: Trial) -> None:
        if held := self._held.get((trial.model, trial.repeat)):
            way = trial.model_dump(include={"style", "temperature", "effort", "system", "prompt"}) | {
                "steps": (),
                "search": None,
            }
            same = held.condition == trial.condition
            trial = held if same else self._store.change(held.id, lambda old: old.model_copy(update=way))
        limit = self.grid.reply_tokens if (self.grid.reply_tokens or 0) > caller.model.capabilities.max_tokens else None
        run_trial(
            trial, self._store, model=caller, max_tokens=limit, stored=bool(held), parallel=False, on_event=self._keep
        )
