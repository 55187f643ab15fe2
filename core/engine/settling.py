"""A second reader for trials that are stored already: an import's, or those just regraded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from ..models.base import Model
from ..records import Trial
from ..store.store import Store
from .background import Batch
from .calls import Budget, Caller, Retry
from .trial import run_trial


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
    batch, result = Batch(), Settled(model.name, Budget())
    reader = Caller(model, stop=batch.stop, budget=result.budget, on_retry=on_retry)

    def report() -> None:
        done = batch.done + batch.failed
        on_step(f"{done:,}/{len(trials):,} trials · {result.budget}", done / len(trials))

    settle = partial(run_trial, store=store, reader=reader, stored=True, parallel=False)
    batch.run(settle, trials, reader.throttle.ceiling, report, every=0.25)
    result.failure = batch.error or batch.last_failure
    made = [
        one
        for before in trials
        for one in (store.get(before.id) or before).resolutions
        if one not in before.resolutions
    ]
    result.settled = sum(one.settled for one in made)
    result.undecided = len(made) - result.settled
    return result
