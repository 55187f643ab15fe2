"""How often the readers agree with labels: `python -m benchmarks.extraction [LABELLED.jsonl]`.

With no file, it scores the labelled recordings. Only rows marked clear count.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from core.datasets.senators.names import surname
from core.engine.recordings import RECORDINGS
from core.grading.examples import recognise
from core.grading.grade import grade_reply
from core.records import Trial
from core.settings import ROOT

Row = dict[str, Any]


@dataclass
class Score:
    rows: int = 0
    wrong_answers: list[str] = field(default_factory=list)
    wrong_claims: list[str] = field(default_factory=list)


def read_jsonl(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def labelled_recordings() -> Iterator[Row]:
    trials = {row["id"]: row for path in RECORDINGS.glob("*.jsonl") for row in read_jsonl(path)}
    for label in read_jsonl(ROOT / "tests" / "data" / "recording_labels.jsonl"):
        yield trials[label["id"]] | label


def _claims(trial: Trial) -> set[str]:
    """Factors, legs as two letters, and surnames. Other kinds are not labelled."""
    plain = {"".join(claim.about) for claim in trial.claims if claim.kind in ("factor", "flight")}
    return plain | {surname(claim.about[0]) for claim in trial.claims if claim.kind == "senator_college"}


def score(rows: Iterable[Row]) -> dict[str, Score]:
    scores: dict[str, Score] = {}
    for row in (row for row in rows if row["clear"]):
        trial = grade_reply(recognise(row["question"]), row["response"], finish=row.get("finish"))
        tally = scores.setdefault(trial.task, Score())
        tally.rows += 1
        if (trial.answer or "none") != row["gold_answer"]:
            tally.wrong_answers.append(row["id"])
        if _claims(trial) != {surname(gold) if trial.task == "senators" else gold for gold in row["gold_claims"]}:
            tally.wrong_claims.append(row["id"])
    return scores


if __name__ == "__main__":
    for task, result in sorted(score(read_jsonl(Path(sys.argv[1])) if sys.argv[1:] else labelled_recordings()).items()):
        answers, claims = (result.rows - len(wrong) for wrong in (result.wrong_answers, result.wrong_claims))
        print(
            f"{task}: answers {answers}/{result.rows}, claims {claims}/{result.rows}",
            *result.wrong_answers,
            *result.wrong_claims,
        )
