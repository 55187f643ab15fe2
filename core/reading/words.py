"""The words of a text, and of a title."""

import re
from collections.abc import Iterable
from typing import TypeVar

_WORD = re.compile(r"\w+(?:[+#]+(?!\w))?")  # C++ is not C
_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")

Name = tuple[str, ...]
T = TypeVar("T")
_AT_EACH_END = 200


def at_the_ends(found: Iterable[T]) -> list[T]:
    """The first and the last of what was found. A reply that loops has thousands, and its answer is at one end."""
    kept = list(found)
    del kept[_AT_EACH_END:-_AT_EACH_END]
    return kept


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def name_of(title: str) -> Name:
    """The words by which running text mentions a title: "Mercury (planet)" is "mercury"."""
    return tuple(words(_QUALIFIER.sub("", title)))
