"""Copies finished runs from the store into data/recordings, marked as recorded.

    python -m scripts.ship_recordings RUN...

Each trial keeps its id, so its link is the same on every installation. No reply is touched.
"""

import sys

from core.engine.intake import RECORDINGS, SHIPPED_PREFIX
from core.engine.plan import Plan
from core.exchange.export import jsonl_lines
from core.records import Run
from core.store.filters import Filter
from core.store.store import Store
from core.tasks.grading import regraded


def ship(store: Store, name: str) -> None:
    run = store.run(name)
    plan = Plan.model_validate(run.settings)
    shipped = Run(
        name=SHIPPED_PREFIX + name,
        origin="recorded",
        settings={**run.settings, "command": plan.command(name)},
        created=run.created,
        listed=True,
    )
    marks = {"origin": "recorded", "run": shipped.name, "listed": True}
    trials = [regraded(trial).model_copy(update=marks) for trial in store.find(Filter(run=(name,))) if trial.answered]
    trials.sort(key=lambda trial: (trial.task, int((trial.slot or "").split("/")[1])))
    RECORDINGS.mkdir(exist_ok=True)
    (RECORDINGS / f"{shipped.name}.jsonl").write_text("".join(jsonl_lines(shipped, trials)), "utf-8")
    print(f"{shipped.name}: {len(trials)} of {plan.size} trials")


if __name__ == "__main__":
    for run_name in sys.argv[1:] or sys.exit(__doc__):
        ship(Store(), run_name)
