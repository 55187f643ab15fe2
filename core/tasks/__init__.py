"""The datasets, one folder each, and the grading that they share."""

from typing import Any

from ..errors import SnowlabError
from .base import Task
from .flights.task import Flights
from .primes.task import Primes
from .senators.task import Senators

TASKS: dict[str, Task[Any]] = {task.name: task for task in (Flights(), Primes(), Senators())}


def get_task(name: str) -> Task[Any]:
    if name not in TASKS:
        raise SnowlabError(f"There is no task {name!r}. Choose from {', '.join(TASKS)}.")
    return TASKS[name]
