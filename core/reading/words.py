"""The words of a text, and of a title."""

import re

_WORD = re.compile(r"\w+(?:[+#]+(?!\w))?")  # C++ is not C
_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")

Name = tuple[str, ...]


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def name_of(title: str) -> Name:
    """The words by which running text mentions a title: "Mercury (planet)" is "mercury"."""
    return tuple(words(_QUALIFIER.sub("", title)))
