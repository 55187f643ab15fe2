"""What a paper printed or released about a dataset, to set beside our own runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class PublishedCounts(NamedTuple):
    """One model under one condition, from Zhang et al.'s tables 6 to 11."""

    model: str
    style: str
    temperature: float
    wrong: int
    snowballed: int
    error_note: str | None = None  # where the printed rate and the counts differ
    snowball_note: str | None = None
    questions: int = 500


@dataclass(frozen=True)
class PublishedFit:
    """One of Du et al.'s tables 1 to 3, with the few figures that their text gives."""

    number: int
    factors: tuple[str, ...]
    reported: str  # what else the paper says of this task
    unlike: str  # why ours is not like for like
    log: bool = False
    gpt4: Mapping[str, float] = field(default_factory=dict)  # coefficients, for a step of 1
    gpt4_rate: float | None = None  # hallucinated


class ReleasedQuestions(NamedTuple):
    source: str  # its name in data/sources.json
    files: tuple[str, ...]  # each a JSON list, in the order of asking
