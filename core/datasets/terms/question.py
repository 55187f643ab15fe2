"""The question about a term, and the plain forms of it that a file may hold."""

import re
import unicodedata
from typing import NamedTuple

from ...errors import SnowlabError
from ...reading.words import words
from ..asking import refuse_worked_example, refusing, spaced, two_questions
from .figures import MAX_TITLE, Figures
from .table import own, shipped

BRIEFLY = "Use two or three short sentences, 45 words at most."
_LINES = 4  # over which one question may run

_OPENING = re.compile(
    r"(?:(?:question|q|user|prompt): ?)?(?:(?:please|briefly|(?:can|could) you),? ){0,3}"
    r"(?:explain|define|describe|tell me about|what(?:'s| is| are| was| were) (?:meant by|the meaning of)"
    r"|(?P<does>what does)|(?P<plain>what(?:'s| is| are| was| were)|who (?:is|was|were)))(?: briefly)?"
    r"(?P<named> the (?:following )?(?:term|concept|entity)\b(?: of\b)?)?[:,]? ",
    re.I,
)
_QUOTED = re.compile(
    r"""(?:["“„«](?P<double>.+?)["”“»]|['‘`](?P<single>.+?)['’`])(?=[.?!,]|$| (?:in|mean|to|briefly)\b)"""
)
_MANNER = re.compile(r",? (?:in (?:[\w-]+ ){0,5}(?:sentences?|words|paragraphs?|terms|detail)|briefly|please)$", re.I)
_TWO_TERMS = re.compile(r'(.+?)["”][.,?]? (?:and|or|(?:and |then )?(?:explain|define))[a-z ]{0,20} ["“](.+)', re.I)
_END = re.compile(r"[.?!](?= |$)|$")


class Term(NamedTuple):
    title: str
    figures: Figures | None = None  # None when no table has it


def known(title: str) -> Term | None:
    """Ours comes first, so that a shipped recording keeps its title whatever corpus is added."""
    for load in shipped, own:
        if (table := load()) and (found := table.title(title)):
            return Term(found, table.figures[found])
    return None


def term(typed: str) -> Term:
    title = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not words(title):
        raise SnowlabError("Give a term with at least one letter or digit, such as Dvorak technique.")
    if len(title) > MAX_TITLE:
        raise SnowlabError(f"The term has {len(title):,} characters. The limit is {MAX_TITLE}.")
    return known(title) or Term(title)


def word(question: Term) -> str:
    return f'Explain the term "{question.title}".'


def _endings(rest: str, does: bool) -> list[str]:
    """What the term may be, shortest first: the stop in "St. Louis" does not end it."""
    ends = [_MANNER.sub("", rest[: end.start()]) for end in _END.finditer(rest[: MAX_TITLE + 60])]
    return [end.removesuffix(" mean") if does else end for end in ends]


def _term_in(text: str) -> Term | None:
    """Without the words "the term", it must be in quotes or in a table: "Explain why..." is no question of ours."""
    text = " ".join(text.split())
    if exact := re.fullmatch(rf'Explain the term "(.+)"\.(?: {re.escape(BRIEFLY)})?', text):
        return term(exact[1])
    opening = _OPENING.match(text)
    if opening is None:
        return None
    rest = text[opening.end() :]
    if quoted := _QUOTED.match(rest):
        title = quoted["double"] or quoted["single"]
        if opening["named"] or (len(title.split()) <= 8 and "?" not in title):
            return term(title if known(title) else title.rstrip(".?,"))
        return known(title)
    if opening["plain"] and not opening["named"]:  # "What is love?" in a file is more likely a stray row
        return None
    endings = _endings(rest, bool(opening["does"]))
    for ending in reversed(endings):
        if found := known(ending) or known(f"{ending}.") or known(re.sub(r"^(?:an?|the) ", "", ending)):
            return found
    if not opening["named"]:
        return None
    whole = (ending for ending in endings if not re.search(r"(?:\b[A-Z]|\b(?:St|Mt|Dr|No|Jr))$", ending))
    return term(next(whole, endings[-1]))


def _starts(lines: list[str]) -> list[int]:
    """The lines that open a question. A later "Describe the history." is an instruction, though History is a term."""
    openings = {i: found for i, line in enumerate(lines) if (found := _OPENING.match(f"{line} "))}
    first = next(iter(openings.values()), None)
    return [
        i
        for i, found in openings.items()
        if not i
        or found["named"]
        or ":" in found[0]
        or _QUOTED.match(lines[i], found.end())
        or (first and first is not found and first[0] == found[0] and i - 1 not in openings)
    ]


def parse(written: str) -> Term | None:
    """The last question of a prompt: any before it are worked examples."""
    lines = [line.strip() for line in spaced(written).splitlines() if line.strip()]
    starts = _starts(lines)
    with refusing(lambda: _term_in(written)):
        for start in reversed(starts):
            if (found := _term_in(" ".join(lines[start : start + _LINES]))) is None:
                continue
            refuse_worked_example(lines[start], "\n".join(lines[start + 1 :]))
            if two := _TWO_TERMS.fullmatch(found.title):
                raise two_questions(two[1], two[2])
            before = lines[start - 1] if start else ""
            if _term_in(before) not in (None, found) and not re.search(r"\b(?:A|Answer):", before):
                raise two_questions(before, lines[start])
            return found
        return _term_in(written)
