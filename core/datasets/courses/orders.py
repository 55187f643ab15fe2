"""Each order in which a reply offers to take the courses."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ...reading.clauses import Clauses
from ...reading.evidence import Mention
from .catalogue import Catalogue
from .links import ARROW, named

BACKWARDS = "It is a valid order when read backwards, which the reply may mean."
LOOSE = "It names a course twice or leaves some free, so it may not be meant as one order."
_OPENING = re.compile(
    r"\b(?:(?:valid|possible|feasible|correct|topological|following|this|one|such) (?:course )?"
    r"(?:order(?:ing)?|sequence|schedule|sort)|in the order|the order(?= is| would be))\b"
)
_LEAD = re.compile(
    r"(?: (?:to|of|for|in which) [a-z ]{1,40}?)?(?: is| (?:would|could|can) be| exists)?"
    r",?(?: \(?(?:for example|e\.g\.|such as|like|as follows),?)?:?\s{1,3}(?:1[.)] |- )?(?:take |complete )?[\[(]?"
)
_OPENS_A_CLAUSE = re.compile(
    r" (?:can|could|is|are|has|have|requires?|needs?|depends?|must|at any|any\w*|before|after)\b"
)
_NEXT = re.compile(
    rf"{ARROW}|,? (?:and )?(?:then|finally) |,? and |, ?|\.?\n{{1,2}} ?(?:\d{{1,3}}[.)]|-) (?:take |complete )?"
)
_NUMBERS_A_LINE = re.compile(r"(?m)^ ?\d{1,3}(?=[.)] )")
_REMARK = re.compile(r" \([^()\n]{0,80}\)")
_OF_A_SEARCH = re.compile(r"\b(?:visit|travers|dfs\b|bfs\b|queue|stack|process|revers|so far|invalid)")
_FREE = re.compile(r"[^\n.]{0,30}\b(?:any order|together|in parallel|simultaneous)")


def orders(catalogue: Catalogue, clauses: Clauses) -> Iterator[Mention]:
    text = clauses.text
    numbering = {match.end() for match in _NUMBERS_A_LINE.finditer(text.plain)}
    names = [name for name in named(catalogue, text.plain) if name.end not in numbering]
    starts = [name.start for name in names]
    for opening in _OPENING.finditer(text.lower):
        at = bisect_left(starts, opening.end())
        if at == len(names) or not _LEAD.fullmatch(text.lower, opening.end(), starts[at]):
            continue
        taken = [names[at]]
        while True:
            remark = _REMARK.match(text.plain, taken[-1].end)
            end = remark.end() if remark else taken[-1].end
            at = bisect_left(starts, end)
            if at == len(names) or not _NEXT.fullmatch(text.lower, end, starts[at]):
                break
            taken.append(names[at])
        if _OPENS_A_CLAUSE.match(text.lower, taken[-1].end):  # "…, 3, and 2 can be taken after 0"
            taken.pop()
        clause, order = clauses.at(*opening.span()), [name.course for name in taken]
        if len(order) < min(3, max(2, len(catalogue.courses))) or _OF_A_SEARCH.search(clause.before):
            continue
        loose = len(set(order)) < len(order) or _FREE.match(text.lower, taken[-1].end)
        backwards = catalogue.broken_by(order) and not catalogue.broken_by(order[::-1])
        doubt = LOOSE if loose else BACKWARDS if backwards else ""
        yield Mention("order", (", ".join(order),), taken[0].start, taken[-1].end, clause.mood, doubt)
