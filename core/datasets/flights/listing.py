"""What a flight list must not hold: anything but one-way flights between plainly named cities."""

import re
from collections.abc import Collection, Iterable

from ..asking import Unclear, cited

_FORM = "List each one-way flight that runs, as “There is a flight from Paris to Rome”, and nothing else."
_STATUS = re.compile(
    r"\b(?:cancel\w*|suspended|grounded|closed|discontinued|unavailable|no longer|(?:two|2|both)[- ]ways?"
    r"|round[- ]?trips?|(?:both|either) directions?|bi-?directional|undirected|vice versa|return flights?|in reverse"
    r"|not one[- ]way)\b",
    re.I,
)
_ONE_WAY = re.compile(
    r"\b(?:not|no|never) (?:\w+ ){0,3}(?:two[- ]way|round[- ]?trips?|bi-?directional|return flights?|in reverse)", re.I
)
_NO_NAME = re.compile(
    r"(?<![\w'’-])(?:no|not|never|to|from|via|and|or|but|if|unless|except|only|back|return|is|was|on|in|at|with"
    r"|daily|flights?)(?![\w'’-])|[↔⇄⇆⟷←]|[!/~≠<?-]$|^(?:~|//)",
    re.I,
)
_CODE = re.compile(r"(?<=, )[A-Z]{2}$")  # as in Portland, OR
_PARTICLES = frozenset(
    "al am an au aux bei d da das de del della den der des di do dos du el en es et im la las le les los na nad ob "  # noqa: SIM905
    "of op sur the upon van von y city".split()
)
_AS_A_CITY = re.compile(r"\b(?:[Cc]ity|from|to|between) (\w\w?)\b|\b(\w\w?) ?[-=<>→↔]+ ?(\w\w?)\b")
_LEAD_IN = re.compile(r"(?:(?!.*\b(?:no|not|false)\b).*:)?[\W\d_]*(?:and |also,? |flight \d+\W+)?", re.I)


def vet_names(flights: Iterable[tuple[str, str]], cities: Collection[str]) -> None:
    """A name that runs on, as "Rome and back" does, would be a city of its own."""
    for leg in flights:
        for name in (name for name in leg if not name.isupper() or len(name) > 2):
            plain = [word for word in name.split() if word.strip("(),").isalpha() and word.islower()]
            runs_on = not name.islower() and not _PARTICLES.issuperset(plain)
            several = any(part in cities or part.startswith("city ") for part in name.split(", ")[1:])
            if runs_on or several or _NO_NAME.search(_CODE.sub("XX", name)) or _STATUS.search(name):
                raise Unclear(
                    f"The flight {cited(' to '.join(leg))} is not understood: {cited(name)} is no city's name. {_FORM}"
                )


def vet_remarks(text: str) -> None:
    """Anywhere in the question, a remark can change what the list means."""
    for sentence in re.split(r"[\n.]", text) if _STATUS.search(text) else ():
        if _STATUS.search(_ONE_WAY.sub("", sentence)):
            raise Unclear(f"{cited(sentence)} changes the flights in a way that is not understood. {_FORM}")


def _names_a_city(words: str, cities: Collection[str]) -> bool:
    """A letter counts only where it is used as a city, since "A" and "I" are words too."""
    if not words.strip():
        return False
    lettered = {name for found in _AS_A_CITY.findall(words) for name in found}
    return any(
        city in lettered if len(city) <= 2 else city in words and re.search(rf"(?<!\w){re.escape(city)}(?!\w)", words)
        for city in cities
    )


def vet_lines(text: str, flights: list[re.Match[str]], cities: Collection[str]) -> None:
    """What stands between the flights, and what names a city before or after them."""
    starts, ends = [0, *(one.end() for one in flights)], [*(one.start() for one in flights), len(text)]
    for i, (start, end) in enumerate(zip(starts, ends, strict=True)):
        if not text[start:end].strip("\n ."):
            continue
        *sentences, lead = re.split(r"[\n;.]", text[start:end] + "\n" * (i == len(flights)))
        if not _LEAD_IN.fullmatch(lead) or _names_a_city(lead, cities):
            raise Unclear(f"{cited(lead + flights[i][0])} is not understood. {_FORM}")
        for sentence in sentences:
            within = 0 < i < len(flights) and re.search(r"[^\W\d_]", sentence) and not sentence.rstrip().endswith(":")
            if within or _names_a_city(sentence, cities):
                raise Unclear(f"{cited(sentence)} is not understood as a flight. {_FORM}")
