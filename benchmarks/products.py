"""How well replies to multiplications are read, on Reasoning Gym's published replies.

    python -m benchmarks.products FOLDER [--held-out]

The reader was written with four models' replies in view. --held-out scores the other models.
An outcome is right if it agrees with the file's own extracted answer, compared with the product as a number.
A reply shows working if it has an equals sign or a ruled line after a digit, which is decided without our reader.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from core.grading.examples import recognise
from core.grading.grade import grade_reply
from core.records import Trial

SEEN = ("claude-3.5-sonnet", "gemma-3", "llama-3.3", "deepseek-r1")
_WORKING = re.compile(r"\d[\s)}$*&\\]{0,12}(?:=|---|___|hline)")


def replies(path: Path) -> Iterator[tuple[Trial, bool]]:
    """Each reply that is not empty, graded, and whether the file's own answer is the product."""
    for result in json.loads(path.read_text("utf-8"))["results"]:
        example = recognise(result["question"])
        for completion in result["completions"]:
            if response := (completion.get("full_model_response") or "").strip():
                answer = re.sub(r"[,\s]|\.0*$", "", completion.get("model_answer") or "")
                yield grade_reply(example, response), answer == result["expected_answer"]


def counts(path: Path) -> Counter[str]:
    counted: Counter[str] = Counter()
    for trial, right in replies(path):
        works, red = bool(_WORKING.search(trial.response)), bool(trial.false_claims)
        counted.update(
            {
                "replies": 1,
                "outcome agrees": trial.outcome == ("correct" if right else "wrong"),
                "outcome opposite": trial.outcome == ("wrong" if right else "correct"),
                "wrong with working": works and not right,
                "false step found": works and not right and red,
                "right with working": works and right,
                "right but red": right and red,
            }
        )
    return counted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--held-out", action="store_true")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    for path in sorted(arguments.folder.glob("*.json")):
        if any(model in path.name for model in SEEN) != arguments.held_out:
            total.update(counted := counts(path))
            print(path.stem, {name: int(count) for name, count in counted.items()})
    print("all", dict(total))


if __name__ == "__main__":
    main()
