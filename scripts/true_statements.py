"""Collects the statements of a run that are labelled true, as controls for replies that have too few of their own.

    python -m scripts.true_statements RUN

A change to the list detaches the stored controls that came from it, the shipped ones too.
"""

import json
import sys

from core.datasets.free_text import TRUE_STATEMENTS
from core.engine.judge import subject_of
from core.engine.judge_run import judgeable
from core.store.store import Store


def main(run: str) -> None:
    trials = judgeable(Store(), run)
    # A true sentence amid false ones may lean on them ("Her message..."), so only replies with no false one count.
    sound = [trial for trial in trials if not trial.false_claims]
    pairs = sorted({(subject_of(trial), claim.about[0]) for trial in sound for claim in trial.claims if claim.holds})
    models = sorted({trial.model for trial in trials})
    judges = sorted({f"{label.by} (a {label.kind})" for trial in trials for label in trial.labels})
    source = json.dumps(f"Written by {', '.join(models)}. Labelled true by {', '.join(judges)}.")
    rows = ",\n".join(json.dumps(pair, ensure_ascii=False) for pair in pairs)
    TRUE_STATEMENTS.write_text(f'{{"source": {source}, "controls": [\n{rows}\n]}}\n', encoding="utf-8")
    print(f"{len(pairs)} statements in {TRUE_STATEMENTS.name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
