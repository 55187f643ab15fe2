"""The rates that Zhang et al.'s printed counts give, in a row for each of their models and conditions."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ..datasets import DATASETS
from ..datasets.papers import PublishedCounts
from .estimates import Estimate, rate


class Published(NamedTuple):
    model: str
    style: str
    temperature: float
    tasks: Mapping[str, PublishedCounts]

    def error_rate(self, task: str) -> Estimate:
        return rate(self.tasks[task].wrong, self.tasks[task].questions)

    def snowball_rate(self, task: str) -> Estimate:
        return rate(self.tasks[task].snowballed, self.tasks[task].wrong)

    def snowball_share(self, task: str) -> Estimate:
        return rate(self.tasks[task].snowballed, self.tasks[task].questions)

    def misprint(self, task: str, measure: str) -> str | None:
        return self.tasks[task].error_note if measure == "error" else self.tasks[task].snowball_note


def published(task: str | None = None) -> list[Published]:
    """The rows that have counts for this task, or else all."""
    rows: dict[tuple[str, str, float], dict[str, PublishedCounts]] = defaultdict(dict)
    for name, dataset in DATASETS.items():
        for counts in dataset.published_counts:
            rows[counts.model, counts.style, counts.temperature][name] = counts
    return [Published(*condition, tasks) for condition, tasks in rows.items() if task is None or task in tasks]
