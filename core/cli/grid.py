"""The command that tells a fluke from a robust failure."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import SnowlabError
from .common import Json, Yes, full_store, show
from .reruns import DryRun, run_to_end, stored_trial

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
    dry_run: DryRun = False,
    as_json: Json = False,
    yes: Yes = False,
) -> None:
    """Tell a fluke from a robust failure, by asking again with small changes. The same command again resumes."""
    from ..engine.addresses import addresses_given
    from ..engine.grid import grids_about
    from ..engine.grid_job import GridJob

    store = full_store()
    failure = stored_trial(store, trial)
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
    run_to_end(job, yes)
    _print(job.record, store, as_json)
    if job.left:
        raise SnowlabError(job.summary())
