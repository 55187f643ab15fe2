"""A question that someone brought."""

from typing import NamedTuple


class Case(NamedTuple):
    question: str
    source: str = ""  # the text that the reply should rest on
    gold: str | None = None  # the right answer, as it was given
