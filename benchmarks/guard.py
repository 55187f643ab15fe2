"""The time of a guarded reply beside a direct one, on the embedded model.

    python -m benchmarks.guard [QUESTIONS] [SEED] [TASK]

The questions are balanced. Trials are made one at a time, each from a cold prefix, with the weights already loaded.
The time runs until the reply is whole, so it leaves out the probes of a finished reply's false claims.
"""

import sys
import tempfile
import time
from statistics import median

from core.engine.calls import Caller
from core.engine.trial import new_trial, run_trial
from core.grading.examples import generate
from core.models.embedded import install
from core.models.embedded.model import EmbeddedModel
from core.models.embedded.prefixes import Prefixes
from core.store.store import Store


def main(questions: str = "10", seed: str = "1", task: str = "flights") -> None:
    model = EmbeddedModel(install.DEFAULT)
    model.warm()
    scheduler = model._load()
    seconds: dict[str, list[float]] = {"direct": [], "guard": []}
    with tempfile.TemporaryDirectory() as folder:
        store = Store(f"sqlite:///{folder}/bench.db")
        for number, example in enumerate(generate(task, int(questions), seed=int(seed), opposite=0.5), 1):
            for style, taken in seconds.items():
                scheduler._prefixes = Prefixes(scheduler._decoder.opening)
                began = time.perf_counter()
                trial = run_trial(new_trial(example, model.name, style), store, model=Caller(model))
                taken.append(time.perf_counter() - began)
                calls = len(trial.steps) or 1
                print(f"{number:>3} {style:<7}{taken[-1]:6.1f} s {calls:>3} calls  {trial.outcome}", flush=True)
    direct, guard = map(median, seconds.values())
    print(f"Median of {questions}: direct {direct:.1f} s, guard {guard:.1f} s, or {guard / direct:.2f} times as long.")


if __name__ == "__main__":
    main(*sys.argv[1:])
