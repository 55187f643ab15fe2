"""Every pair of cities that a reply joins by a flight, whatever it then says of the pair.

A sentence is first reduced to a skeleton: lower case, with @ for each city. The patterns read skeletons.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from ...reading.stance import lowered
from ...reading.text import Sentence
from .question import Network

# "A" and "I" are cities only where they cannot be the article or the pronoun.
_LETTER = (
    r"\b(?:[Cc]it(?:y|ies)|CITY) (?P<named>[A-Za-z]\d?)(?![\w'])(?<![Cc]ities a)(?<![Cc]ity a(?= [a-z]{4}))"
    r"|(?<![\w.'])(?<![Ff]light )(?<!Route )(?<!Path )(?<!Option )(?P<bare>[B-HJ-Z]\d?|[AI]\d|[AI](?!'[mdlv]| (?!(?:and|or|to|is|has"
    r"|via|then|from|in|as|with|through|by|which|but|on|for|using|does|only|also|directly|based|because|since|[a-z]+s)\b)[a-z])"
    r"|(?:(?<=to )|(?<=from )|(?<=reach )|(?<=→ )|(?<=> ))[AI])(?!\w)"
)
_PROPER = (
    r"(?:(?<=\bto )|(?<=[Ff]rom )|(?<=[>→] )|(?<=[>→])|(?<=via ))(?P<new>(?:St\. )?[A-Z][^\W\d_]+(?: [A-Z][^\W\d_]+)?)"
)
_NOT_A_CITY = re.compile(r"(?:No|Not|None|Yes|Dead|End|City|Step|The|There|This|Nothing|Stop|Destination|Flight|To)\b")

_ARROW = r"(?:-{1,2}>|=>|[→⟶➔➜➡⇒>✈]\ufe0f?|[-–—]{1,2})"
_ONWARD = r"(?:,? (?:and )?(?:then|finally|next|from there|on|onwards?|back),?(?: on| fly| go| continue| travel)?){1,2}(?: to)?"
_NOTE = r"(?: \([^()@]{1,40}\))?"
_LINK = rf"{_NOTE}(?: ?{_ARROW} ?| (?:directly )?to |{_ONWARD} )"
_AND = rf"{_NOTE}(?:,? (?:and|or|nor)(?: also)?(?: (?:one|another|a flight))?(?: to)? |, (?:to )?|/| & )"
_OTHERS = rf"(?:{_AND}@(?!{_NOTE} ?{_ARROW} ?@| (?:to|has|is|does|can|also|only|connects|leads|goes|flies)\b)){{0,12}}"
_GAP = r"[^@.;]"
_VERB = r"(?:connects?|leads?|goes|flies|fly|go|reach(?:es)?|connected|links?|offers?|has|have|only has)"

Form = Literal["chain", "via", "reach_via", "fan", "into", "table", "listed", "onward"]
_FORMS: dict[Form, str] = {
    "via": rf"@ to @,? (?:with a (?:connection|stop|layover|transfer) )?(?:via|through|by way of|in|at) @(?:(?:{_AND}|{_ONWARD} )@){{0,12}}",
    "reach_via": rf"(?:reach|get to) @ from @,? (?:{_GAP}{{1,30}} )?(?:via|through) @(?:(?:{_AND}|{_ONWARD} )@){{0,12}}",
    "chain": rf"@(?:{_LINK}@){{1,40}}{_OTHERS}",
    "into": rf"(?:(?:flights? (?:that \w+ |\w+ing )?(?:in)?to|(?:reach|get to)) @(?:{_GAP}{{0,25}}? (?:is|are|comes?|departs?)|)"
    rf"|@ (?:can|is) (?:only )?(?:be )?(?:directly )?(?:reached|reachable|accessible)(?: only| directly)?) from @(?! to)",
    "fan": rf"(?:(?:from|leaves|leaving|departs|departing|out of) @{_GAP}{{0,70}}?"
    rf"(?:\bto|\breach(?:es)?|\bare|\binclude|:|arriv\w+ (?:at|in)|land\w+ (?:at|in))(?: only| either| both)?:? "
    rf"|@(?:,? which|,? that| also| only| can| is| directly| then| in turn){{0,3}} {_VERB}\b{_GAP}{{0,45}}?(?<= )"
    rf"(?:(?<=to )|(?<=reach )|(?<=reaches )|(?<=with )|(?<=: ))|^(?:[-•] |\d+[.)] )?@: (?:to )?)[\[(]?@{_OTHERS}",
    "table": r"@ ?\| ?@(?:, @){0,12}",
    "listed": r"(?:\b(?:route|path|go|fly|order|itinerary|sequence)(?: is| would be)?:? )@(?:, (?:and |then )?@){2,40}",
    "onward": rf"(?:(?:\b(?:then|finally|next|from (?:there|here)|continue|proceed)\b|^(?:[-•]|\d+[.)]) (?=fly|go|travel|take|to )){_GAP}{{0,40}}?\bto "
    rf"|^[-•] (?:(?:there is )?(?:a )?flights? to |{_ARROW} )?(?=@(?:\W*$| \()))@(?! from| to @){_OTHERS}",
}
_MENTION = re.compile("|".join(f"(?P<{form}>{pattern})" for form, pattern in _FORMS.items()))
_LINKED = re.compile(_LINK)


class City(NamedTuple):
    name: str
    start: int
    end: int


@dataclass(frozen=True)
class Skeleton:
    sentence: Sentence
    text: str
    cities: dict[int, City]  # by the place of each @

    def within(self, start: int, end: int) -> list[tuple[int, City]]:
        return [(at, self.cities[at]) for at in range(start, min(end, len(self.text))) if at in self.cities]


@dataclass(frozen=True)
class Mention:
    """Legs that are named in one breath."""

    form: Form
    start: int  # in the skeleton
    end: int
    legs: list[tuple[City | None, City]]  # None: from wherever the reply had got to
    branching: bool  # several flights out of one city, which is no route


@lru_cache(maxsize=256)
def _city_pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    if not names:
        return re.compile(_LETTER)
    known = "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True))
    return re.compile(rf"(?<!\w)(?i:(?:city (?:of )?)?(?P<known>{known}))(?!\w)|{_LETTER}|{_PROPER}")


def skeletons(network: Network, sentences: list[Sentence]) -> Iterator[Skeleton]:
    proper = {city.casefold(): city for city in network.cities if not re.fullmatch(r"[A-Z]\d?", city)}
    pattern = _city_pattern(tuple(proper.values()))
    lettered = len(proper) < len(network.cities)
    for sentence in sentences:
        lower, parts, cities, done, length = lowered(sentence.text).replace("@", " "), [], {}, 0, 0
        for match in pattern.finditer(sentence.text):
            form = match.lastgroup or ""
            name = match[form]
            if (form == "new" and _NOT_A_CITY.match(name)) or (form == "bare" and not lettered):
                continue
            name = proper.get(name.casefold(), name if form == "new" else name.upper())
            parts += [lower[done : match.start()], "@"]
            length += match.start() - done + 1
            cities[length - 1] = City(name, sentence.start + match.start(), sentence.start + match.end())
            done = match.end()
        yield Skeleton(sentence, "".join(parts) + lower[done:], cities)


def mentions(skeleton: Skeleton) -> Iterator[Mention]:
    at = 0
    while skeleton.cities and (match := _MENTION.search(skeleton.text, at)):
        form: Form = match.lastgroup  # type: ignore[assignment]
        found = skeleton.within(*match.span())
        cities = [city for _, city in found]
        legs: list[tuple[City | None, City]]
        branching = False
        if form in ("via", "reach_via"):
            origin, goal = cities[:2] if form == "via" else cities[1::-1]
            legs = list(pairwise([origin, *cities[2:], goal]))
        elif form == "listed":
            legs = list(pairwise(cities))
        elif form == "into":
            legs = [(cities[1], cities[0])]
        elif form == "onward":
            legs, branching = [(None, city) for city in cities], len(cities) > 1
        elif form == "chain":
            legs = []
            for (before, origin), (after, city) in pairwise(found):
                linked = not branching and _LINKED.fullmatch(skeleton.text, before + 1, after)
                branching = not linked
                legs.append((origin if linked else legs[-1][0], city))
        else:
            legs, branching = [(cities[0], city) for city in cities[1:]], len(cities) > 2
        yield Mention(form, match.start(), match.end(), legs, branching)
        # The last city may begin the next mention: "B flies to F, which leads to K".
        at = match.end() - 1 if form in ("fan", "chain", "onward") and found[-1][0] > at else match.end()
