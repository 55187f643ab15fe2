"""What the commands that ask one failure again have in common."""

from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import SnowlabError
from .common import ready_model, show
from .watching import watch

if TYPE_CHECKING:
    from ..engine.rerun_job import RerunJob
    from ..records import Trial
    from ..store.store import Store

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the number of calls, and stop.")]


def stored_trial(store: "Store", trial_id: str) -> "Trial":
    if (trial := store.get(trial_id.strip())) is None:
        raise SnowlabError(f"There is no trial with the id {trial_id[:70]!r}. A trial's link and its JSON hold its id.")
    return trial


def run_to_end(job: "RerunJob", yes: bool) -> None:
    if job.left:
        asked = [ready_model(name, yes, job.endpoints) for name in job.unfinished_models]
        job.launch(asked, lambda retry: show(retry, err=True))
    watch(job, lambda: (job.status(), job.progress))
