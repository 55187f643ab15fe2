"""Reads Reasoning Gym's published replies to course schedules, and compares each answer with the file's own.

python -m benchmarks.courses FOLDER [MODEL...]
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from core.datasets.courses.read import has_code
from core.grading.examples import recognise
from core.grading.grade import grade_reply

ANSWERS = {"true": "yes", "false": "no"}


def counts(path: Path) -> Iterator[dict[str, bool]]:
    for result in json.loads(path.read_text("utf-8"))["results"]:
        example = recognise(result["question"])
        for completion in result["completions"]:
            trial = grade_reply(example, completion["full_model_response"] or "")
            theirs = ANSWERS.get(str(completion["model_answer"]).strip().lower())
            wrong = trial.outcome == "wrong"
            yield {
                "replies": True,
                "truth agrees": example.truth == ANSWERS[result["expected_answer"].lower()],
                "with an answer in the file": theirs is not None,
                "answer agrees": theirs is not None and trial.answer == theirs,
                "answer read where the file has none": theirs is None and trial.answer is not None,
                "sent to review": trial.needs_review,
                "wrong": wrong,
                "wrong, with a false claim": wrong and bool(trial.false_claims),
                "wrong, with code and no claim": wrong and has_code(trial.response) and not trial.claims,
                "right, with a false claim": trial.outcome == "correct" and bool(trial.false_claims),
            }


def main(folder: str, *models: str) -> None:
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for path in sorted(Path(folder).glob("*.json")):
        model = path.stem.partition("-")[2]
        if not models or model.startswith(models):
            for row in counts(path):
                totals[model].update({name: int(held) for name, held in row.items()})
    for model, total in [*totals.items(), ("all", sum(totals.values(), Counter[str]()))]:
        print(f"{model}: {'; '.join(f'{count} {name}' for name, count in total.items())}")


if __name__ == "__main__":
    main(*sys.argv[1:] or sys.exit(__doc__))
