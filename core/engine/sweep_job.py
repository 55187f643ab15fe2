"""A difficulty sweep in progress. Starting it again goes on from what the store holds."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

from filelock import FileLock

from ..errors import SnowlabError
from ..models.base import Model, ModelError
from ..models.presets import Endpoint, endpoints
from ..records import Run, Trial
from ..store.filters import Filter
from ..store.store import Store
from .addresses import answered_by, keepable, provider_of, resumed
from .background import Batch
from .calls import Budget, Caller, Retry
from .intake import check_run_name
from .job import claim_run
from .plan import SWEEP
from .sweep import Sweep, calls_in, sweep_of
from .trial import obstacle, run_trial


class SweepJob(Batch):
    """Making one changes nothing, so `forecast` can be shown before `launch`. Open its model at `endpoints`."""

    def __init__(
        self,
        name: str,
        sweep: Sweep,
        store: Store,
        configured: Mapping[str, Endpoint] | None = None,
        *,
        moved: Collection[str] = (),
    ) -> None:
        super().__init__()
        check_run_name(name)
        self.name, self.sweep, self._store = name, sweep, store
        self._failed: set[str | None] = set()
        held = next((run for run in store.runs() if run.name == name), None)
        self.record = held or Run(name=name, settings={SWEEP: sweep.model_dump(mode="json")})
        self._survey()
        answered = {provider for trial in self.trials for provider in answered_by(trial, None)}
        self.endpoints, self.address_notes = resumed(
            configured or endpoints(), self.record.addresses, answered, [provider_of(sweep.model)], moved
        )

    def _survey(self) -> None:
        if self.record.origin != "live":
            raise SnowlabError(f"{self.name!r} holds {self.record.origin} trials. Choose another name.")
        stored = sweep_of(self.record)
        if changes := [
            f"{name} was {before} and is now {now}"
            for (name, before), (_, now) in zip(stored, self.sweep, strict=True)
            if before != now and name not in ("calls", "levels")
        ]:
            raise SnowlabError(
                f"The sweep {self.name!r} exists with other settings: {'; '.join(changes)}. "
                "Repeat its settings to resume it, or choose another name."
            )
        self.sweep = stored.model_copy(update={"calls": self.sweep.calls})
        self._trials = {trial.id: trial for trial in self._store.find(Filter(run=(self.name,)))}
        self.budget = Budget(self.sweep.calls - self.spent)

    @property
    def trials(self) -> list[Trial]:
        return list(self._trials.copy().values())

    @property
    def spent(self) -> int:
        return calls_in(self.trials)

    @property
    def complete(self) -> bool:
        return not self.sweep.next_trials(self.name, self.trials)

    def forecast(self) -> str:
        sweep = self.sweep
        if self.complete:
            return f"The budget of {sweep.calls:,} calls is spent. Raise it to go on."
        return (
            f"At most {sweep.calls - self.spent:,} calls to {sweep.model}, with {self.spent:,} made already. "
            f"They search {len(sweep.levels)} levels of {sweep.setting}, from {sweep.levels[0]:,} to "
            f"{sweep.levels[-1]:,}. Probes and controls take up to half of the budget."
        )

    def launch(self, model: Model, on_retry: Callable[[Retry], None] = lambda _retry: None) -> None:
        if why := obstacle(model, "direct", self.sweep.effort):
            raise SnowlabError(why)
        lock = claim_run(self.name, "Stop it there, or wait.")
        try:
            self.record = self._store.open_run(self.record)
            self._survey()  # another process may have done some since the forecast
            settings = {SWEEP: self.sweep.model_dump(mode="json")}
            self.record = self.record.model_copy(update={"settings": settings})
            addresses = {name: keepable(at) for name, at in self.endpoints.items() if name == provider_of(model.name)}
            self._store.keep_addresses(self.record, addresses)  # and with them the budget, which may be new
        except BaseException:
            lock.release()
            raise
        self.start(partial(self._search, Caller(model, stop=self.stop, budget=self.budget, on_retry=on_retry), lock))

    def _search(self, caller: Caller, lock: FileLock) -> None:
        try:
            while not (self.error or self.stop.is_set()):
                if not (trials := self.sweep.next_trials(self.name, self.trials, self._failed)):
                    return
                self.run(partial(self._ask, caller), trials, caller.throttle.ceiling, lambda: None, every=1)
        finally:
            lock.release()

    def _ask(self, caller: Caller, trial: Trial) -> None:
        def keep(event: object) -> None:
            if isinstance(event, Trial):
                self._trials[event.id] = event

        try:
            run_trial(
                trial,
                self._store,
                model=caller,
                verifier=caller if trial.answered else None,
                max_tokens=self.sweep.reply_tokens,
                stored=trial.id in self._trials,
                on_event=keep,
            )
        except ModelError:
            self._failed.add(trial.slot)
            raise

    @property
    def progress(self) -> float:
        return min(1, self.spent / self.sweep.calls)

    def status(self) -> str:
        failed = f" · {self.failed:,} failed" * bool(self.failed)
        return f"{self.spent:,} of {self.sweep.calls:,} calls are made{failed}"

    def summary(self) -> str:
        """How it ended, and what to do if it is not complete."""
        if self.complete:
            return f"{self.status()}."
        why = (
            "Stopped." if self.stop.is_set() else " ".join(dict.fromkeys(filter(None, (self.last_failure, self.error))))
        )
        return f"{why} {self.status()}. All replies are saved: start it again to resume."
