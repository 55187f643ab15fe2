"""How a slip is handed on: which equations of a working make an error, and which only carry one."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from ...errors import SnowlabError
from ...records import Assertion
from .arithmetic import value
from .question import Terms

Role = Literal[
    "sound",
    "origin",  # the first false equation
    "slip",  # a later one that is false in itself
    "inherited",  # right as arithmetic, on a wrong value
    "restated",  # false, since it gives a wrong value that was reached before
]


class Step(NamedTuple):
    left: str
    right: str
    role: Role
    worth: Fraction  # of the left side as it is written
    stated: Fraction
    due: Fraction  # what the step would give had there been no slip before it


def worth_of(expression: str) -> Fraction:
    if (worth := value(expression)) is None:
        raise SnowlabError(f"{expression[:40]!r} cannot be worked out. Write whole numbers, as in 4821 × 7 + 30.")
    return worth


def steps(question: Terms, equations: Iterable[Assertion]) -> Iterator[Step]:
    """One for each equation. A wrong value is known again by its digits."""
    mended: dict[str, Fraction] = {}
    given, slipped = set(map(str, question)), False
    for equation in equations:
        left, right = equation.about
        worth, stated = worth_of(left), worth_of(right)
        due = mended.get(left, value(re.sub(r"\d+", lambda n: f"({mended.get(n[0], n[0])})", left)))
        due = worth if due is None else due
        role: Role = "sound" if due == stated else "inherited"
        if worth != stated:
            role = "restated" if right in mended and due == worth else "slip" if slipped else "origin"
            slipped = True
        if due != stated and right not in given and len(right) > 1:
            mended[right] = due
        yield Step(left, right, role, worth, stated, due)
