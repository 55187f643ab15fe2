"""The datasets. A built-in one is a folder here whose `dataset.py` has `DATASET`; a plugin's is an entry point."""

import pkgutil
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from ..errors import SnowlabError
from ..plugins import Registry
from .base import Dataset, SnowballDataset
from .missing import MissingDataset
from .vetting import vet

_FOLDERS = [found.name for found in pkgutil.iter_modules(__path__) if found.ispkg]
# A dataset's name is its page's route, so it may be neither another page's nor one of Streamlit's own.
_ROUTES = (
    *(page.stem for page in (Path(__file__).parents[2] / "pages").glob("*.py")),
    *("app", "auth", "component", "healthz", "media", "oauth2callback", "static"),
)
DATASETS: Registry[Dataset[Any]] = Registry(
    "snowlab.datasets", Dataset, {name: f"{__name__}.{name}.dataset:DATASET" for name in _FOLDERS}, vet, _ROUTES
)


def modules(name: str) -> list[ModuleType]:
    """Each dataset's optional module of this name. The built-in datasets themselves are not loaded for it."""
    own = map(import_module, filter(find_spec, (f"{__name__}.{folder}.{name}" for folder in _FOLDERS)))
    return [*own, *filter(None, (plugin.module(name) for plugin in DATASETS.plugins()))]


def installed_dataset(name: str) -> Dataset[Any]:
    """For making and asking questions."""
    if name not in DATASETS:
        choices = ", ".join(DATASETS)
        raise SnowlabError(f"There is no task {name!r}. Choose from {choices}, or install the plugin that gives it.")
    return DATASETS[name]


def get_dataset(name: str) -> Dataset[Any]:
    """For a stored trial, whose plugin may be gone."""
    return MissingDataset(name) if name not in DATASETS and DATASETS.is_free(name) else installed_dataset(name)


def missing_notice(name: str) -> str:
    """Why a task's trials cannot be regraded. It is empty where they can."""
    return dataset.notice if isinstance(dataset := get_dataset(name), MissingDataset) else ""


def generated_tasks() -> list[str]:
    return [name for name, dataset in DATASETS.items() if not dataset.brought]


def brought_task() -> str:
    """The task under which people's own questions are asked."""
    return next(name for name, dataset in DATASETS.items() if dataset.brought)


def snowball_tasks() -> list[str]:
    return [name for name, dataset in DATASETS.items() if isinstance(dataset, SnowballDataset)]


def title_of(task: str) -> str:
    return DATASETS[task].title if task in DATASETS else task.capitalize()


def twin_of(task: str) -> str:
    """What the task calls the twin of an item."""
    twins = get_dataset(task).twins
    return f"{twins.twin} twin" if twins else "twin"


def shortened(task: str, line: str) -> str:
    return DATASETS[task].shortened(line) if task in DATASETS else line


def snowball_dataset(name: str, needed_for: str) -> SnowballDataset[Any]:
    if not isinstance(dataset := get_dataset(name), SnowballDataset):
        raise SnowlabError(f"{needed_for} is only for {', '.join(snowball_tasks())}.")
    return dataset
