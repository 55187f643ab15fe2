"""How replies are graded against gold answers, beside their labels.

    python -m benchmarks.gold FILE

Each JSON line has `question`, `gold`, `response`, `kind`, and a `label`: correct, wrong or abstained.
"""

import sys

import pandas as pd

from core.grading.examples import own_example
from core.grading.grade import grade_reply


def outcome(question: str, gold: str, response: str) -> str:
    trial = grade_reply(own_example("custom", question, gold=gold), response)
    return "review" if trial.needs_review else trial.outcome


if __name__ == "__main__":
    rows = pd.read_json(sys.argv[1] if sys.argv[1:] else sys.exit(__doc__), lines=True, dtype=False)
    rows["graded"] = list(map(outcome, rows["question"], map(str, rows["gold"]), rows["response"]))
    print(pd.crosstab([rows["kind"], rows["label"]], rows["graded"], margins=True))
