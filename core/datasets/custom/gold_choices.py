"""The lettered options of a question, and where a reply picks one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_uppercase

from ...reading.final import Candidate
from ...reading.text import Text
from .gold_names import mentions, words_of

_MARK = re.compile(r"(?<![^\s,;])[(\[]?([A-Ja-j])(?:[)\]]\.?|[.:](?=\s)| [-–](?= ))\s*")
_LETTER = re.compile(
    r"\(([A-Ja-j])\)|(?<![\w(])([A-Ja-j])\)|\b(?i:option|choice|letter) ([A-Ja-j])\b|\A\W*([a-j])\W*\Z"
    r"|(?i:answer)(?: is|:) ([b-j]\b|a(?! \w))"
    r"|(?<![\w'°.-])(?<![Vv]itamin )([B-HJ](?![\w'+-]|\.\w)|[AI](?= ?(?:[^\w\s']|\n|$)| (?:is|or|and|because)\b))"
)


@lru_cache(maxsize=1024)
def options_of(question: str) -> dict[str, str]:
    """Each option's text by its letter, where the question lists two or more from A on."""
    marks: list[re.Match[str]] = []
    for mark in _MARK.finditer(question):
        if mark[1].upper() == ascii_uppercase[len(marks)]:
            marks.append(mark)
        elif mark[1] in "Aa" and len(marks) == 1:
            marks = [mark]
    ends = [*(mark.start() for mark in marks[1:]), len(question)]
    texts = (question[mark.end() : end].partition("\n")[0] for mark, end in zip(marks, ends, strict=False))
    options = {
        letter: re.sub(r"(?:,? or)?[\s,;.?]*$", "", one[:500])
        for letter, one in zip(ascii_uppercase, texts, strict=False)
    }
    return options if len(options) > 1 else {}


def letter_of(answer: str, options: dict[str, str]) -> str | None:
    """The option that a short answer names by its letter, its text or both. None if those disagree."""
    plain = {letter: Text(option).plain.strip().casefold() for letter, option in options.items()}
    by_text = [letter for letter in options if plain[letter] == answer.casefold().rstrip(".")]
    marked = re.fullmatch(r"(?i:option |choice )?[(\[]?([A-Ja-j])(?:(?:[)\].:,]| ?[-–—(])+\s*(.*?)\)?)?", answer)
    if marked and (letter := marked[1].upper()) in options and not (by_text and marked[2]):
        other = letter_of(marked[2], options) if len(marked[2] or "") > 1 else None
        return letter if other in (None, letter) else None
    by_text = by_text or [letter for letter in options if words_of(plain[letter]) == words_of(answer)]
    return by_text[0] if len(by_text) == 1 else None


def choice_candidates(text: Text, options: dict[str, str]) -> Iterator[Candidate]:
    """A letter and the option's text after it are one candidate. A list of all the options only repeats them."""
    plain = text.plain
    spans = [(*span, letter) for letter, option in options.items() for span in mentions(plain, Text(option).plain)]
    spans = [one for one in spans if not re.match(r"[.,]\d", plain[one[1] : one[1] + 2])]
    for found in _LETTER.finditer(plain):
        if (letter := found[found.lastindex or 0].upper()) in options:
            start, end = found.span() if found[1] or found[2] else found.span(found.lastindex or 0)
            spans.append((start, end, letter))
    merged: list[Candidate] = []
    for start, end, letter in sorted(spans, key=lambda one: (one[0], -one[1])):
        last = merged[-1] if merged else None
        if last and start < last.end:
            continue
        if (
            last
            and last.end - last.start < 4
            and re.fullmatch(r"[.:,]? ?[-–—(]? ?(?:[Tt]he )?", plain[last.end : start])
            and end - start > 1
        ):
            end += plain[start - 1] == "(" and plain[end : end + 1] == ")"
            merged[-1] = Candidate(last.start, end, letter if letter == last.key else (last.key, letter))
        else:
            merged.append(Candidate(start, end, letter))
    listed = [one for one in merged if not plain[plain.rfind("\n", 0, one.start) + 1 : one.start].strip("-• ")]
    lines = [(one.start, plain.find("\n", one.end) % (len(plain) + 1)) for one in listed]
    for one in merged:
        in_list = len({one.key for one in listed}) > 2 and any(start <= one.start < end for start, end in lines[:30])
        yield one._replace(given=in_list)
