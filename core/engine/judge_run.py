"""A judge model over a whole run. Each label is saved as it comes, so the same call again resumes."""

import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from typing import NamedTuple

from ..datasets.terms.references import NoArticle, fetch_article, reference_for
from ..errors import SnowlabError, Stopped
from ..grading.grade import labelled
from ..models.base import Model, ModelError
from ..records import Trial
from ..store.filters import Filter
from ..store.store import Store
from .calls import Budget, Caller, Retry
from .judge import judge, statements_of, term_of


class Judged(NamedTuple):
    trial: Trial
    error: str | None = None  # why it has no new label


def explanations(store: Store, run: str) -> list[Trial]:
    store.run(run)
    if found := [trial for trial in store.find(Filter(run=(run,), task=("terms",))) if statements_of(trial)]:
        return found
    raise SnowlabError(f"The run {run!r} has no explanation of a term. A judge model labels only those.")


def unreferenced(trials: Sequence[Trial], fetch: bool, on_step: Callable[[str, float], None]) -> dict[str, str]:
    """The terms that have no reference, and why. Fetches go one at a time, as Wikipedia asks."""
    terms = [term for term in dict.fromkeys(map(term_of, trials)) if reference_for(term) is None]
    if not fetch:
        return {term: f"“{term}” has no reference. Add --fetch, or run `snowlab corpus FILE`." for term in terms}
    lacking = {}
    for i, term in enumerate(terms):
        on_step(f"Fetching {term}", i / len(terms))
        try:
            fetch_article(term)
        except NoArticle as error:
            lacking[term] = f"{error} The Terms page takes another title."
    return lacking


def judge_all(
    store: Store,
    trials: Sequence[Trial],
    model: Model,
    *,
    concurrency: int | None = None,
    max_calls: int | None = None,
    on_retry: Callable[[Retry], None] = lambda _retry: None,
) -> Generator[Judged, None, None]:
    """Goes on past a refused call. Raises on one after which every other would fail too, or at the cap."""
    stop = threading.Event()
    caller = Caller(model, stop=stop, budget=Budget(max_calls), concurrency=concurrency, on_retry=on_retry)

    def one(trial: Trial) -> Judged:
        if stop.is_set():
            raise Stopped
        if (reference := reference_for(term_of(trial))) is None:
            return Judged(trial, "Its reference is gone.")
        try:
            label = judge(trial, reference, caller)
        except ModelError as error:
            if error.fatal:
                raise
            return Judged(trial, str(error))
        return Judged(store.change(trial.id, partial(labelled, label=label)))

    with ThreadPoolExecutor(caller.throttle.ceiling) as pool:
        try:
            for future in as_completed([pool.submit(one, trial) for trial in trials]):
                yield future.result()
        finally:
            stop.set()
