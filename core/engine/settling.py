"""A second reader for trials that are stored already: an import's, or those just regraded."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from threading import Event

from ..models.base import Model, ModelError
from ..records import Trial
from ..store.store import Store
from .calls import FAILURES_IN_A_ROW, Budget, Caller, Retry
from .trial import TrialRunner


@dataclass
class Settled:
    model: str
    budget: Budget
    settled: int = 0
    undecided: int = 0
    failure: str | None = None  # the last

    def __str__(self) -> str:
        words = f"Doubts settled by {self.model}: {self.settled:,}. Left open: {self.undecided:,}. {self.budget}."
        if self.failure:
            return f"{self.failure} {words} Its decisions are saved: give the same command again to go on."
        return words


def settle_all(
    store: Store,
    trials: Sequence[Trial],
    model: Model,
    on_step: Callable[[str, float], None],
    on_retry: Callable[[Retry], None],
) -> Settled:
    stop, result, failures = Event(), Settled(model.name, Budget()), 0
    caller = Caller(model, stop=stop, budget=result.budget, on_retry=on_retry)
    conductors = [TrialRunner(trial, store, stored=True) for trial in trials]
    pool = ThreadPoolExecutor(caller.throttle.ceiling)
    try:
        for done, call in enumerate(as_completed([pool.submit(one.settle, caller) for one in conductors]), 1):
            try:
                call.result()
                failures = 0
            except ModelError as error:
                result.failure, failures = str(error), failures + 1
                if error.fatal or failures >= FAILURES_IN_A_ROW:
                    break
            on_step(f"{done:,}/{len(trials):,} trials · {result.budget}", done / len(trials))
        pool.shutdown(cancel_futures=True)  # open calls are paid for, so they finish and are saved
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
    made = [
        one
        for before, after in zip(trials, conductors, strict=True)
        for one in after.trial.resolutions
        if one not in before.resolutions
    ]
    result.settled = sum(one.settled for one in made)
    result.undecided = len(made) - result.settled
    return result
