"""The scorers that turn features into a chance. benchmarks/support.py fits and measures them, and writes their file."""

import json
import math
from collections.abc import Mapping
from functools import cache
from typing import Literal

from ..records import Record
from ..settings import DATA

FILE = DATA / "support.json"
Name = Literal["words", "words+nli"]


class Scorer(Record):
    """A logistic model, with its figures on sources that it was not fitted to."""

    name: Name
    intercept: float
    weights: dict[str, float]
    threshold: float  # the chance from which a mark is suggested
    floor: float = 0.0  # a statement whose words alone give a lower chance keeps that chance
    precision: float
    recall: float
    auroc: float
    measured_on: str

    def chance(self, features: Mapping[str, float]) -> float:
        return 1 / (
            1 + math.exp(-self.intercept - sum(weight * features[name] for name, weight in self.weights.items()))
        )

    @property
    def note(self) -> str:
        """What to say wherever its marks appear."""
        how = "word overlap alone, without the NLI model" if self.name == "words" else "word overlap and an NLI model"
        return (
            f"Marks are suggested by {how}. On {self.measured_on}, {self.precision:.0%} of suggested marks were right "
            f"(precision), and they caught {self.recall:.0%} of the unsupported statements (recall). "
            "They catch fewer where the source is very long."
        )


@cache
def scorer(name: Name) -> Scorer:
    return Scorer(name=name, **json.loads(FILE.read_bytes())[name])
