"""A state and a college: generated, worded and parsed."""

import re
from functools import cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from ...errors import SnowlabError
from ...records import Answer
from ..asking import Unclear, cited, last_asked, lead_in, refuse_negated, refusing, spaced, two_questions
from .colleges import FAMOUS_COLLEGES, PAPER_COLLEGES
from .table import by_state, is_known, label

_QUESTION = re.compile(
    r"senator (?:(?:that|who) (?:has )?represented|representing|from|for) (?:the state of )?"
    r"(?P<state>[a-z .]{2,30}?),? (?:and )?"
    r"(?:whose alma mater (?:was|is)|(?:who |that )?(?:graduated from|attended|went to)) "
    r"(?P<college>[^?\n]{1,150}?) ?(?:\?|$)",
    re.I | re.M,
)
# The table says whether there ever was one. Of a woman, a sitting senator or a named one, it says nothing.
_ANY_SENATOR = re.compile(
    r"\b(?:there(?:['’]s)?|has|did|name|find|know(?: of)?)(?: (?:ever|is|was|has|have|had|been|exists?|existed))* "
    r"(?:an?|any|some|at least one) (?:(?:former|past|current) or (?:current|present|former) )?"
    r"(?:U\.? ?S\.? |United States |American )?$",
    re.I,
)
_MORE_THAN_A_COLLEGE = re.compile(
    r"^(?:not|n?either|both)\b|\b(?:n?or|but|who|whose|that|which|before|after|since|until|other than|senator)\b"
    r"|\band (?:was|is|also|later|then|not)\b|\bin \d{4}",
    re.I,
)
_ANOTHER = re.compile(r"\s*(?:and|or|what about|how about) (?!why|who|if|not\b)[^?\n]{1,60}\?", re.I)
_PLAINLY = "Was there ever a US senator that represented the state of Ohio and whose alma mater was MIT?"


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


def _guess(text: str) -> Pair | None:
    match = _QUESTION.search(text)
    return pair(match["state"], match["college"]) if match else None


def parse(written: str) -> Pair | None:
    text = spaced(written)
    if not (found := list(_QUESTION.finditer(text))):
        return _guess(written)
    with refusing(lambda: _guess(written)):
        last = last_asked(text, found, lambda one: (one["state"].lower(), one["college"].lower().rstrip(".")))
        before, college = lead_in(text, last.start()), last["college"]
        refuse_negated(f"{before}senator".replace("whether or not", "whether"), _PLAINLY)
        if not _ANY_SENATOR.search(before):
            raise Unclear(f"{cited(before + last[0])} does not ask whether there ever was one. Ask it so: {_PLAINLY}")
        if _MORE_THAN_A_COLLEGE.search(college) or _several(college):
            raise Unclear(f"{cited(college)} is more than one college's name. Ask about one, and add no condition.")
        if another := _ANOTHER.match(text, last.end()):
            raise two_questions(last[0], another[0])
        return pair(last["state"], college)


def _several(college: str) -> bool:
    return " and " in college and not is_known(college) and all(map(is_known, college.split(" and ")))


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
