"""A term's frequency, and Du et al.'s three measures of its complexity."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ...reading.words import Name, name_of, words

MAX_TITLE = 200

_NO_TERM = re.compile(
    r"(?:lists?|timeline|index|outline|glossary) of .*|.*\(disambiguation\)"
    r"|(?:AD )?\d{1,4}s?(?: (?:BCE?|AD|CE))?|\d{1,2}(?:st|nd|rd|th) (?:century|millennium)(?: (?:BCE?|AD|CE))?"
    r"|\d{4}s? in .*",
    re.I,
)


class Figures(NamedTuple):
    frequency: int  # mentions in the whole corpus, its own title among them
    article_length: int  # in words
    other_terms: int  # that its article mentions
    other_terms_length: int  # the words of their articles


def is_term(title: str) -> bool:
    """Lists and year pages are no terms, though their text counts."""
    return len(title) <= MAX_TITLE and bool(name_of(title)) and not _NO_TERM.fullmatch(title)


def _mentions(text: list[str], openings: Mapping[Name, bool], firsts: set[str]) -> Iterator[Name]:
    for start, word in enumerate(text):
        if word in firsts:
            for end in range(start + 1, len(text) + 1):
                whole = openings.get(name := tuple(text[start:end]))
                if whole is None:
                    break
                if whole:
                    yield name


def measure(lengths: Mapping[str, int], articles: Iterable[tuple[str, str]]) -> dict[str, Figures]:
    """Every term's figures, from each title's length in words. One article is in memory at a time."""
    names = {title: name_of(title) for title, length in lengths.items() if length and is_term(title)}
    longest: Counter[Name] = Counter()  # a name that titles share is one term, with the longest of their articles
    for title, name in names.items():
        longest[name] = max(longest[name], lengths[title])
    openings = {name[:end]: name[:end] in longest for name in longest for end in range(1, len(name) + 1)}
    firsts = {name[0] for name in longest}
    frequency: Counter[Name] = Counter()
    others: dict[str, tuple[int, int]] = {}
    for title, text in articles:
        mentioned = Counter(_mentions(words(text), openings, firsts))
        frequency.update(mentioned)
        if title in names:
            rest = mentioned.keys() - {names[title]}
            others[title] = len(rest), sum(longest[name] for name in rest)
    return {title: Figures(frequency[names[title]] + 1, lengths[title], *others[title]) for title in sorted(names)}
