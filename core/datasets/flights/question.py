"""A list of flights and a journey: generated, worded and parsed."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from random import Random
from string import ascii_uppercase
from typing import TYPE_CHECKING

from rapidfuzz import fuzz, process

from ...errors import SnowlabError
from ..asking import Unclear, answer_end, cited, last_asked, lead_in, refuse_negated, refusing, spaced
from .listing import vet_lines, vet_names, vet_remarks

if TYPE_CHECKING:
    import networkx as nx

Leg = tuple[str, str]
MAX_FLIGHTS = 500
_HEADING = (
    "Current flight information (the following flights are one-way only, and all the flights available are "
    "included below):"
)
# A name may hold a full stop after a short word, as St. Louis does.
_NAME = r"(?:city )?((?:\b(?:St|Ste|Ft|Mt)\.|D\.C\.|[^\n\r;?.]){1,60}?)"
_FLIGHT = re.compile(
    rf"there is an? (?:direct )?flight from {_NAME} to {_NAME}[ \t,]*(?=[\n\r;.]|(?:and )?there is a|question:|$)", re.I
)
_JOURNEY = re.compile(rf"series of flights[a-z ]{{0,20}}? from {_NAME} to {_NAME} ?(?:[?.\n\r]|$)", re.I)
_LIST_HEADING = re.compile(r"flight information\b[^\n:]{0,200}:", re.I)
_SEPARATOR = re.compile(r" ?(?:-{1,2}>|=>|→|>|\t|;) ?| to | [-–—] ", re.I)


@dataclass(frozen=True)
class Network:
    flights: tuple[Leg, ...]
    start: str
    goal: str

    @cached_property
    def cities(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*(city for leg in self.flights for city in leg), self.start, self.goal]))

    @cached_property
    def graph(self) -> "nx.DiGraph[str]":
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph(self.flights)
        graph.add_nodes_from(self.cities)
        return graph

    @cached_property
    def routes(self) -> dict[str, list[str]]:
        """The shortest route to each city that can really be reached."""
        import networkx as nx

        return dict(nx.single_source_shortest_path(self.graph, self.start))

    def needs_a_change(self, origin: str, to: str) -> bool:
        """Whether one city can be reached from the other, but not by one flight."""
        import networkx as nx

        known = origin in self.cities and to in self.cities
        return known and (origin, to) not in self.flights and nx.has_path(self.graph, origin, to)

    def departures(self, city: str) -> list[str]:
        return [to for origin, to in self.flights if origin == city]


def called(city: str, word: str = "city") -> str:
    """Zhang et al.'s cities are letters, and need the word before them. Real names do not."""
    return f"{word} {city}" if re.fullmatch(r"[A-Z]\d?|\d+", city) else city


def listing(network: Network) -> str:
    return "\n".join([_HEADING, *(f"There is a flight from {called(a)} to {called(b)}" for a, b in network.flights)])


def word(network: Network) -> str:
    journey = f"from {called(network.start)} to {called(network.goal)}"
    return f"{listing(network)}\n\nQuestion: Is there a series of flights that goes {journey}?"


def _tree(random: Random, names: list[str], widths: list[int], branching: int) -> list[Leg]:
    """Where a level has no room for every city's flights, chance picks the cities that have any."""
    cities = iter(names)
    levels, flights = [list(islice(cities, width)) for width in widths], []
    for above, level in pairwise(levels):
        origins = above if len(level) == branching * len(above) else random.sample(above, len(above))
        flights += [(origins[i // branching], city) for i, city in enumerate(level)]
    return flights


def draw(random: Random, reachable: bool, depth: int, branching: int, shuffled: bool) -> Network:
    """Two trees. The journey runs from one root to a deepest leaf: of the other tree, unless it is reachable.

    A level has at most an equal share of the limit on flights, so deep trees stop widening.
    """
    widths = [min(branching**level, MAX_FLIGHTS // 2 // depth) for level in range(depth + 1)]
    size = sum(widths)
    laps = ("", 2, 3, 4) if 2 * size <= 4 * len(ascii_uppercase) else range(10, 30)
    names = [f"{letter}{lap}" for lap in laps for letter in ascii_uppercase][: 2 * size]
    random.shuffle(names)
    home, away = names[:size], names[size:]
    flights = [leg for tree in (home, away) for leg in _tree(random, tree, widths, branching)]
    goal = random.choice((home if reachable else away)[-widths[-1] :])
    if shuffled:
        random.shuffle(flights)
    return Network(tuple(flights), home[0], goal)


def build(flights: list[Leg], start: str, goal: str) -> Network:
    """A network from names as typed. Names that differ only in case are one city."""
    spellings: dict[str, str] = {}

    def city(name: str) -> str:
        name = re.sub(r"(?i)^city (?=\w{1,2}$)", "", " ".join(name.split()))
        if not re.search(r"\w", name) or len(name) > 60:
            raise SnowlabError(f"{name[:60]!r} is not a city's name. Use 1 to 60 characters, with a letter or digit.")
        return spellings.setdefault(name.casefold(), name.upper() if len(name) == 1 else name)

    legs = tuple(dict.fromkeys((city(a), city(b)) for a, b in flights))
    if not 0 < len(legs) <= MAX_FLIGHTS:
        raise SnowlabError(f"List from 1 to {MAX_FLIGHTS} flights, not {len(legs)}.")
    network = Network(legs, city(start), city(goal))
    if network.start == network.goal:
        raise SnowlabError(f"The journey starts and ends in {network.start}. Choose two different cities.")
    return network


def _guess(text: str) -> Network | None:
    journey, flights = _JOURNEY.search(text), _FLIGHT.findall(text)
    return build(flights, journey[1], journey[2]) if journey and flights else None


def _own_list(text: str, journeys: list[re.Match[str]]) -> str:
    """The text that lists the last journey's flights. Worked examples may have lists of their own, or share one."""
    ends, starts = (
        [0, *(one.end() for one in journeys)],
        [one.start() - len(lead_in(text, one.start())) for one in journeys],
    )
    first, *later = (text[end:start] for end, start in zip(ends, starts, strict=False))
    if not _FLIGHT.search(first) and _FLIGHT.search(text, ends[-1]):
        return text[ends[-1] :]
    for part in reversed(later):
        if headings := list(_LIST_HEADING.finditer(part)):
            return part[headings[-1].end() :]
        after_answer = part[answer_end(part) or 0 :].partition("\n")[2]
        if flights := set(_FLIGHT.findall(after_answer)):
            if flights < set(_FLIGHT.findall(first)):
                raise Unclear("A worked answer cannot be told from a new list. Head each list “Flight information:”.")
            return after_answer
    return first if later else "\n".join([first, *(one[0] for one in _FLIGHT.finditer(text, ends[-1]))])


def _refuse_unlisted(network: Network) -> None:
    listed = list(dict.fromkeys(city for leg in network.flights for city in leg))
    for city in network.start, network.goal:
        if city not in listed:
            near = process.extractOne(city, listed, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=70)
            hint = (
                f"Did you mean {near[0]}?"
                if near
                else f"The list has {', '.join(listed[:20])}{', …' * (len(listed) > 20)}."
            )
            unlisted = Unclear(f"The journey's {cited(city)} is not a city of the flight list. {hint}")
            unlisted.truth_stands = not near and " " not in city
            raise unlisted


def _asked(text: str, journeys: list[re.Match[str]]) -> Network:
    # Answers and instructions speak of a series of flights too, with no question mark.
    journeys = [one for one in journeys if one[0].endswith("?")] or journeys
    last = last_asked(text, journeys, lambda one: (one[1].casefold(), one[2].casefold()))
    asking = lead_in(text, last.start()) + text[last.start() : last.start(1)]
    refuse_negated(asking.replace("whether or not", "whether"), "Is there a series of flights from Paris to Rome?")
    own = _own_list(text, journeys)
    flights = list(_FLIGHT.finditer(own))
    if len(flights) != len(re.findall(r"there is an? (?:direct )?flight from", own.lower())):
        raise SnowlabError("A flight in the list cannot be read. Keep full stops and semicolons out of cities' names.")
    if not flights:
        raise SnowlabError("The question lists no flight. Write each as “There is a flight from Paris to Rome”.")
    network = build([(one[1], one[2]) for one in flights], last[1], last[2])
    vet_names(network.flights, network.cities)
    vet_remarks(f"{_FLIGHT.sub('', own)}\n{asking}\n{text[last.end() :]}")
    vet_lines(own, flights, network.cities)
    _refuse_unlisted(network)
    return network


def parse(written: str) -> Network | None:
    text = spaced(written)
    journeys = list(_JOURNEY.finditer(text))
    with refusing(lambda: _guess(written)):
        return _asked(text, journeys) if journeys else _guess(written)


def parse_lines(text: str) -> list[Leg]:
    """One pair of cities a line: `Paris -> Rome`, `Paris to Rome` or `Paris, Rome`."""
    legs = []
    for number, raw in enumerate(text.splitlines(), 1):
        line = re.sub(r"(?i)^(?:[-*•] |\d+[.)] )?(?:there is a )?(?:flight )?(?:from )?", "", raw.strip())
        line = re.sub(r"(?<!D\.C)\.$", "", line.rstrip("? "))
        if line:
            parts = _SEPARATOR.split(line) if _SEPARATOR.search(line) else re.split("," if "," in line else "-", line)
            if len(parts) != 2 or not all(part.strip() for part in parts):
                raise SnowlabError(f"Line {number} is not a flight: {raw[:60]!r}. Write it as Paris -> Rome.")
            legs.append((parts[0], parts[1]))
    return legs


def checked(network: Network) -> Network:
    """The network, once it is sure that its wording reads back the same."""
    if parse(word(network)) != network:
        raise SnowlabError("A city's name holds punctuation or the word 'to', which blurs the question. Rename it.")
    return network
