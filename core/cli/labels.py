"""Commands for a judge model, and the agreement between judges."""

import json
from collections import Counter
from functools import partial
from typing import Annotated

import typer

from ..errors import SnowlabError
from ..files import export
from ..records import Label, Trial
from ..store.filters import Filter
from .common import Json, Yes, full_store, progress, ready_model, show
from .runs import RunName

_VERDICTS = {True: "clean", False: "faulty", None: "unknown"}


def judge(
    run: RunName,
    model: Annotated[str, typer.Option(help="The judge. Choose a strong model.")],
    fetch: Annotated[bool, typer.Option("--fetch", help="Fetch the missing references from Wikipedia.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take this judge's labels off the run.")] = False,
    concurrency: Annotated[int | None, typer.Option(min=1, max=256, help="Calls at once: 8, or Ollama 1.")] = None,
    max_calls: Annotated[int | None, typer.Option(min=1, help="Pause after this many calls.")] = None,
    as_json: Json = False,
    yes: Yes = False,
) -> None:
    """Have a model label the statements of a run's free-text replies. The same command again resumes."""
    from ..engine.judge_run import judge_all, judgeable, unreferenced
    from ..engine.labelling import label_by, unlabelled
    from ..grading.labels import judge_of

    store = full_store()
    trials, who = judgeable(store, run), judge_of(Label(by=model, kind="model", clean=None))
    if remove:
        held = [store.change(t.id, partial(unlabelled, judge=who)) for t in trials if label_by(t, who)]
        return show(f"Labels by {model} removed: {len(held):,}.", err=True)
    chosen = ready_model(model, yes)
    who = judge_of(Label(by=chosen.name, kind="model", clean=None))
    waiting = [trial for trial in trials if not label_by(trial, who)]
    with progress() as report:
        lacking = unreferenced(waiting, fetch, report)
    errors = [lacking[trial.key] for trial in waiting if trial.key in lacking]
    ready = [trial for trial in waiting if trial.key not in lacking]
    verdicts: Counter[bool | None] = Counter()

    def count(trial: Trial) -> None:
        if label := label_by(trial, who):
            verdicts[label.clean] += 1
        if as_json:
            show(export.as_json(trial))

    on_retry = partial(show, err=True)
    with progress() as report:
        batch = judge_all(
            store, ready, chosen, count, report, concurrency=concurrency, max_calls=max_calls, on_retry=on_retry
        )
    if batch.error:
        raise SnowlabError(f"{batch.error} The labels so far are saved, and the same command resumes.")
    counts = ", ".join(f"{verdicts[clean]:,} {word}" for clean, word in _VERDICTS.items())
    show(f"Model-labelled by {chosen.name}: {counts}. Judged before: {len(trials) - len(waiting):,}.", err=True)
    if left := len(errors) + batch.failed:
        why = errors[0] if errors else batch.last_failure
        raise SnowlabError(f"Replies left without a label: {left:,}. One cause: {why}")
    return None


def agreement(run: RunName, as_json: Json = False) -> None:
    """Cohen's kappa for each pair of judges who labelled the same replies of a run."""
    from ..engine.labelling import standing
    from ..views.labelling.agreement import kappa_words

    store = full_store()
    store.run(run)
    among = Filter(run=(run,))
    tasks = dict.fromkeys(row["task"] for row in store.counts(among))
    pairs = [(task, pair) for task in tasks for pair in standing(store.find(Filter((run,), (task,)))).pairs]
    if not pairs:
        show("No reply of this run has labels from two judges. People label on the Labelling page.", err=True)
    for task, (first, second, between, found) in pairs:
        row = {"task": task, "first": first, "second": second, "between": between, "n": found.n, **found._asdict()}
        words = f"{task}: {first} and {second} agree on {found.agreed:,} of {found.n:,}. {kappa_words(found)}"
        show(json.dumps(row) if as_json else words)
