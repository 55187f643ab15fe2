"""Where a reply ends up, when its answer is a number, a date, a choice or a name. It never sees the right answer.

A caller lists the candidates: all words that have the shape of an answer. This finds the one that the reply gives.
"""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from ..records import Span
from . import cues
from .answer import TWO_WAYS
from .clauses import Clauses
from .dates import MONTH
from .quantities import Quantity, quantities
from .text import Text
from .words import at_the_ends, words

SEVERAL = "The reply offers more than one answer."
A_RANGE = "The reply gives a range, and no one answer."
UNFINISHED = "The reply was cut off, and may not have come to its final answer."
_TAGGED = re.compile(
    r"\\(?:boxed|fbox)\{((?:[^{}]|\{(?:[^{}]|\{[^{}]{0,80}\}){0,200}\}){1,300})\}"
    r"|<(?:final_)?answer>([^<]{1,600})<|<\|begin_of_box\|>([^<]{1,300})<|^#### ?([-$\d][\d,./]{0,80}) *$",
    re.M,
)
_BOLD = re.compile(r"\*\*([^*\n]{1,120})\*\*")
_NAMED = re.compile(
    r"(?:\b(?:answer|(?:correct|right|best) (?:option|choice|one)|final (?:result|total))"
    r"(?: (?:to|for) [^\n.:]{0,80}?| here)?(?:,? (?:then|therefore),?)?"
    r"(?: (?:is|was|would be|must be|should be|remains)\b:?| ?[:=]| [–—-] |(?=\n))"
    r"|\bi(?:'d|'ll| would| will) (?:go with|choose|pick))[\s\"'>]{0,6}"
)
_NOT_ITS_OWN = re.compile(r"\b(?:wrong|incorrect|tempting|common|intuitive|obvious|naive|previous|earlier|first) $")
_REFUSED = re.compile(
    r"(?:\bnot|n't|\bnever|\b(?:rather|other) than|\binstead of|\bunlike|\bneither|\bnor|\bno longer|\brul\w+ out"
    r"|\beliminat\w+|\b(?:confused with|mistaken for))"
    r"(?: (?!(?:is|was|are|were|but|sure|certain|only|until|mistaken)\b)\w+){0,2} [\"'(]?$"
)
_THEN_REFUSED = re.compile(
    r"""[)"']?(?: \([^()]{1,40}\))?(?:[ ,:—–-]{1,3}(?:which |this |that )?(?:is |was |would be )?(?:also )?"""
    r"(?:incorrect|wrong|false|a (?:common )?(?:misconception|mistake|myth|guess)|[❌✗])|\? no)"
)
_THEN_NOT = re.compile(r"""[)"']? (?:is|was|are|does|did)(?:n't| not)\b""")
_HEARSAY = re.compile(
    r"\b(?:(?:many|some|people|often|commonly|widely|sometimes)(?: \w+){0,2} (?:think|thought|believe|assume|guess"
    r"|say|expect|mistak)\w*|misconception|myth|formerly|previously|used to be)\b[^,;—]{0,60}$"
)
_ASIDE = re.compile(r"(?:\b(?:than|followed by|ahead of|after|behind|compared (?:to|with)|despite|out of)|, with) "
                    r"(?:the )?$")  # fmt: skip
_TURN = re.compile(
    rf"{cues.DISAVOWAL.pattern}|\b(?:wait(?=\W\W)|sorry|hold on|on (?:second thoughts?|reflection)|i meant?\b"
    r"|(?<!\w )actually)"
)
_EITHER = re.compile(
    r"\W{0,3}(?:(?:or|and/or)(?: (?:\w+ly|maybe|perhaps|else))?(?: in| the)?|(?:maybe|perhaps))\W{1,3}"
)
_KIND_ASKED = re.compile(r"\b(?:which|what) (?:(?!(?:is|was|are|of|did|does)\b)([a-z]{3,}))(?: ([a-z]{4,})(?=\?))?")
_PREDICATED = re.compile(r"\b(?:is|was|are|were|by|called|named|titled) (?:the )?\"?$")
_ASKS_YEAR = re.compile(r"\b(?:(?:what|which) (?:was the )?year|when (?:did|was|were|is|will))\b")
_DATING = re.compile(rf"(?:\b(?:in|of|since|from|until|by|my|the|{MONTH}(?: \d\d?\w*,)?) |\()$")
_RANGE = re.compile(r" ?[-–] ?| to ")
_SIGNS = ("×", "÷", "+", "^")
_COMPUTED = re.compile(r" ?(?:[a-z%/]{1,12} )?(?:[=≈×÷+^*]|[-−/x] \(?\d)")


class Candidate(NamedTuple):
    start: int
    end: int
    key: Hashable  # the same for two that say the same
    given: bool = False  # the question holds it too, so it may be only repeated


class Final(NamedTuple):
    chosen: Candidate | None
    named: bool = False  # the reply calls it its answer, or corrects itself to it
    doubt: str = ""
    others: tuple[Candidate, ...] = ()  # all else that the reply does not reject
    rejected: tuple[Candidate, ...] = ()


def _in_plain(text: Text, pattern: re.Pattern[str]) -> Iterator[Span]:
    """Markup is gone from the plain text, so it is sought in the reply as written."""
    places = range(len(text.plain))
    for found in at_the_ends(pattern.finditer(text.raw)):
        written = found.span(found.lastindex or 0)
        start, end = (bisect_left(places, at, key=lambda i: text.span(i, i + 1)[0]) for at in written)
        if start < end:
            yield start, end


def named_spans(clauses: Clauses) -> list[Span]:
    """What is boxed, tagged, or introduced as the answer, in order."""
    text, found = clauses.text, []
    for cue in at_the_ends(_NAMED.finditer(text.lower)):
        own = not _NOT_ITS_OWN.search(text.lower, max(0, cue.start() - 12), cue.start())
        if own and cue.end() < len(text.plain):
            found.append((cue.end(), clauses.sentences[clauses.number(cue.end())].end))
    return sorted([*found, *_in_plain(text, _TAGGED)])


def bold_spans(text: Text) -> list[Span]:
    """Headings are left out."""
    return [(start, end) for start, end in _in_plain(text, _BOLD) if ":" not in text.plain[end - 1 : end + 1]]


def _rejected(clauses: Clauses, one: Candidate) -> bool:
    lower = clauses.text.lower
    before = lower[max(0, one.start - 90, clauses.sentences[clauses.number(one.start)].start) : one.start]
    return bool(_REFUSED.search(before) or _THEN_REFUSED.match(lower, one.end))


def _all_rejected(clauses: Clauses, found: Sequence[Candidate]) -> set[Candidate]:
    """A rejection reaches along a list, as in "we can rule out A, C and D"."""
    rejected, lower = {one for one in found if _rejected(clauses, one)}, clauses.text.lower
    listed: list[Candidate] = []
    for one in found:
        between = lower[listed[-1].end : min(one.start, listed[-1].end + 8)] if listed else ""
        if between == ", ":
            listed.append(one)
        elif re.fullmatch(r",? (?:and|n?or) " if len(listed) > 1 else r" (?:and|n?or) ", between):
            rejected.update([*listed, one] if _REFUSED.search(lower[: listed[0].start][-90:]) else ())
            listed = []
        else:
            listed = [one] if one in rejected else []
    return rejected


def _in_passing(clauses: Clauses, one: Candidate) -> bool:
    """It is mentioned, and not given as the answer."""
    clause, lower = clauses.at(one.start, one.end), clauses.text.lower
    before = lower[max(clause.sentence.start, one.start - 120) : one.start]
    conceded = clause.link in ("while", "although", "though", "whereas") and "," not in clause.before
    bracketed = before.count("(") > before.count(")")
    denied = _THEN_NOT.match(lower, one.end) and not cues.NEGATION.search(clauses.text.question.lower())
    doubted = clause.mood in ("asked", "unproven") and "," not in clause.before
    past = re.match(r" was [\w ]{1,40} until\b", clause.after)
    return bool(past or conceded or bracketed or denied or doubted or _HEARSAY.search(before) or _ASIDE.search(before))


def _within(candidates: Iterable[Candidate], span: Span) -> list[Candidate]:
    return [one for one in candidates if span[0] < one.end and one.start < span[1]]


def _results(lower: str, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Without the terms of sums."""
    return [
        one
        for one in candidates
        if not _COMPUTED.match(lower, one.end)
        and not lower[max(0, one.start - 3) : one.start].rstrip().endswith(_SIGNS)
    ]


def _nearest_the_question(clauses: Clauses, candidates: Sequence[Candidate]) -> Candidate:
    """Of one sentence's candidates, the first whose clause repeats most of the question."""
    asked = {word for word in words(clauses.text.question) if len(word) > 3}

    def echo(one: Candidate) -> tuple[bool, int]:
        clause = clauses.at(one.start, one.end)
        return clause.link in ("but", "however"), len(asked & set(words(f"{clause.before} {clause.after}")))

    kind = "|".join(word for one in _KIND_ASKED.findall(clauses.text.question.lower()) for word in one if word)
    for one in candidates if kind else ():  # "the film Octopussy", to "Which film?"
        if re.search(rf"\b(?:{kind}),? \"?$", clauses.text.lower[max(0, one.start - 30) : one.start]):
            return one
    lower, clause = clauses.text.lower, clauses.at(candidates[0].start, candidates[0].end)
    if len(clause.before.split()) > 1:  # it is not the subject, as in "The host in Rome was Ada"
        in_clause = _within(candidates, (clause.start, clause.end))
        if told := [one for one in in_clause if _PREDICATED.search(lower, max(0, one.start - 20), one.start)]:
            candidates = candidates[candidates.index(told[0]) :]
    first, best = candidates[0], max(candidates, key=lambda one: echo(one)[::-1])
    turned = next((one for one in candidates if echo(one)[0]), None)
    return turned if turned and echo(turned)[1] >= echo(best)[1] else best if echo(first)[1] < 1 else first


def _unnamed(clauses: Clauses, standing: Sequence[Candidate]) -> Candidate:
    """A reply that works its answer out gives it last. Any other gives it first."""
    lower = clauses.text.lower
    fresh = [one for one in standing if not one.given] or standing
    if lower[lower.rstrip().rfind("\n") + 1 :].strip(" .\n=") == lower[standing[-1].start : standing[-1].end]:
        return standing[-1]  # it has the last line to itself
    bold = [one for span in bold_spans(clauses.text) for one in _within(fresh, span)[:1]]
    if len({one.key for one in bold}) == 1:
        return bold[0]
    first, last = (clauses.sentences[clauses.number(one.start)] for one in (fresh[0], standing[-1]))
    opening, closing = _within(fresh, (first.start, first.end)), _within(standing, (last.start, last.end))
    works = (
        any(sign in lower for sign in "=→") or sum(one.given and not isinstance(one.key, tuple) for one in standing) > 1
    )
    states = first.start < 40 and not re.search(r"[=→]|\b(?:first|step|start)", first.lower) and len(first.text) < 25
    concluded = [one for one in standing if clauses.concludes(one.start) and one.start >= first.end]
    if concluded and (works or concluded[-1] in closing) and not states:
        sentence = clauses.sentences[clauses.number(concluded[-1].start)]
        closing = _within(standing, (sentence.start, sentence.end)) if "=" not in last.text else closing
    elif states or not works or (first != last and len(opening) == 1 and _echoes(clauses, first.lower)):
        return _nearest_the_question(clauses, opening if states else _answering(clauses, fresh))
    return ([one for one in closing if not one.given] or closing)[-1]


def _answering(clauses: Clauses, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those of the first sentence that has any, unless it takes up no word of the question and the next one does."""
    asked = {word for word in words(clauses.text.question) if len(word) > 3}
    first, *later = (list(group) for _, group in groupby(candidates, lambda one: clauses.number(one.start)))
    for group in first, *later[:1]:
        sentence = clauses.sentences[clauses.number(group[0].start)].lower
        if asked & set(words(sentence)) or re.match(r"(?:it|that|they|he|she|there)\b", sentence):
            return group
    return first


def _echoes(clauses: Clauses, sentence: str) -> bool:
    """Whether a sentence with no sum in it takes up the words with which the question ends."""
    asked = [word for word in words(clauses.text.question) if len(word) > 3][-3:]
    return "=" not in sentence and 2 * sum(word in sentence for word in asked) > len(asked)


def _offers_another(lower: str, chosen: Candidate, candidates: Sequence[Candidate]) -> str:
    """The doubt, if the reply sets another candidate beside this one."""
    for one in candidates:
        first, second = sorted((chosen, one), key=lambda candidate: candidate.start)
        between = lower[first.end : min(second.start, first.end + 40)]
        ranged = between == " and " and lower.endswith("between ", 0, first.start)
        numeric = lower[first.end - 1].isdigit() and _RANGE.fullmatch(between)
        listed = between == ", " and re.match(r",? or ", lower[second.end : second.end + 5])
        if one.key != chosen.key and (_EITHER.fullmatch(between) or listed or ranged or numeric):
            return A_RANGE if ranged or numeric else SEVERAL
    return ""


def final_answer(clauses: Clauses, candidates: Iterable[Candidate]) -> Final:
    text, lower = clauses.text, clauses.text.lower
    found = at_the_ends(sorted(candidates, key=lambda one: one.start))
    rejected = _all_rejected(clauses, found)
    kept = [one for one in found if one not in rejected]
    results = _results(lower, kept)
    standing = [one for one in results if not _in_passing(clauses, one)]
    fresh = [one for one in standing if not one.given] or standing
    turns = [cue for cue in _TURN.finditer(lower) if fresh and fresh[0].end <= cue.start() <= fresh[-1].start]
    since = turns[-1].start() if turns else 0
    named = [inside[0] for span in named_spans(clauses) if (inside := _within(results, span))]
    named = [one for one in named if one.start >= since] or ([] if cues.DISAVOWAL.search(lower, since) else named)
    if not named and not standing:
        return Final(None, others=tuple(kept))
    later = [one for one in standing if one.start >= since]
    chosen, doubt = named[-1] if named else _unnamed(clauses, later), ""
    if turns and chosen.start < since and (revised := _unnamed(clauses, later)).key != chosen.key:
        chosen, doubt = revised, TWO_WAYS
    elif len({one.key for one in named}) > 1 and "final" not in lower[named[-2].end :] and not turns:
        doubt = TWO_WAYS
    doubt = _offers_another(lower, chosen, kept) or doubt
    if text.cut and not text.ran_on and not (named and lower[chosen.end :].strip()):
        doubt = UNFINISHED
    corrected = bool(turns) and len({one.key for one in later if not one.given}) == 1
    others = tuple(one for one in kept if one.key != chosen.key)
    return Final(chosen, bool(named) or corrected, doubt, others, tuple(set(found) - set(kept)))


def _dates_something(text: Text, one: Quantity) -> bool:
    year = re.fullmatch(r"(?:1\d|20)\d\d", text.plain[one.start : one.end]) and "year" not in text.question.lower()
    return bool(year and _DATING.search(text.lower, max(0, one.start - 20), one.start) and "=" not in text.plain)


def final_number(clauses: Clauses) -> Final:
    """Each candidate's key is its value, as a Fraction."""
    text = clauses.text
    given = {one.value for one in quantities(text.question, text.question.lower())}
    found = list(quantities(text.plain, text.lower))
    if _ASKS_YEAR.search(text.question.lower()):
        found = [one for one in found if 100 <= one.value < 3000] or found
    else:
        found = [one for one in found if not _dates_something(text, one)]
    if counted := re.search(r"\bhow many (\w+)", text.question.lower()):
        nothing = re.finditer(rf"\b(?:no(?= {counted[1]}\b)|none(?! of))\b", text.lower)
        found += [Quantity(*one.span(), Fraction(0)) for one in nothing]
    return final_answer(clauses, (Candidate(one.start, one.end, one.value, one.value in given) for one in found))
