"""The datasets, one folder each, and the grading that they share."""

from typing import Any

from ..errors import SnowlabError
from .base import SnowballTask, Task
from .counterfactuals.task import Counterfactuals
from .flights.task import Flights
from .primes.task import Primes
from .rules.task import Rules
from .senators.task import Senators
from .terms.task import Terms

TASKS: dict[str, Task[Any]] = {
    task.name: task for task in (Flights(), Primes(), Senators(), Terms(), Rules(), Counterfactuals())
}


def get_task(name: str) -> Task[Any]:
    if name not in TASKS:
        raise SnowlabError(f"There is no task {name!r}. Choose from {', '.join(TASKS)}.")
    return TASKS[name]


def snowball_task(name: str, needed_for: str) -> SnowballTask[Any]:
    if not isinstance(task := get_task(name), SnowballTask):
        raise SnowlabError(f"{needed_for} is for paper 1's tasks: flights, primes and senators.")
    return task
