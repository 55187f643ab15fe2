"""A judge model over a whole run. Each label is saved as it comes, so the same call again resumes."""

from collections.abc import Callable, Sequence
from functools import partial
from queue import SimpleQueue

from ..datasets import DATASETS
from ..datasets.free_text import NoReference
from ..errors import SnowlabError
from ..grading.grade import labelled
from ..models.base import Model
from ..records import Trial
from ..store.filters import Filter
from ..store.store import Store
from .background import Batch
from .calls import Budget, Caller, Retry
from .judge import has_statements, judge, reference_of, statements_of, subject_of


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
    on_judged: Callable[[Trial], None],
    on_step: Callable[[str, float], None],
    *,
    concurrency: int | None = None,
    max_calls: int | None = None,
    on_retry: Callable[[Retry], None] = lambda _retry: None,
) -> Batch:
    """Returns the ended batch, which holds any failures. `on_judged` and `on_step` are called in this thread."""
    batch = Batch()
    caller = Caller(model, stop=batch.stop, budget=Budget(max_calls), concurrency=concurrency, on_retry=on_retry)
    judged: SimpleQueue[Trial] = SimpleQueue()

    def judge_one(trial: Trial) -> None:
        judged.put(store.change(trial.id, partial(labelled, label=judge(trial, reference_of(trial), caller))))

    def report() -> None:
        while not judged.empty():
            on_judged(judged.get())
        done = batch.done + batch.failed
        on_step(f"{done:,}/{len(trials):,} replies", done / max(len(trials), 1))

    batch.run(judge_one, trials, caller.throttle.ceiling, report, every=0.25)
    return batch
