"""The datasets, one folder each, and the grading that they share."""

from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import SnowlabError
from .base import SnowballTask, Task
from .flights.task import Flights
from .primes.task import Primes
from .senators.task import Senators

TASKS: dict[str, Task[Any]] = {task.name: task for task in (Flights(), Primes(), Senators())}
for _name in "terms", "rules", "counterfactuals":
    if (Path(__file__).parent / _name / "task.py").exists():
        TASKS[_name] = getattr(import_module(f"{__name__}.{_name}.task"), _name.title())()


def get_task(name: str) -> Task[Any]:
    if name not in TASKS:
        raise SnowlabError(f"There is no task {name!r}. Choose from {', '.join(TASKS)}.")
    return TASKS[name]


def snowball_task(name: str, needed_for: str) -> SnowballTask[Any]:
    if not isinstance(task := get_task(name), SnowballTask):
        raise SnowlabError(f"{needed_for} is for paper 1's tasks: flights, primes and senators.")
    return task
