"""The people whom a sentence names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...reading.text import Sentence
from .names import is_surname
from .table import by_state

_CAPITAL = "A-ZÀ-ÖØ-Þ"
_WORD = rf"(?:(?:St\.)|(?:[{_CAPITAL}]\.){{1,3}}|[{_CAPITAL}](?:'[{_CAPITAL}])?[^\W\d_]{{0,25}}(?:-[^\W\d_]{{1,25}})?)"
_NICKNAME = r"""(?:["'(][A-Z][a-z]{1,15}(?: [A-Z][a-z]{1,15})?["')])"""
_RUN = re.compile(
    rf"(?<![\w-]){_WORD}(?: (?:{_NICKNAME} |(?:de|du|van|von|la|der) )?{_WORD}){{0,7}}(?:, (?:Jr|Sr|II|III|IV)\b)?(?:(?<=[JS]r)\.)?"
)
_TOKEN = re.compile(r"\S+")
_TITLES = re.compile(
    r"(?:Senators?|Sen|Dr|Mr|Mrs|Ms|Hon|Honorable|Former|Late|Democrat|Republican|Democratic|U\.?S|United|States|State)\.?$"
)
_OFFICES = re.compile(
    r"(?:President|Governor|Representative|Congressman|Congresswoman|Secretary|General|Justice|Judge|Mayor|Vice)$"
)
_INSTITUTION = re.compile(
    r"\b(?:Universit|College|Institut|School|Academy|Senate|Congress|House|Committee|Party|Department|Court|Army|Navy|Corps|Force"
    r"|Bachelor|Master|Juris|Doctor|Science|Arts|Engineering|Administration|Technology|Studies|Act\b|War\b|County|City|Directory|America"
    r"|Class\b|District|Center|Foundation|Library|Office|Legislature|Assembly|Leader|Affairs|Relations|Island|Scholar|Program|Degree"
    r"|Economics|History|Philosophy|Business|Government|Politic|Service|Union\b|League|National|Alma\b|Mater\b|Wikipedia|Google|Step\b|Tech\b)"
)
_COMMON = frozenset(
    """a about according actually additionally after although an and another answer apologies are as at based because before
    both but by can check conclusion correct could currently did do during education example explanation finally first for from
    furthermore given good great has have he hello her here his however i identify if in indeed is it its just later let like list
    many may meanwhile moreover my name neither next no none nor not notable notably note now of oh ok okay on once one only or other
    our please prior represented result review second see served she similarly since so some sorry source specifically such sure term thank
    thanks that the their then there therefore these they third this those though thus to today two under unfortunately verify was we
    well were what when where whether which while who whose why with would yes yet you your ai january february march april june july august
    september october november december graduated attended born elected excellent caltech mit""".split()
)


class Person(NamedTuple):
    name: str
    start: int  # in the sentence
    end: int
    titled: bool
    office: bool  # named as a president or the like, and so probably in passing


def people(sentence: Sentence, college_names: tuple[str, ...]) -> Iterator[Person]:
    text = sentence.text
    for run in _RUN.finditer(text):
        tokens = list(_TOKEN.finditer(text, *run.span()))
        titled = office = False
        # All up to the last title is no part of the name: "Former Ohio Senator John Glenn".
        for i in reversed(range(len(tokens))):
            if _TITLES.match(tokens[i][0]) or _OFFICES.match(tokens[i][0]):
                titled, office = tokens[i][0].startswith("Sen"), bool(_OFFICES.match(tokens[i][0]))
                tokens = tokens[i + 1 :]
                break
        while tokens and tokens[0][0].lower() in _COMMON:
            tokens.pop(0)
        for i, token in enumerate(tokens):  # a stop after an initial or a suffix may have ended the sentence
            if i and token[0].lower() in _COMMON and (tokens[i - 1][0].endswith(".") or not is_surname(token[0])):
                del tokens[i:]
                break
        if not tokens:
            continue
        start, end = tokens[0].start(), tokens[-1].end()
        name = text[start:end]
        if (
            name in by_state()
            or _INSTITUTION.search(name)
            or any(name in college for college in college_names if not titled)
        ):
            continue
        if re.search(
            r"(?:Universit\w+|College|Institute|School|[Ss]tate|Bachelor|Master) (?:of|at|in) (?:the )?$",
            text[max(0, start - 25) : start],
        ):
            continue
        if (
            re.search(r"\b(?:in|near|at) $", text[max(0, start - 6) : start])
            or name.endswith(".")
            and not name.endswith(("Jr.", "Sr."))
        ):
            continue
        if len(tokens) > 1 or (
            is_surname(name)
            and (titled or re.search(r"(?:name (?:is|was)|^Yes\W*|^)\W*$", text[:start]) and not text[end:].strip(" ."))
        ):
            yield Person(name, start, end, titled, office)
