"""Asks the probes that a stored run lacks.

All trials of one model in a run share one verifier, since rates are split by it. Where another model has answered some
of their probes, or the run must stay as it is, the trials are copied to a run of their own and probed there.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, Literal

from filelock import FileLock

from ..analysis.series import short_name
from ..datasets import missing_notice
from ..errors import SnowlabError
from ..grading.grade import pending
from ..models.base import Delta, Model
from ..models.names import same_model
from ..models.presets import Endpoint, endpoints
from ..records import Exchange, Run, Trial, new_id
from ..request import Request
from ..store.filters import Filter
from ..store.store import Store
from .addresses import provider_of, resumed
from .background import Batch
from .calls import Budget, Caller, Retry
from .intake import SHIPPED_PREFIX
from .job import Limits, claim_run
from .trial import for_verifier, run_trial

_COPY = "copy/"  # as placing.py marks a trial that stands beside its original


@dataclass(frozen=True)
class _Group:
    """The trials of one model with one verifier, and what is to become of them."""

    model: str
    was: str | None
    verifier: str | None
    place: Literal["here", "copy"]
    trials: list[Trial]  # as they will be probed


class _NamingCaller(Caller):
    """Notes who was asked, which a trial that names its model otherwise would not show."""

    def __call__(self, request: Request, on_delta: Callable[[Delta], None] | None = None) -> Exchange:
        exchange = super().__call__(request, on_delta)
        return exchange.model_copy(update={"sent": {**exchange.sent, "model": self.model.name}})


def _assigned(trial: Trial, verifier: str | None) -> Trial:
    if (trial.asked or trial.samples) and trial.verifier != verifier:
        raise SnowlabError("Another model has just answered some of this run's probes. Start again.")
    return trial.model_copy(update={"verifier": verifier})


def _copied(trial: Trial, verifier: str | None, run: str) -> Trial:
    copy = for_verifier(trial, verifier or trial.model)
    return copy.model_copy(update={"id": new_id(), "run": run, "slot": _COPY + trial.id, "audit": None})


class ProbeJob(Batch):
    """Making one changes nothing, so `forecast` can be shown before `launch`. Making it again resumes.

    `same_as` lists the names under which the run knows the prober. With `own_only`, no other model is cross-checked.
    """

    def __init__(
        self,
        name: str,
        prober: str,
        limits: Limits,
        store: Store,
        configured: Mapping[str, Endpoint] | None = None,
        *,
        same_as: Collection[str] = (),
        own_only: bool = False,
        moved: Collection[str] = (),
    ) -> None:
        super().__init__()
        self.record, self.prober = store.run(name), prober
        self.budget = Budget(limits.calls, limits.tokens)
        self.probed: list[Trial] = []
        self._store, self._limits, self._same_as, self._own_only = store, limits, same_as, own_only
        self._survey()
        began = self.record.addresses
        self.endpoints, self.address_notes = resumed(
            configured or endpoints(), began, began, [provider_of(prober)], moved
        )

    def _copy_run(self) -> Run:
        """The same one each time, and never a run that holds something else."""
        stem = f"{self.record.name.removeprefix(SHIPPED_PREFIX)[:40]}-by-{short_name(self.prober)[:30]}"
        about = {"copy_of": self.record.name, "began": self.record.created.isoformat(), "prober": self.prober}
        held = {run.name: run for run in self._store.runs()}
        names = (stem.replace(":", "-") + f"-{n}" * (n > 1) for n in count(1))
        name = next(name for name in names if name not in held or about.items() <= held[name].settings.items())
        credit = {key: value for key, value in self.record.settings.items() if key == "credit"}
        return held.get(name) or Run(name=name, origin="imported", settings={**about, **credit})

    def _group(self, model: str, was: str | None, trials: list[Trial], copies: Mapping[str | None, Trial]) -> _Group:
        verifier = None if model in self._same_as or same_model(model, self.prober) else self.prober
        planned = self.record.origin == "live" and bool(self.record.settings)  # its settings name who is asked
        free = not planned and not any(trial.asked or trial.samples for trial in trials)
        if not self.record.name.startswith(SHIPPED_PREFIX) and (verifier == was or free):
            return _Group(model, was, verifier, "here", [_assigned(trial, verifier) for trial in trials])
        answered = (trial for trial in trials if trial.answered)
        made = [copies.get(_COPY + trial.id) or _copied(trial, verifier, self.copy.name) for trial in answered]
        if any(copy.verifier != verifier for copy in made):
            raise SnowlabError(
                f"{self.copy.name!r} holds {model}'s trials, and takes it for "
                f"{'another model than' if verifier is None else 'the same model as'} {self.prober}. "
                "Say the same as then, or delete that run."
            )
        return _Group(model, was, verifier, "copy", made)

    def _survey(self) -> None:
        held: dict[tuple[str, str | None], list[Trial]] = defaultdict(list)
        for trial in self._store.find(Filter(run=(self.record.name,))):
            if not missing_notice(trial.task):
                held[trial.model, trial.verifier].append(trial)
        models = sorted({model for model, _ in held})
        if strays := [name for name in self._same_as if name not in models]:
            raise SnowlabError(f"The run has no model {strays[0]!r}. It has {', '.join(models) or 'no replies'}.")
        self.copy = self._copy_run()
        copies = {trial.slot: trial for trial in self._store.find(Filter(run=(self.copy.name,)))}
        groups = [self._group(*key, trials, copies) for key, trials in held.items()]
        if self._own_only and not (groups := [group for group in groups if group.verifier is None]):
            raise SnowlabError(f"No reply of the run is {self.prober}'s own. It has {', '.join(models) or 'none'}.")
        self._unanswered = sum(not trial.answered for trials in held.values() for trial in trials)
        self._calls = {trial.id: len(pending(trial)) for group in groups for trial in group.trials}
        self._groups = [group for group in groups if self._calls_of(group)]
        self._work = [trial for group in self._groups for trial in group.trials if self._calls[trial.id]]
        self.size, self.calls = len(self._work), sum(self._calls.values())

    def _calls_of(self, group: _Group) -> int:
        return sum(self._calls[trial.id] for trial in group.trials)

    @property
    def strangers(self) -> list[str]:
        """The models that would be cross-checked."""
        return list(dict.fromkeys(group.model for group in self._groups if group.verifier))

    def _run_of(self, group: _Group) -> str:
        return self.copy.name if group.place == "copy" else self.record.name

    def _about(self, group: _Group) -> str:
        whose = (
            f"{group.model} is another model, so this is a cross-check, kept apart from its own snowballs"
            if group.verifier
            else f"{group.model} is asked about its own claims"
        )
        words = f"{whose} ({self._calls_of(group):,} calls)."
        if group.place == "here":
            return words
        why = (
            "Recordings never change"
            if self.record.name.startswith(SHIPPED_PREFIX)
            else f"In this run, its probes are for {group.was or group.model} to answer"
        )
        return f"{words} {why}, so its trials are copied to the run {self.copy.name!r} and probed there."

    def forecast(self) -> str:
        first = f"{self.calls:,} calls to {self.prober}, for the probes and controls of {self.size:,} trials."
        lines = [first if self.size else f"No probe is missing for {self.prober} to answer."]
        if self._unanswered:
            lines.append(f"Trials with no reply, and so nothing to ask: {self._unanswered:,}.")
        return " ".join([*lines, *map(self._about, self._groups)])

    def forecast_json(self) -> dict[str, Any]:
        models = [
            {"model": group.model, "verifier": group.verifier, "run": self._run_of(group), "calls": calls}
            for group in self._groups
            for calls in [self._calls_of(group)]
        ]
        counts = {"trials": self.size, "calls": self.calls, "unanswered": self._unanswered}
        return {"run": self.record.name, "prober": self.prober, **counts, "models": models}

    def launch(self, model: Model, on_retry: Callable[[Retry], None] = lambda _retry: None) -> None:
        locks = [claim_run(self.record.name, "Stop it there, or wait.")]
        try:
            self._store.open_run(self._store.run(self.record.name))  # which a visitor's store refuses
            self._survey()  # another process may have done some since the forecast
            if any(group.place == "copy" for group in self._groups):
                locks.append(claim_run(self.copy.name, "Stop it there, or wait."))
        except BaseException:
            locks[0].release()
            raise
        caller = _NamingCaller(
            model, stop=self.stop, budget=self.budget, concurrency=self._limits.concurrency, on_retry=on_retry
        )
        self.start(partial(self._supervise, caller, locks))

    def _assign(self, group: _Group, verifier: str | None) -> None:
        for trial in group.trials:
            self._store.change(trial.id, partial(_assigned, verifier=verifier))

    def _supervise(self, caller: Caller, locks: list[FileLock]) -> None:
        def probe(trial: Trial) -> None:
            self.probed.append(run_trial(trial, self._store, verifier=caller, stored=True, parallel=False))

        new_copy = self.copy.name not in (run.name for run in self._store.runs())
        reassigned = [group for group in self._groups if group.place == "here" and group.verifier != group.was]
        try:
            for group in reassigned:
                self._assign(group, group.verifier)
            for group in (group for group in self._groups if group.place == "copy"):
                self._store.open_run(self.copy)
                self._store.add(group.trials)
            self.run(probe, self._work, caller.throttle.ceiling, lambda: None, every=1)
            if not self.budget.tokens_in + self.budget.tokens_out:  # a prober that never replied leaves no trace
                for group in reassigned:
                    self._assign(group, group.was)
                if new_copy:
                    self._store.delete_run(self.copy.name)
        finally:
            for lock in locks:
                lock.release()

    def status(self) -> str:
        return f"{self.done:,} of {self.size:,} trials are probed · {self.budget}" + (
            f" · {self.failed:,} failed" if self.failed else ""
        )

    def summary(self) -> str:
        """How it ended, and what to do if it is not complete."""
        if self.done == self.size:
            runs = " and ".join(map(repr, dict.fromkeys(map(self._run_of, self._groups))))
            return f"{self.status()}. They are in {runs}." if runs else self.forecast()
        why = self.error or ("Stopped." if self.stop.is_set() else self.last_failure)
        return f"{why} {self.status()}. All replies are saved: start it again to resume."
