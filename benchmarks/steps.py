"""How well the rules task reads real reasoning: `python -m benchmarks.steps FOLDER`.

FOLDER holds the files of `snowlab fetch proofwriter-replies`. A doubt counts as a disagreement with a label.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from core.datasets.rules.proofwriter import model_of
from core.files.formats import Read, read_trials
from core.records import Trial
from core.settings import ROOT

from .extraction import read_jsonl

LABELS = ROOT / "tests" / "data" / "rules_labels.jsonl"


def graded_replies(path: Path, only: set[str] | None = None) -> dict[str, Trial]:
    """By ProofWriter's id."""
    rows = [row for row in json.loads(path.read_bytes()) if only is None or row["id"] in only]
    reads = read_trials(path.name, json.dumps(rows).encode())
    return {rows[read.number - 1]["id"]: read.trial for read in reads if isinstance(read, Read)}


def reasoning_right(trial: Trial) -> bool | None:
    holds = {claim.holds for claim in trial.claims}
    return False if False in holds else None if None in holds or trial.needs_review else True


def tally(trials: Iterable[Trial]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for trial in trials:
        unread = sum(doubt.topic == "claim" for doubt in trial.doubts)
        counts.update(
            {
                "replies": 1,
                "steps": len(trial.claims),
                "doubts": unread,
                "replies with one": int(unread > 0),
                "answer right": int(trial.outcome == "correct"),
                "answer and reasoning right": int(trial.hallucinated is False),
                "undecided": int(trial.hallucinated is None),
            }
        )
    return counts


def disagreements(trials: Mapping[str, Mapping[str, Trial]]) -> list[str]:
    """Given each model's trials."""
    return [
        f"{label['model']}/{label['id']}"
        for label in read_jsonl(LABELS)
        if reasoning_right(trials[label["model"]][label["id"]]) != label["reasoning_right"]
    ]


if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else sys.exit("Name the folder that holds the recorded replies."))
    graded = {model: graded_replies(path) for path in sorted(folder.glob("*.json")) if (model := model_of(path.name))}
    for model, replies in graded.items():
        print(f"{model}:", ", ".join(f"{count:,} {name}" for name, count in tally(replies.values()).items()))
    missed, total = disagreements(graded), len(read_jsonl(LABELS))
    print(f"Agrees with {total - len(missed)} of {total} labels.", *missed)
