"""A judge model over a whole run. Each label is saved as it comes, so the same call again resumes."""

import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from typing import NamedTuple

from ..datasets import DATASETS
from ..datasets.free_text import NoReference
from ..errors import SnowlabError, Stopped
from ..grading.grade import labelled
from ..models.base import Model, ModelError
from ..records import Trial
from ..store.filters import Filter
from ..store.store import Store
from .calls import Budget, Caller, Retry
from .judge import has_statements, judge, reference_of, statements_of, subject_of


class Judged(NamedTuple):
    trial: Trial
    error: str | None = None  # why it has no new label


def judgeable(store: Store, run: str) -> list[Trial]:
    store.run(run)
    tasks = tuple(filter(has_statements, DATASETS))
    if found := [trial for trial in store.find(Filter(run=(run,), task=tasks)) if statements_of(trial)]:
        return found
    raise SnowlabError(f"The run {run!r} has no statement to judge. A judge labels replies of {' and '.join(tasks)}.")


def _why_no_reference(trial: Trial, fetch: bool) -> str | None:
    try:
        reference_of(trial, fetch)
    except NoReference as error:
        return str(error)
    return None


def unreferenced(trials: Sequence[Trial], fetch: bool, on_step: Callable[[str, float], None]) -> dict[str, str]:
    """Why a question has no reference, by the question's key. Fetches go one at a time, as Wikipedia asks."""
    questions = {trial.key: trial for trial in trials}
    lacking = {key: _why_no_reference(trial, fetch=False) for key, trial in questions.items()}
    missing = [key for key, why in lacking.items() if why and fetch]
    for i, key in enumerate(missing):
        on_step(f"Fetching {subject_of(questions[key])}", i / len(missing))
        lacking[key] = _why_no_reference(questions[key], fetch=True)
    return {key: why for key, why in lacking.items() if why}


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
        try:
            label = judge(trial, reference_of(trial), caller)
        except NoReference as error:
            return Judged(trial, str(error))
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
