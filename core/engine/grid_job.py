"""A grid in progress. Starting it again goes on from what the store holds, and may add models."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from itertools import count

from filelock import FileLock

from ..errors import SnowlabError
from ..models.base import Model, ModelError
from ..models.presets import Endpoint, endpoints
from ..records import GRID, Run, Trial
from ..store.filters import Filter
from ..store.store import Store
from .addresses import answered_by, keepable, provider_of, resumed
from .background import Batch
from .calls import Caller, Retry
from .grid import grid_of, grids_about, make_grid
from .job import claim_run
from .trial import obstacle, run_trial


def _record(failure: Trial, runs: list[Run]) -> Run:
    """The failure's grid, or else a new one. A recording is never added to."""
    live = (run for run in grids_about(failure, runs) if run.origin == "live" and run.name != failure.run)
    if held := next(live, None):
        return held
    names, taken = (f"grid-{failure.id[:8]}{f'-{n}' * (n > 1)}" for n in count(1)), {run.name for run in runs}
    settings = {GRID: make_grid(failure).model_dump(mode="json")}
    return Run(name=next(name for name in names if name not in taken), settings=settings)


class GridJob(Batch):
    """Making one changes nothing, so `forecast` can be shown before `launch`. Open its models at `endpoints`."""

    def __init__(
        self,
        failure: Trial,
        models: Sequence[str],
        store: Store,
        configured: Mapping[str, Endpoint] | None = None,
        *,
        moved: Collection[str] = (),
    ) -> None:
        super().__init__()
        configured = configured or endpoints()
        self.models, self._store, self._failure = list(dict.fromkeys(models)), store, failure.id
        for model in self.models:
            if provider_of(model) not in ("local", *configured) or not model.partition(":")[2].strip():
                providers = ", ".join(["local", *configured])
                raise SnowlabError(f"{model[:80]!r} is not a model. Write PROVIDER:NAME, with one of: {providers}.")
        self._refuse_effort: set[str] = set()
        self.record = _record(failure, store.runs())
        self.name = self.record.name
        self._survey()
        answered = {provider for trial in self.trials for provider in answered_by(trial, None)}
        self.endpoints, self.address_notes = resumed(
            configured, self.record.addresses, answered, sorted(set(map(provider_of, self.models))), moved
        )

    def _survey(self) -> None:
        self.grid = grid_of(self.record).with_models(self.models)
        if self.grid.failure != self._failure:
            raise SnowlabError(f"Another grid has just taken the name {self.name!r}. Start this one again.")
        self._held = self.grid.placed(self._store.find(Filter(run=(self.name,))))

    @property
    def trials(self) -> list[Trial]:
        return list(self._held.copy().values())

    def lacking(self, model: str) -> list[int]:
        places = range(len(self.grid.cells))
        return [place for place in places if not ((held := self._held.get((model, place))) and held.answered)]

    @property
    def left(self) -> int:
        return sum(len(self.lacking(model)) for model in self.models)

    def forecast(self) -> str:
        if not self.left:
            return "Every cell of these models is answered. Choose another model to add to the grid."
        shares = ", ".join(f"{len(self.lacking(model))} from {model}" for model in self.models if self.lacking(model))
        return (
            f"It asks for {self.left:,} {'reply' if self.left == 1 else 'replies'}: {shares}. "
            f"Going by the failure, the calls come to {self.left * self.grid.calls:,}, "
            f"and the tokens to about {self.left * self.grid.tokens:,}. No claim is probed."
        )

    def launch(self, models: Sequence[Model], on_retry: Callable[[Retry], None] = lambda _retry: None) -> None:
        lock = claim_run(self.name, "Stop it there, or wait.")
        try:
            self.record = self._store.open_run(self.record)
            self._survey()  # another process may have done some since the forecast
            self.record = self.record.model_copy(update={"settings": {GRID: self.grid.model_dump(mode="json")}})
            asked = {provider_of(model.name) for model in models}
            addresses = {name: keepable(at) for name, at in self.endpoints.items() if name in asked}
            self._store.keep_addresses(self.record, self.record.addresses | addresses)  # and with them the models
        except BaseException:
            lock.release()
            raise
        self.start(partial(self._fill, [Caller(model, stop=self.stop, on_retry=on_retry) for model in models], lock))

    def _fill(self, callers: list[Caller], lock: FileLock) -> None:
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
            lock.release()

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
        cell = trial.model, trial.repeat

        def keep(event: object) -> None:
            if isinstance(event, Trial):
                self._held[cell] = event

        if held := self._held.get(cell):
            way = trial.model_dump(include={"style", "temperature", "effort", "system", "prompt"}) | {
                "steps": (),
                "search": None,
            }
            same = held.condition == trial.condition
            trial = held if same else self._store.change(held.id, lambda old: old.model_copy(update=way))
        limit = self.grid.reply_tokens if (self.grid.reply_tokens or 0) > caller.model.capabilities.max_tokens else None
        run_trial(trial, self._store, model=caller, max_tokens=limit, stored=bool(held), parallel=False, on_event=keep)

    @property
    def progress(self) -> float:
        return 1 - self.left / (len(self.models) * len(self.grid.cells))

    def status(self) -> str:
        cells = len(self.models) * len(self.grid.cells)
        return f"{cells - self.left:,} of {cells:,} cells are answered" + f" · {self.failed:,} failed" * bool(
            self.failed
        )

    def summary(self) -> str:
        """How it ended, and what to do if it is not complete."""
        if not self.left:
            return f"{self.status()}."
        why = "Stopped." if self.stop.is_set() else self.error or self.last_failure or ""
        return f"{why} {self.status()}. All replies are saved: start it again to resume."
