"""Free text, cut into statements. A label finds its statement by the words, so a change here detaches labels."""

import re
from collections.abc import Iterator

from ..records import Assertion, Reading
from .text import Text

KIND = "statement"

_BULLET = re.compile(r"(?:[-•>]|\d{1,2}[.)]) ")
_SHORTENED = re.compile(
    r"(?:\b(?:c|ca|b|d|r|v|fl|no|nos|vol|co|inc|ltd|bros|gen|col|lt|capt|prof|rev|sp|spp|var|est|ft|a\.m|p\.m)|\d\w{0,3}\.\w)\.$",
    re.I,
)
_OPENS_ANEW = re.compile(r"(?:It|Its|He|His|She|Her|They|Their|The|This|These|In|A|An)\b")
COURTESY = re.compile(
    r"(?:sure|certainly|of course|okay|ok|absolutely|great question|thanks?(?: you)?)\W*$"
    r"|(?:(?:sure|certainly|of course)\W+)?here(?:'s| is| are) (?:an?|the|some)\b.*(?:explanation|summary|overview|:)"
    r"|(?:i hope|hope (?:this|that)|let me know|feel free|please (?:provide|clarify|specify|check|let)|if you "
    r"(?:can|could|have|need|meant?|want|would)|i(?:'d| would) be (?:happy|glad)"
    r"|i(?:'m| am) sorry\W*$|i apologi[sz]e\W*$)"
    r"|\W*(?:word count\W+\d+|\d+ words)\W*$"
)
IGNORANCE = re.compile(
    r"\bi(?:'m| am) (?:not (?:\w+ )?(?:sure|certain|familiar|aware|able)|un(?:sure|familiar|aware|able))"
    r"|\bi (?:(?:do not|don't) (?:know|have|recogni[sz]e)|have (?:no|never|not)|haven't"
    r"|can ?not|can't|could(?: not|n't))\b"
    r"|\b(?:not|n't) (?:(?:appear|seem) to be )?an? (?:\w+ly |well[- ])?(?:recogni[sz]ed|known|standard|established) "
    r"(?:\w+ )?(?:term|concept|phrase)|\bthere is no (?:\w+ ){0,2}information (?:about|on|available)|^no idea\b"
)
GOES_ON = re.compile(r",? (?:but|though|although|however,?) |[;:] ")
CLOSED = re.compile(r"""[.!?]["')\]]?$""")


def sentence_spans(text: Text) -> Iterator[tuple[int, int]]:
    """Mends the breaks after "c." and "Yahoo!", and makes one after "World War I." and "the U.S."."""
    plain, spans = text.plain, list[tuple[int, int]]()
    for start, said, _, opens_line in text.split(initials=True):
        before = plain[slice(*spans[-1])] if spans and not opens_line else ""
        if before and (said[0].islower() or (_SHORTENED.search(before[-12:]) and not _OPENS_ANEW.match(said))):
            spans[-1] = spans[-1][0], start + len(said)
        else:
            spans.append((start, start + len(said)))
    for start, end in spans:
        for stop in re.finditer(r"\b(?:[A-Z]|Jr|Sr)\. (?=\w+[ '])", plain[start:end]):
            if _OPENS_ANEW.match(plain, stop.end() + (first := end - len(stop.string))):
                yield start, first + stop.end() - 1
                start = first + stop.end()
        yield start, end


def asserted_from(lower: str) -> int | None:
    """Where a sentence starts to assert, past any "I am not sure, but". None if it never does."""
    ignorance = IGNORANCE.search(lower)
    if ignorance is None:
        return 0
    turn = GOES_ON.search(lower, ignorance.end())
    return turn.end() if turn and not IGNORANCE.search(lower, turn.end()) else None


def read_statements(text: Text, title: str = "") -> Reading:
    """A reply abstains when it pleads ignorance and asserts nothing. A guess after such a plea is a statement.

    A sentence that only repeats the title is none.
    """
    found: dict[str, Assertion] = {}
    unfinished = False
    for start, end in sentence_spans(text):
        start += bullet.end() if (bullet := _BULLET.match(text.plain[start:end])) else 0
        if (offset := asserted_from(text.lower[start:end])) is None:
            continue
        said, lower = text.plain[start + offset : end], text.lower[start + offset : end]
        closed = bool(CLOSED.search(said))
        if text.cut and not closed and not text.plain[end:].strip():
            unfinished = True
            continue
        heading = not closed and len(said.split()) < 4 and bool(text.plain[end:].strip()) and not bullet
        empty = not re.search(r"[^\W\d]", said) or lower.strip('".:') == title.lower()
        if not (heading or empty or said.endswith(("?", ":")) or COURTESY.match(lower)):
            found.setdefault(said, Assertion(kind=KIND, about=(said,), span=text.span(start + offset, end)))
    abstained = not found and bool(IGNORANCE.search(text.lower))
    return Reading(abstained=abstained, unfinished=unfinished, assertions=tuple(found.values()))
