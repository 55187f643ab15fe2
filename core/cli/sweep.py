"""The command for a difficulty sweep."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import SnowlabError
from .common import (
    EFFORT_HELP,
    Json,
    ReplyTokens,
    Seed,
    Sets,
    Yes,
    full_store,
    ready_model,
    settings_of,
    show,
)
from .watching import watch

if TYPE_CHECKING:
    from ..engine.sweep_result import SweepResult


def _print(name: str, result: "SweepResult", as_json: bool) -> None:
    from ..views import sweep as view

    if as_json:
        show(json.dumps({"run": name, **result.as_json(), "takeaway": view.takeaway(result)}))
        return
    show("\n".join([view.takeaway(result), *view.notes(result), ""]))
    for row in view.rows(result):
        show("{:<20}{:<30}{:<30}{}".format(*row))


def sweep(
    task: Annotated[
        str | None, typer.Argument(metavar="[TASK]", help="Leave it out to print the sweep that --name names.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="Default: embedded Granite.")] = None,
    calls: Annotated[int, typer.Option(help="The budget, probes included. Raise it to go on with a sweep.")] = 100,
    name: Annotated[str | None, typer.Option(help="The run's name. Default: sweep-TASK-MODEL.")] = None,
    seed: Seed = 0,
    sets: Sets = None,
    effort: Annotated[str | None, typer.Option(metavar="LEVEL", help=EFFORT_HELP)] = None,
    reply_tokens: ReplyTokens = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the number of calls, and stop.")] = False,
    as_json: Json = False,
    yes: Yes = False,
) -> None:
    """Find the difficulty at which a model gets half of the answers wrong. The same command again resumes."""
    from ..engine.addresses import addresses_given
    from ..engine.sweep import make_sweep, sweep_of, sweep_tasks, usual_name
    from ..engine.sweep_job import SweepJob
    from ..engine.sweep_result import result_of
    from ..models.registry import DEFAULT_MODEL
    from ..store.filters import Filter
    from ..store.store import Store

    if not task:
        if not name or model:
            raise SnowlabError(f"Name a task to sweep ({', '.join(sweep_tasks())}), or give only a sweep's --name.")
        store = full_store()
        _print(name, result_of(sweep_of(store.run(name)), list(store.find(Filter(run=(name,))))), as_json)
        return
    chosen = make_sweep(
        task, settings_of(sets), effort, model=model or DEFAULT_MODEL, calls=calls, seed=seed, reply_tokens=reply_tokens
    )
    job = SweepJob(name or usual_name(chosen), chosen, Store(), moved=addresses_given())
    show(" ".join([job.forecast(), *job.address_notes]), err=True)
    if dry_run:
        if as_json:
            show(json.dumps({"run": job.name, "calls": max(0, calls - job.spent), "levels": job.sweep.levels}))
        return
    if not job.complete:
        job.launch(ready_model(chosen.model, yes, job.endpoints), lambda retry: show(retry, err=True))
    watch(job, lambda: (job.status(), job.progress))
    if job.spent:
        _print(job.name, result_of(job.sweep, job.trials), as_json)
    if not job.complete:
        raise SnowlabError(job.summary())
    show(f"{job.summary()} The trials are in the run {job.name!r}.", err=True)
