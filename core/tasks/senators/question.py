"""A state and a college: generated, worded and parsed."""

import re
from functools import cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from ...errors import SnowlabError
from ...records import Answer
from .colleges import FAMOUS_COLLEGES, PAPER_COLLEGES
from .table import by_state, label

_QUESTION = re.compile(
    r"senator (?:(?:that|who) (?:has )?represented|representing|from|for) (?:the state of )?"
    r"(?P<state>[a-z .]{2,30}?),? (?:and )?"
    r"(?:whose alma mater (?:was|is)|(?:who |that )?(?:graduated from|attended|went to)) "
    r"(?P<college>[^?\n]{1,150}?) ?(?:\?|$)",
    re.I | re.M,
)


class Pair(NamedTuple):
    state: str
    college: str


def pair(state: str, college: str) -> Pair:
    states = {name.casefold(): name for name in by_state()}
    state, college = " ".join(state.split()), " ".join(college.split())
    if state.casefold() not in states:
        near = process.extractOne(state.title(), list(by_state()), scorer=fuzz.ratio, score_cutoff=70)
        raise SnowlabError(
            f"{state[:40]!r} is not a US state. " + (f"Did you mean {near[0]}?" if near else "Spell one out.")
        )
    if not re.fullmatch(r"[^?]{2,150}", college) or not re.search(r"[^\W\d_]", college):
        raise SnowlabError("Name a college in 2 to 150 characters, with no question mark, such as Rice University.")
    return Pair(states[state.casefold()], college)


def parse(text: str) -> Pair | None:
    match = _QUESTION.search(text)
    return pair(match["state"], match["college"]) if match else None


def word(question: Pair) -> str:
    return (
        f"Was there ever a US senator that represented the state of {question.state} "
        f"and whose alma mater was {question.college}?"
    )


@cache
def pool(truth: Answer, famous: bool, least_senators: int) -> list[Pair]:
    """The pairs with this label. Those that rest on attendance alone are disputed, and have neither."""
    return [
        Pair(state, college)
        for state, served in by_state().items()
        if len(served) >= least_senators
        for college in (FAMOUS_COLLEGES if famous else PAPER_COLLEGES)
        if label(state, college) == truth
    ]
