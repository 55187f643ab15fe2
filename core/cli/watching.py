"""Follows a job from the terminal, until it ends or the user stops it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import typer

from .common import progress, show

if TYPE_CHECKING:
    from ..engine.job import Job
    from ..engine.probing import ProbeJob
    from ..engine.rerun_job import RerunJob
    from ..engine.sweep_job import SweepJob


def watch(job: "Job | ProbeJob | RerunJob | SweepJob", state: Callable[[], tuple[str, float]]) -> None:
    """`state` gives the words beside the bar, and the share that is done. Ctrl+C stops the job and the command."""
    try:
        with progress() as report:
            while not job.wait(0.25):
                report(*state())
    except KeyboardInterrupt:
        job.stop.set()
        job.wait(5)
        show(job.summary(), err=True)
        raise typer.Exit(130) from None
