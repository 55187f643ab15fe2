"""Copies finished runs from the store into data/recordings, marked as recorded.

    python -m scripts.ship_recordings RUN...

Each trial keeps its id, so its link is the same on every installation. No reply is touched.
"""

import gzip
import sys
from pathlib import Path

from core.engine.curve import curves_of
from core.engine.grid import grid_of
from core.engine.intake import SHIPPED_PREFIX
from core.engine.plan import SWEEP, Plan, plan_of, question_number
from core.engine.recordings import RECORDINGS, shipped_files
from core.engine.sweep import sweep_of
from core.files.export import jsonl_lines
from core.grading.grade import pending, regraded
from core.records import CURVES, GRID, Run, Trial
from core.store.filters import Filter
from core.store.store import Store


def write_recording(path: Path, run: Run, trials: list[Trial]) -> None:
    content = "".join(jsonl_lines(run, trials)).encode()
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def _command(run: Run, trials: list[Trial]) -> str:
    if SWEEP in run.settings:
        return sweep_of(run).command(run.name)
    if CURVES in run.settings:
        return " && ".join(curve.command(run.name) for curve in curves_of(run))
    if GRID in run.settings:
        return grid_of(run).command()
    unprobed = [question_number(trial) for trial in trials if pending(trial)]
    return Plan.model_validate(run.settings).command(run.name) + (f" --probe-first {min(unprobed)}" if unprobed else "")


def ship(store: Store, name: str) -> None:
    run = store.run(name)
    shipped_name = SHIPPED_PREFIX + name
    marks = {"origin": "recorded", "run": shipped_name, "listed": True}
    trials = [regraded(trial).model_copy(update=marks) for trial in store.find(Filter(run=(name,))) if trial.answered]
    trials.sort(key=lambda trial: (trial.task, question_number(trial), trial.slot))
    settings = {**run.settings, "command": _command(run, trials)}
    shipped = Run(name=shipped_name, origin="recorded", settings=settings, created=run.created, listed=True)
    shipped = shipped.model_copy(update={"table": store.table_of(name)})
    write_recording(shipped_files().get(shipped_name, RECORDINGS / f"{shipped_name}.jsonl.gz"), shipped, trials)
    print(f"{shipped_name}: {len(trials)} trials" + ("" if (plan := plan_of(run)) is None else f" of {plan.size}"))


if __name__ == "__main__":
    for run_name in sys.argv[1:] or sys.exit(__doc__):
        ship(Store(), run_name)
