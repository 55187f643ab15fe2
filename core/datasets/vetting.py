"""What a plugin's dataset is checked for before it is let in."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..plugins import require_types
from .base import Dataset, Setting

_TYPES = {"title": str, "summary": str, "group": str, "example": str, "kinds": Mapping, "answers": Mapping}
# Each is needed unless the dataset replaces the method whose default calls it.
_NEEDED = {"draw": "questions", "find_claims": "read", "check_claim": "check"}
_UNRELATED = ("", "What is the capital of France?")


def vet(dataset: Dataset[Any], others: Iterable[Dataset[Any]]) -> None:
    require_types(dataset, _TYPES | {"settings": tuple})
    for pair in _NEEDED.items():
        if all(getattr(type(dataset), name) is getattr(Dataset, name) for name in pair):
            raise TypeError(f"it lacks the method {pair[0]}")
    taken = {"seed", "opposite"}
    for setting in dataset.settings:
        if not isinstance(setting, Setting) or setting.default not in setting.choices or setting.name in taken:
            raise ValueError("each setting must be a Setting with a name of its own, and a default among its choices")
        taken.add(setting.name)
    dataset.module("commands")  # which the command line imports for its help
    for text in *_UNRELATED, *(other.example for other in others):
        try:
            parsed = dataset.parse(text)
        except Exception as error:
            raise ValueError(f"its parse must return None for another task's question, but raised {error!r}") from None
        if parsed is not None and text in _UNRELATED:
            raise ValueError(f"its parse must return None for another task's question, but took {text!r}")
