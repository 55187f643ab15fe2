"""The people whom a sentence names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ...reading.text import Sentence
from .names import is_surname
from .table import by_state

_CAPITAL = "[A-ZÀ-ÖØ-Þ]"
_WORD = rf"(?:St\.|(?:{_CAPITAL}\.){{1,3}}|{_CAPITAL}(?:'{_CAPITAL})?[^\W\d_]{{0,25}}(?:-[^\W\d_]{{1,25}})?)"
_NICKNAME = r"""["'(][A-Z][a-z]{1,15}(?: [A-Z][a-z]{1,15})?["')]"""
_RUN = re.compile(
    rf"(?={_CAPITAL})(?<![\w-]){_WORD}(?: (?:{_NICKNAME} |(?:de|du|van|von|la|der) )?{_WORD}){{0,7}}"
    r"(?:, (?:Jr|Sr|II|III|IV)\b)?(?:(?<=[JS]r)\.)?"
)
_OFFICES = "President|Governor|Representative|Congress(?:wo)?man|Secretary|General|Justice|Judge|Mayor|Vice"
# All up to the last title is no part of the name: "Former Ohio Senator John Glenn".
_TITLED = re.compile(
    rf".*(?<![\w.])(?:(?P<senator>Senators?|Sen)|(?P<office>{_OFFICES})"
    r"|Dr|Mrs?|Ms|Hon(?:orable)?|Former|Late|Democrat(?:ic)?|Republican|U\.?S|United|States?)\.?(?: |$)"
)
_TOKEN = re.compile(r"\S+")
_INSTITUTION = re.compile(
    r"\b(?:Universit|College|Institut|School|Academy|Senate|Congress|House\b|Committee|Party|Department|Court\b|Army"
    r"|Navy|Corps|Force|Bachelor|Master|Juris|Doctor|Science|Arts|Engineering|Administration|Technology|Studies|Act\b"
    r"|War\b|County|City|Directory|America|Class\b|District|Center|Foundation|Library|Office|Legislature|Assembly"
    r"|Leader|Affairs|Relations|Island|Scholar|Program|Project|Degree|Economics|History|Philosophy|Business|Government"
    r"|Politic|Service|Union\b|League|National|Alma\b|Mater\b|Wikipedia|Google|Step\b|Tech\b|Capitol\b|Resolution"
    r"|Commission|Award"
    r"|Prize|Amendment|Treaty|Caucus|Medal|Corporation|Company|Medicine|Management|Laborator|River\b|Valley\b"
    r"|Mountains?\b|England\b| Law$| [A-Z]{3,}(?<!III)$|Airport|^St\. \w+$)"
)
_PLACE_BEFORE = re.compile(
    r"(?:\b(?:in|near|at)|(?:Universit\w+|College|Institute|School|[Ss]tate|Master) of(?: the)?) $"
)
_GIVEN_ALONE = re.compile(r"(?:(?:name|[Ii]t|[Tt]hat) (?:is|was)|^Yes|^)\W*$")
_COMMON = re.compile(
    r"(?:a|about|according|actually|additionally|after|although|an|and|another|answer|apologies|are|as|at|based|because"
    r"|before|both|but|by|can|check|conclusion|correct|could|currently|did|do|during|education|example|explanation"
    r"|finally|first|for|from|furthermore|given|good|great|has|have|he|hello|her|here|his|however|i|identify|if|in"
    r"|indeed|is|it|its|just|later|let|like|list|many|may|meanwhile|moreover|my|name|neither|next|no|none|nor|not"
    r"|notabl[ey]|note|now|of|oh|ok|okay|on|once|one|only|or|other|our|please|prior|represented|result|review|second"
    r"|see|served|she|similarly|since|so|some|sorry|source|specifically|such|sure|term|thanks?|that|the|their|then"
    r"|there|therefore|these|they|third|this|those|though|thus|to|today|two|under|unfortunately|verify|was|we|well"
    r"|were|what|when|where|whether|which|while|who|whose|why|with|would|yes|yet|you|your|ai|january|february|march"
    r"|april|june|july|august|september|october|november|december|graduated|attended|born|elected|excellent|caltech"
    r"|mit)"
)


class Person(NamedTuple):
    name: str
    start: int  # in the sentence
    end: int
    office: bool  # named as a president or the like, and so probably in passing


@lru_cache(maxsize=4096)
def _is_common(word: str) -> bool:
    return bool(_COMMON.fullmatch(word.lower()))


def _trimmed(text: str, start: int, end: int) -> list[re.Match[str]]:
    """A run of capitalised words, less those that only open this sentence or the next."""
    tokens: list[re.Match[str]] = []
    for token in _TOKEN.finditer(text, start, end):
        if _is_common(token[0]):
            if not tokens:
                continue
            if tokens[-1][0].endswith(("Jr.", "Sr.")) or not is_surname(token[0]):
                break
        tokens.append(token)
    return tokens


def people(sentence: Sentence, college_names: tuple[str, ...]) -> Iterator[Person]:
    text = sentence.text
    for run in _RUN.finditer(text):
        if _is_common(run[0]) or run[0] in by_state():  # most runs, and no more need be asked of them
            continue
        title = _TITLED.match(text, *run.span()) if " " in run[0] else None
        tokens = _trimmed(text, title.end() if title else run.start(), run.end())
        if not tokens:
            continue
        start, end = tokens[0].start(), tokens[-1].end()
        name, senator = text[start:end], bool(title and title["senator"])
        if len(tokens) == 1:
            given_alone = not text[end:].strip(" .") and _GIVEN_ALONE.search(text, max(0, start - 20), start)
            if not ((senator or given_alone) and is_surname(name)):
                continue
        place = name in by_state() or (not senator and any(name in college for college in college_names))
        if place or _INSTITUTION.search(name) or _PLACE_BEFORE.search(text, max(0, start - 25), start):
            continue
        if not name.endswith(".") or name.endswith(("Jr.", "Sr.")):
            yield Person(name, start, end, bool(title and title["office"]))
