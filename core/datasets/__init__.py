"""The datasets. A built-in one is a folder here whose `dataset.py` has `DATASET`; a plugin's is an entry point."""

import pkgutil
from typing import Any

from ..errors import SnowlabError
from ..plugins import Registry
from .base import Dataset, SnowballDataset

_FOLDERS = (found.name for found in pkgutil.iter_modules(__path__) if found.ispkg)
DATASETS: Registry[Dataset[Any]] = Registry(
    "snowlab.datasets", Dataset, {name: f"{__name__}.{name}.dataset:DATASET" for name in _FOLDERS}
)


def get_dataset(name: str) -> Dataset[Any]:
    if name not in DATASETS:
        raise SnowlabError(f"There is no task {name!r}. Choose from {', '.join(DATASETS)}.")
    return DATASETS[name]


def snowball_tasks() -> list[str]:
    return [name for name, dataset in DATASETS.items() if isinstance(dataset, SnowballDataset)]


def title_of(task: str) -> str:
    return DATASETS[task].title if task in DATASETS else task.capitalize()


def shortened(task: str, line: str) -> str:
    return DATASETS[task].shortened(line) if task in DATASETS else line


def snowball_dataset(name: str, needed_for: str) -> SnowballDataset[Any]:
    if not isinstance(dataset := get_dataset(name), SnowballDataset):
        raise SnowlabError(f"{needed_for} is only for {', '.join(snowball_tasks())}.")
    return dataset
