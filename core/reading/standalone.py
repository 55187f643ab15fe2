"""Any reply, cut into statements that can be read without the rest of it. Each keeps its span in the reply."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ..records import Assertion, Reading
from .referents import VERB, Referents
from .statements import CLOSED, COURTESY, GOES_ON, IGNORANCE, KIND, asserted_from, sentence_spans
from .text import Text

_LONGEST_LEAD = 300  # characters of a lead-in, a column's name or a question that a statement carries
_PROSE = -1  # the depth of a line that is in no list
_BULLET = re.compile(r"(?:[-+•]|\d{1,2}[.)]) (?=\S)")
_FENCE = re.compile(r"^[ \t]{0,12}(?:```|~~~)[\w+#-]{0,20}[ \t\r]*$", re.M)
_TABLE_RULE = re.compile(r"[|: -]*-[|: -]*")
_SOURCE = (
    r"(?:the |this |these )?(?:(?:given|provided|above|available) )?"
    r"(?:passages?|sources?|text|documents?|article|context|excerpt|information)(?: \d(?:(?:,|,? and) \d){0,4})?"
    r"(?: (?:provided|given|above))?"
)
_SILENT_SOURCE = re.compile(
    rf"\b{_SOURCE} (?:do(?:es)?(?: not|n't)|did not|never) (?:\w+ly )?"
    r"(?:say|mention|provide|contain|specify|state|give|include|offer|address|discuss|answer|indicate|explain|name)"
    rf"|\bnot (?:\w+ly )?(?:mentioned|specified|stated|provided|given|addressed) (?:in|by) {_SOURCE}"
    rf"|\bno (?:\w+ )?(?:mention|information)\b.{{0,150}} in {_SOURCE}|\bnone of {_SOURCE}"
    rf"|(?:\b(?:unable|not possible|impossible) to|\bcannot be) (?:answer|determine)\w*\b.{{0,150}}\b{_SOURCE}"
    r"|^unable to answer"
)
_ASIDE = re.compile(r"(?:\w,? (?:but|(?:al)?though) [\w ]{0,15}|\()$")  # "It is 5 m, though the text does not say so."
_ATTRIBUTION = re.compile(rf"(?:based on|according to|as (?:stated|mentioned) in) {_SOURCE}[,:] ")
_CITATION = re.compile(r" ?[(\[](?:(?:passages?|sources?):? [\d, and&]{1,20})[)\]]| ?\[\d{1,2}\]", re.I)
_ANNOUNCES = re.compile(r"(?:(?:sure|certainly|of course)\W+)?(?:here(?:'s| is| are)|below (?:is|are)) ", re.I)
_SAYS_NOTHING = re.compile(r"\b(?:summary|answer|response|overview|explanation|key points|conclusion|them)\b", re.I)
_ANSWER_LABEL = re.compile(r"(?:the )?(?:final |short )?answer(?: is:?|:) ", re.I)
_SIGNABLE = re.compile(r"\d+|\b[A-G]\b")
_FORMULA = re.compile(r"[^$\n]{0,200}(?<![ (/-])\$(?!\d)")  # the rest of "$3 + 4$"
_SELF = re.compile(r"as an ai\b|i(?:'m| am) (?:an ai|a language model)|(?:good luck|enjoy)\b")


class _Piece(NamedTuple):
    start: int
    end: int
    words: str = ""  # of a table's row, with the names of its columns
    lead: str = ""


def _lines(text: Text) -> Iterator[list[tuple[int, int]]]:
    """The sentences of each line that is not in a block of code."""
    fences = [fence.start() for fence in _FENCE.finditer(text.raw, text.reasoning[-1][1] if text.reasoning else 0)]
    breaks = [found.start() for found in re.finditer("\n", text.plain)]
    for _, line in groupby(sentence_spans(text), lambda span: bisect_right(breaks, span[0])):
        spans = list(line)
        if not bisect_right(fences, text.span(*spans[0])[0]) % 2 and not _FENCE.match(text.plain[slice(*spans[0])]):
            yield spans


def _written(text: Text, start: int, end: int) -> str:
    """The plain words, with the signs of "$5", "#1" and "C#", which Text takes for markup."""

    def signed(word: re.Match[str]) -> str:
        since, to = text.span(start + word.start(), start + word.end())
        if word[0].isalpha():
            return word[0] + "#" * text.raw.startswith("#", to)
        sign = text.raw[max(0, since - 1) : since]
        return sign + word[0] if sign == "#" or (sign == "$" and not _FORMULA.match(text.raw, to)) else word[0]

    return _SIGNABLE.sub(signed, text.plain[start:end])


def _lead(words: str) -> str:
    """A heading or lead-in as an item carries it. "Here is a summary:" tells nothing of the item."""
    words = words.strip(": ")
    if attribution := _ATTRIBUTION.match(words.lower()):
        words = words[attribution.end() :]
    if announces := _ANNOUNCES.match(words):
        words = words[announces.end() :]
    empty = _SAYS_NOTHING.search(words) or re.fullmatch(rf"(?:based on|according to) {_SOURCE}", words.lower())
    if empty or len(words) > _LONGEST_LEAD or COURTESY.match(words.lower()):
        return ""
    words = re.sub(r" (are|were)(?: as follows)?$", lambda verb: " include" + "d" * (verb[1] == "were"), words)
    return words[:1].upper() + words[1:]


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip("| ").split("|")]


def _is_title(words: str) -> bool:
    return len(words.split()) < 7 and not (CLOSED.search(words) or VERB.search(words) or re.search(r":|\d|\|", words))


def _depth(line: str, margin: str) -> int:
    """How deep in a list a line stands. `margin` is what precedes it as written, where "*" and "#" still show."""
    if not (_BULLET.match(line) or margin.endswith("* ")):
        return _PROSE
    return 2 * (len(margin) - len(margin.lstrip())) + (not line[0].isdigit())


def _pieces(text: Text) -> Iterator[_Piece]:
    """Sentences and rows. Headings and lead-ins are not among them, but go with the items that they introduce."""
    lines = list(_lines(text))
    whole = [_written(text, spans[0][0], spans[-1][1]) for spans in lines]
    leads: list[tuple[int, str]] = []  # each with the depth of its line
    columns: list[str] = []
    depth, announced = _PROSE, False  # after a lead-in, short lines are items even without bullets
    for spans, line, following in zip(lines, whole, [*whole[1:], ""], strict=False):
        start, end = spans[0][0], spans[-1][1]
        if _TABLE_RULE.fullmatch(line):
            continue
        if "|" in line and "|" in following and _TABLE_RULE.fullmatch(following):
            columns = [name[:_LONGEST_LEAD] for name in _cells(line)]
            leads = leads if depth == _PROSE else []  # a list has used them
            continue
        if columns and "|" in line:
            cells = (f"{name}: {cell}".lstrip(": ") for name, cell in zip(columns, _cells(line), strict=False) if cell)
            yield _Piece(start, end, "; ".join(cells), leads[-1][1] if leads else "")
            continue
        columns, at = [], text.span(start, end)[0]
        margin = text.raw[max(0, at - 20) : at].rpartition("\n")[2]
        depth = _depth(line, margin)
        announced = announced and depth == _PROSE and not margin and _is_title(line) and not _BULLET.match(following)
        depth = 0 if announced else depth
        leads = [held for held in leads if held[0] < depth]
        lead = ": ".join(words for _, words in leads[-2:] if words)
        if bullet := _BULLET.match(text.plain, *spans[0]):
            spans[0] = bullet.end(), spans[0][1]
        last = _written(text, *spans[-1])
        run_of_titles = not margin and _is_title(following) and not _BULLET.match(following)
        heading = depth == _PROSE and len(spans) == 1 and not CLOSED.search(last)
        heading = heading and ("#" in margin or (_is_title(last) and not run_of_titles))
        if following and (last.endswith(":") or heading):
            leads.append((depth, _lead(last)))
            spans, announced = spans[:-1], last.endswith(":")
        yield from (_Piece(*span, lead=lead) for span in spans)


def _asserted(lower: str) -> int | None:
    """Where a sentence starts to assert, past "According to the text," or "The text does not say, but"."""
    at = asserted_from(lower)
    silent = None if at is None else _SILENT_SOURCE.search(lower, at)
    if silent and not _ASIDE.search(lower, max(0, silent.start() - 30), silent.start()):
        turn = GOES_ON.search(lower, silent.end())
        at = turn.end() if turn and not _SILENT_SOURCE.search(lower, turn.end()) else None
    if at is not None and (attribution := _ATTRIBUTION.match(lower, at)):
        return attribution.end()
    return at


def _as_answer(said: str, question: str) -> str | None:
    """A bare answer, such as "1865." or "Yes.", with its question."""
    label = _ANSWER_LABEL.match(said)
    answer = said[label.end() if label else 0 :].rstrip(".!")
    words = answer.split()
    is_clause = VERB.search(answer) or ": " in answer or (len(words) > 2 and sum(word.islower() for word in words) > 2)
    if is_clause and not re.fullmatch(r"(?i:yes|no),? (?:it|he|she|they|there) \S+(?: not)?", answer):
        return None
    asked = " ".join(question.split())
    asked = asked if len(asked) <= _LONGEST_LEAD else f"…{asked[-_LONGEST_LEAD:].partition(' ')[2]}"
    return f'The answer to "{asked}" is: {answer}.'


def read_standalone(text: Text, question: str) -> Reading:
    """A reply abstains when it asserts nothing, and pleads ignorance or that its source is silent."""
    found: dict[str, Assertion] = {}
    referents, unfinished = Referents(question), False
    last = len(text.plain.rstrip())
    for start, end, row, lead in _pieces(text):
        if (offset := 0 if row else _asserted(text.lower[start:end])) is None:
            continue
        start += offset
        said, lower = row or _CITATION.sub("", _written(text, start, end)).strip(), text.lower[start:end]
        if text.cut and end >= last and not CLOSED.search(said):
            unfinished = True
            continue
        if not re.search(r"\w", said) or said.endswith(("?", ":")) or COURTESY.match(lower) or _SELF.match(lower):
            continue
        answer = _as_answer(said, question) if not (lead or row) and (not found or _ANSWER_LABEL.match(said)) else None
        if not (answer or lead or re.search(r"[^\W\d]|[=<>]", said)):
            continue
        said = said[0].upper() + said[1:] if offset else said
        said = said if answer else re.sub(r"^(?:Final |Short )?[Aa]nswer: ", "", said)
        resolved = said if row else referents.resolved(said)
        if resolved != said and _asserted(resolved.lower()) is None:  # "It does not say why."
            continue
        words = answer or (f"{lead}: {resolved}" if lead else resolved)
        found.setdefault(words, Assertion(kind=KIND, about=(words,), span=text.span(start, end)))
    abstained = not found and bool(IGNORANCE.search(text.lower) or _SILENT_SOURCE.search(text.lower))
    return Reading(abstained=abstained, unfinished=unfinished, assertions=tuple(found.values()))
