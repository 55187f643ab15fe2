"""A sentence reduced to a skeleton: lower case, with @ for each city. The readers' patterns match skeletons."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ...reading.text import Sentence
from .question import Network

# "A" and "I" are cities only where they cannot be the article or the pronoun.
_AFTER_A_CITY = (
    r"(?:and|or|to|via|then|from|in|with|through|by|which|but|on|for|using|only|also|directly|based|because|since"
    r"|have no|are|can only|first|next|itself|at|as|so|[a-z]+s)\b"
)
_LETTER = (
    r"\b(?:[Cc]it(?:y|ies)|CITY) (?P<named>[A-Za-z]\d?)(?!\w)(?<![Cc]ities a)(?<![Cc]ity a(?= [a-z]{5}))"
    r"|\b(?P<small>[a-z](?= ?(?:->|→))|(?:(?<=-> )|(?<=→ ))[b-z]\b)"
    r"|(?<![\w.])(?<!\d )(?!NO|OK|AI)(?P<leg>[A-Z]{2})(?!\w)"
    r"|(?<![\w.'])(?<!Route )(?<!Path )(?<!Option )(?!(?<=[Ff]light )[A-Z]\d?(?! ?[-→>]| to ))"
    rf"(?P<bare>[A-Z]\d|[B-HJ-Z]|[AI](?!'[mdlv]| (?!{_AFTER_A_CITY})[a-z])"
    r"|(?:(?<=to )|(?<=[Ff]rom )|(?<=reach )|(?<=via )|(?<=\bin )|(?<=through )|(?<=[→>] ))[AI](?!'[mdlv]))(?!\w)"
)
_INVENTED = (
    r"(?:(?<=\bto )|(?<=[Ff]rom )|(?<=[>→] )|(?<=[>→])|(?<=via ))"
    r"(?P<new>(?:St\. )?[A-Z][^\W\d_]+(?: [A-Z][^\W\d_]+)?)"
)
_NOT_A_CITY = re.compile(r"(?:No|Not|None|Yes|Dead|End|City|Step|The|There|This|Nothing|Stop|Destination|Flight|To)\b")


class City(NamedTuple):
    name: str
    start: int  # in the plain text
    end: int


@dataclass(frozen=True)
class Skeleton:
    sentence: Sentence
    text: str
    cities: dict[int, City]  # by the place of each @

    def place(self, at: int) -> int:
        """Where a place in the skeleton stands in the plain text."""
        last = self.text.rfind("@", 0, at)
        return self.sentence.start + at if last < 0 else self.cities[last].end + at - last - 1

    def within(self, start: int, end: int) -> list[tuple[int, City]]:
        found = []
        while (start := self.text.find("@", start, end) + 1) > 0:
            found.append((start - 1, self.cities[start - 1]))
        return found


@lru_cache(maxsize=256)
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    if not names:
        return re.compile(rf"\b(?=[A-Zc]|[a-z]\b)(?:{_LETTER})")
    known = "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True))
    return re.compile(rf"(?<!\w)(?i:(?:city (?:of )?)?(?P<known>{known}))(?!\w)|{_LETTER}|{_INVENTED}")


def skeletons(network: Network, sentences: list[Sentence]) -> Iterator[Skeleton]:
    proper = {city.casefold(): city for city in network.cities if len(city) > 2 or not re.fullmatch(r"[A-Z]\d?", city)}
    pattern, lettered = _pattern(tuple(proper.values())), len(proper) < len(network.cities)
    for sentence in sentences:
        lower, parts, done, length = sentence.lower.replace("@", " "), [], 0, 0
        cities: dict[int, City] = {}
        for match in pattern.finditer(sentence.text):
            form = match.lastgroup or ""
            name = match[form]
            if (form == "new" and _NOT_A_CITY.match(name)) or (form in ("bare", "small") and not lettered):
                continue
            at = sentence.start + match.start()
            if form != "leg":
                name = proper.get(name.casefold(), name if form == "new" else name.upper())
                found = [City(name, at, sentence.start + match.end())]
            elif all(letter in network.cities for letter in name):  # "BF" is the flight from B to F
                found = [City(letter, at + i, at + i + 1) for i, letter in enumerate(name)]
            else:
                continue
            parts += [lower[done : match.start()], "-".join("@" * len(found))]
            length += match.start() - done
            cities |= {length + 2 * i: city for i, city in enumerate(found)}
            length += len(parts[-1])
            done = match.end()
        yield Skeleton(sentence, "".join(parts) + lower[done:], cities)
