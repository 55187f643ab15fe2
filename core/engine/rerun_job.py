"""What a grid and a curve in progress share: both ask one failure again, in a run that they can go on with."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import Any

from ..errors import SnowlabError
from ..models.base import Model
from ..models.presets import Endpoint, endpoints
from ..records import Run, Trial
from ..store.store import Store
from .addresses import answered_by, keepable, provider_of, resumed
from .background import Batch
from .calls import Caller, Retry
from .job import claim_run

Place = tuple[str, int]  # a trial's model, and its `repeat`


def free_name(kind: str, failure: Trial, runs: Iterable[Run]) -> str:
    names, taken = (f"{kind}-{failure.id[:8]}{f'-{n}' * (n > 1)}" for n in count(1)), {run.name for run in runs}
    return next(name for name in names if name not in taken)


class RerunJob(Batch, ABC):
    """Making one changes nothing, so `forecast` can be shown before `launch`. Open its models at `endpoints`."""

    _COUNTED: str  # what `status` counts
    _held: dict[Place, Trial]

    def __init__(
        self,
        record: Run,
        models: Sequence[str],
        store: Store,
        configured: Mapping[str, Endpoint] | None,
        moved: Collection[str],
    ) -> None:
        super().__init__()
        configured = configured or endpoints()
        self.record, self.name, self.models, self._store = record, record.name, list(dict.fromkeys(models)), store
        for model in self.models:
            if provider_of(model) not in ("local", *configured) or not model.partition(":")[2].strip():
                providers = ", ".join(["local", *configured])
                raise SnowlabError(f"{model[:80]!r} is not a model. Write PROVIDER:NAME, with one of: {providers}.")
        self._survey()
        answered = {provider for trial in self.trials for provider in answered_by(trial, None)}
        self.endpoints, self.address_notes = resumed(
            configured, record.addresses, answered, sorted(set(map(provider_of, self.models))), moved
        )

    @abstractmethod
    def _survey(self) -> dict[str, Any]:
        """Reads what the run holds, and gives its settings with this job's part in them."""

    @property
    @abstractmethod
    def _repeats(self) -> range:
        """Those that each model answers."""

    @abstractmethod
    def _fill(self, callers: list[Caller]) -> None: ...

    @abstractmethod
    def forecast(self) -> str: ...

    @property
    def trials(self) -> list[Trial]:
        return list(self._held.copy().values())

    def _keep(self, event: object) -> None:
        if isinstance(event, Trial):
            self._held[event.model, event.repeat] = event

    def lacking(self, model: str) -> list[int]:
        return [one for one in self._repeats if not ((held := self._held.get((model, one))) and held.answered)]

    @property
    def left(self) -> int:
        return sum(len(self.lacking(model)) for model in self.models)

    @property
    def unfinished_models(self) -> list[str]:
        return [model for model in self.models if self.lacking(model)]

    def launch(self, models: Sequence[Model], on_retry: Callable[[Retry], None] = lambda _retry: None) -> None:
        lock = claim_run(self.name, "Stop it there, or wait.")

        def fill() -> None:
            try:
                self._fill([Caller(model, stop=self.stop, on_retry=on_retry) for model in models])
            finally:
                lock.release()

        try:
            self.record = self._store.open_run(self.record)
            settings = self._survey()  # another process may have done some since the forecast
            self.record = self.record.model_copy(update={"settings": settings})
            asked = {provider_of(model.name) for model in models}
            addresses = {name: keepable(at) for name, at in self.endpoints.items() if name in asked}
            self._store.keep_addresses(self.record, self.record.addresses | addresses)  # and with them the settings
        except BaseException:
            lock.release()
            raise
        self.start(fill)

    @property
    def progress(self) -> float:
        return 1 - self.left / (len(self.models) * len(self._repeats))

    def status(self) -> str:
        size, failed = len(self.models) * len(self._repeats), f" · {self.failed:,} failed" * bool(self.failed)
        return f"{size - self.left:,} of {size:,} {self._COUNTED}{failed}"

    def summary(self) -> str:
        """How it ended, and what to do if it is not complete."""
        if not self.left:
            return f"{self.status()}."
        why = "Stopped." if self.stop.is_set() else self.error or self.last_failure or ""
        return f"{why} {self.status()}. All replies are saved: start it again to resume."
