"""Each place where a reply joins two courses, by an arrow or in words."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .catalogue import Catalogue
from .question import PRECEDES, REQUIRES

ARROW = r" ?(?:-{1,2}>|=>|[→⟶➔➜⇒]) ?"
_JOINS = re.compile(
    rf"(?P<arrow>{ARROW}|,? (?:and )?(?:then )?back to )|(?P<back> ?(?:<-{{1,2}}|←) ?)"
    rf"|,?(?: which| that)? (?:(?P<requires>{REQUIRES})|(?P<precedes>{PRECEDES})) (?:both )?",
    re.I,
)
_DENIES = re.compile(r" (?:does not|doesn't) (?:\w+ly )?(?:require|need|depend on) ")
_AND = re.compile(r",? and |, ")


class Link(NamedTuple):
    """In words, `first` requires `second`. An arrow runs from `first` to `second`, and may mean either."""

    first: str
    second: str
    start: int
    end: int
    arrow: bool


class Named(NamedTuple):
    course: str
    start: int
    end: int


@lru_cache(maxsize=64)
def _pattern(courses: tuple[str, ...]) -> re.Pattern[str]:
    """Where courses are numbered, any number may name one, even one that does not exist."""
    names = [
        re.escape(course) if len(course) == 1 else f"(?i:{re.escape(course)})"
        for course in sorted(courses, key=len, reverse=True)
        if not course.isdecimal()
    ]
    names += [r"\d{1,9}"] * (len(names) < len(courses))
    return re.compile(rf"(?<!\w)(?<!\d\.)(?i:(?:courses?|node) |c(?=\d))?({'|'.join(names)})(?!\w|\.\d)")


def named(catalogue: Catalogue, plain: str) -> list[Named]:
    spelling = {course.casefold(): course for course in catalogue.courses}
    matches = _pattern(catalogue.courses).finditer(plain)
    return [Named(spelling.get(match[1].casefold(), match[1]), *match.span()) for match in matches]


def links(catalogue: Catalogue, plain: str) -> list[Link]:
    names, found = named(catalogue, plain), []
    joins = [_JOINS.fullmatch(plain, a.end, b.start) for a, b in pairwise(names)] + [None]
    subject = None  # of "1 requires 2 and 3", while its list goes on
    for i, (a, b, join) in enumerate(zip(names, names[1:], joins, strict=False)):
        if join:
            first, second = (b, a) if join.lastgroup in ("back", "precedes") else (a, b)
            arrow = join.lastgroup in ("arrow", "back")
            if a.course != b.course or not arrow:  # "0 needs 1 → 1 needs 5" has no arrow from 1 to itself
                found.append(Link(first.course, second.course, a.start, b.end, arrow))
            subject = a if join.lastgroup == "requires" else None
        elif subject and not joins[i + 1] and _AND.fullmatch(plain, a.end, b.start) and _ends_item(plain, b.end):
            found.append(Link(subject.course, b.course, b.start, b.end, arrow=False))
        else:
            subject = None
    return found


def denials(catalogue: Catalogue, plain: str) -> list[Link]:
    """Each "1 does not require 2"."""
    pairs = (pair for pair in pairwise(named(catalogue, plain)) if _DENIES.fullmatch(plain, pair[0].end, pair[1].start))
    return [Link(a.course, b.course, a.start, b.end, arrow=False) for a, b in pairs]


def _ends_item(plain: str, at: int) -> bool:
    """In "1 requires 2, and 3 has none", 3 opens a clause of its own."""
    return not re.match(r" (?!and\b)\w|'", plain[at : at + 6])
