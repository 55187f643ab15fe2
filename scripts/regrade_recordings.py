"""Grades the shipped recordings with today's reader, and says what moved.

    python -m scripts.regrade_recordings [--ask]

A new reading can call for probes that were never put. With --ask, the embedded model that wrote the reply answers
them, on the questions that the run's command probes. No stored reply is touched.
"""

import re
import sys
from collections import Counter
from functools import cache

from core.engine.calls import Caller
from core.engine.plan import SWEEP, question_number
from core.engine.recordings import read_recording, shipped_files
from core.engine.trial import run_trial
from core.grading.grade import pending, regraded
from core.models.registry import open_model
from core.records import Trial
from core.store.store import Store

from .ship_recordings import write_recording

_WATCHED = ("answer", "outcome", "snowballed", "hallucinated", "needs_review")


@cache
def _caller(model: str) -> Caller:
    return Caller(open_model(model))


def _probed(trial: Trial) -> Trial:
    return run_trial(trial, Store("sqlite://"), verifier=_caller(trial.verifier or trial.model), parallel=False)


def regrade(name: str, *, ask: bool) -> None:
    path = shipped_files()[name]
    run, before = read_recording(path)
    sample = re.search(r"--probe-first (\d+)", str(run.settings["command"]))
    after = [regraded(trial) for trial in before]
    due = [i for i, t in enumerate(after) if pending(t) and not (sample and question_number(t) >= int(sample[1]))]
    if SWEEP in run.settings or not run.pooled:  # a budget chose which replies to probe, or none is probed
        due = [i for i in due if after[i].asked]
    print(f"{name}: {sum(len(pending(after[i])) for i in due)} probes and controls are due", flush=True)
    for i in due if ask else ():
        after[i] = _probed(after[i])
    pairs = list(zip(before, after, strict=True))
    moved = Counter(key for old, new in pairs for key in _WATCHED if getattr(old, key) != getattr(new, key))
    print("  changed:", ", ".join(f"{key} on {n}" for key, n in moved.items()) or "no verdict")
    if after != before:
        write_recording(path, run, after)


if __name__ == "__main__":
    for run_name in shipped_files():
        regrade(run_name, ask="--ask" in sys.argv)
