"""The command that tells a fluke from a robust failure."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import SnowlabError
from .common import Json, Yes, full_store, progress, ready_model, show

if TYPE_CHECKING:
    from ..records import Run
    from ..store.store import Store


def _print(run: "Run", store: "Store", as_json: bool) -> None:
    from ..engine.grid import grid_of
    from ..engine.grid_result import columns_of
    from ..store.filters import Filter
    from ..views import grid as view

    held = grid_of(run)
    for column in columns_of(held, store.find(Filter(run=(run.name,)))):
        takeaway, notes = view.takeaway(held, column), view.notes(held, [column])
        if as_json:
            about = {"run": run.name, "origin": run.origin, "failure": held.failure}
            show(json.dumps({**about, **column.as_json(), "takeaway": takeaway, "notes": notes}))
            continue
        rows = (f"  {kind:<20}{'  '.join(map(view.cell_words, column.of_kind(kind)))}" for kind in view.kinds(held))
        show("\n".join([takeaway, *rows, *notes, f"The trials are in the {run.origin} run {run.name!r}.", ""]))
    if not as_json:
        show(view.RULE)


def grid(
    trial: Annotated[str, typer.Argument(metavar="TRIAL", help="The id of a stored failure.")],
    model: Annotated[
        list[str] | None, typer.Option(help="Repeat it for several. Leave it out to print the grids that are stored.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the number of calls, and stop.")] = False,
    as_json: Json = False,
    yes: Yes = False,
) -> None:
    """Tell a fluke from a robust failure, by asking again with small changes. The same command again resumes."""
    from ..engine.addresses import addresses_given
    from ..engine.grid import grids_about
    from ..engine.grid_job import GridJob

    store = full_store()
    if (failure := store.get(trial.strip())) is None:
        raise SnowlabError(f"There is no trial with the id {trial[:70]!r}. A trial's link and its JSON hold its id.")
    if not model:
        if dry_run or not (runs := grids_about(failure, store.runs())):
            raise SnowlabError(f"{'' if dry_run else 'This trial has no grid yet. '}Name a model to ask, with --model.")
        for run in runs:
            _print(run, store, as_json)
        return
    job = GridJob(failure, model, store, moved=addresses_given())
    show(" ".join([job.forecast(), *job.address_notes, *(job.grid.notes if dry_run else ())]), err=True)
    if dry_run:
        if as_json:
            cost = {"replies": job.left, "calls": job.left * job.grid.calls, "tokens": job.left * job.grid.tokens}
            show(json.dumps({"run": job.name, **cost, **job.grid.model_dump(include={"cells", "notes"})}))
        return
    if job.left:
        asked = [ready_model(name, yes, job.endpoints) for name in job.models if job.lacking(name)]
        job.launch(asked, lambda retry: show(retry, err=True))
    try:
        with progress() as report:
            while not job.wait(0.25):
                report(job.status(), job.progress)
    except KeyboardInterrupt:
        job.stop.set()
        job.wait(5)
        show(job.summary(), err=True)
        raise typer.Exit(130) from None
    _print(job.record, store, as_json)
    if job.left:
        raise SnowlabError(job.summary())
