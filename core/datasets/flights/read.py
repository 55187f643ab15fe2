"""A reply about flights: its answer and its legs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...reading.answer import Conclusion, conclude, undecided
from ...reading.clauses import Clauses
from ...reading.cues import ASIDE, DISAVOWAL
from ...reading.evidence import AT_ODDS, RECONSIDERED, UNACCOUNTED, Mention, reading, reconsidered
from ...reading.stance import Stance, Strength
from ...reading.text import Text
from ...records import Reading, Span
from .cities import City, Skeleton, skeletons
from .legs import LOOSE, NO_ORIGIN, VISITS, Said, find_legs
from .question import Network
from .routes import path, route, way_through
from .verdicts import only_rules_out_direct, stances

_BREAKS_OFF = re.compile(r"\w[ ,]*\Z")
_OF_FLYING = re.compile(r"\bfl(?:y|ies|ights?)\b|\blegs?\b|\bhop|non-?stop|[→➜➔⟶]|->")


def _conclusion(network: Network, clauses: Clauses, lines: list[Skeleton], offered: list[Said]) -> Conclusion:
    stated = [stance for line in lines for stance in stances(network, clauses, line)]
    if way := way_through(network, offered):  # a whole route is a Yes
        last = max(said.mention.end for said in offered if said.leg[1] == network.goal)
        firm = all(any(said.leg == leg and said.mention.mood == "asserted" for said in offered) for leg in way)
        stitched = any(said.leg not in network.flights and (said.mention.doubt or not said.plain) for said in offered)
        strength = Strength.IMPLIED if stitched and any(s.answer == "no" for s in stated) else Strength.STATED
        stated.append(Stance(last - 1, last, "yes", strength, upshot=firm and not stitched and len(way) > 1))
    found = conclude(clauses, stated)
    weak = all(stance.strength == Strength.IMPLIED for stance in stated)
    return undecided(clauses.text) if weak and found.stance and only_rules_out_direct(clauses, found.stance) else found


def _route_of_a_yes(network: Network, said: list[Said], offered: list[Said]) -> list[Mention]:
    """A reply that says Yes asserts its route, even a leg of it that it doubts or says is needed."""
    if not way_through(network, offered):
        wider = route(network, [one for one in said if not one.negated and one.mention.mood not in ("asked", "quoted")])
        offered = wider if way_through(network, wider) else offered
    legs, departures = [], {one.leg[0]: i for i, one in enumerate(offered)}
    for i, mention in enumerate(one.mention for one in offered):
        unlisted = mention.about not in network.flights
        unsure = unlisted and (mention.mood in ("withdrawn", "tried", "supposed") or mention.doubt == RECONSIDERED)
        # A leg that joins up with the next needs no origin of its own.
        joins = mention.about[1] == network.goal or departures.get(mention.about[1], -1) > i
        doubt = mention.doubt if mention.doubt == VISITS or (mention.doubt == NO_ORIGIN and not joins) else ""
        legs.append(mention._replace(mood="asserted", doubt=RECONSIDERED if unsure else doubt))
    return legs


def _strays(network: Network, text: Text, said: list[Said], answer_is_yes: bool) -> list[Mention]:
    """Away from the route, a listed flight is only recited. One that is not listed is a claim wherever it stands."""
    walked = [one for one in said if not one.exploring and one.mention.mood in ("asserted", "hedged", "withdrawn")]
    tried = [] if answer_is_yes else way_through(network, walked)
    rejected = any(one.leg in tried and not one.mention.stands for one in said)
    unlisted = [one for one in said if one.leg not in network.flights]
    strays = [one.mention if one.plain else one.mention.doubted(LOOSE) for one in unlisted if one.mention.stands]
    if answer_is_yes:  # "If that does not suit you, go by L" offers a second route
        denied = {one.leg for one in said if one.mention.mood in ("denied", "withdrawn")}
        iffy = (one.mention for one in unlisted if one.mention.mood == "supposed" and one.leg not in denied)
        strays += [one._replace(mood="hedged") for one in iffy]
    # A reply that owns up to a mistake, and ends in No, may mean all the legs that it offered before.
    owns_up = max((turn.start() for turn in DISAVOWAL.finditer(text.lower) if not answer_is_yes), default=0)
    strays = [one.doubted(RECONSIDERED) if one.start < owns_up else one for one in strays]
    return [
        one.doubted(AT_ODDS) if one.about in tried else one for one in strays if not (rejected and one.about in tried)
    ]


def _may_be_a_flight(network: Network, clauses: Clauses, first: City, second: City) -> bool:
    """Two cities in one clause, which are no list, and which no flights join in either direction."""
    legs = (first.name, second.name), (second.name, first.name)
    if first.name == second.name or legs[0] == (network.start, network.goal):
        return False
    listed = re.fullmatch(r",? (?:and|or|nor) |, ", clauses.text.lower[first.end : second.start])
    together = second.start < clauses.at(first.start).end and clauses.at(first.start, second.end).mood == "asserted"
    return together and not listed and not any(leg in network.flights or network.needs_a_change(*leg) for leg in legs)


def _unaccounted(
    network: Network, clauses: Clauses, lines: list[Skeleton], covered: set[City], *, route_is_missing: bool
) -> Iterator[Mention | Span]:
    """Cities in an asserted clause that no phrase joins: any, where a Yes lacks its route, and else a pair of them."""
    for line in lines:
        remarks = [aside.span() for aside in ASIDE.finditer(line.text)]
        cities = [city for at, city in line.cities.items() if not any(a < at < b for a, b in remarks)]
        loose = [city for city in cities if city not in covered]
        stops = (city for city in loose[:20] if city.name != network.start)
        if route_is_missing and any(clauses.at(city.start).mood == "asserted" for city in stops):
            ends_only = {city.name for city in cities} <= {network.start, network.goal}
            if not ends_only or (len(cities) == 1 and not any(stances(network, clauses, line))):
                yield cities[0].start, cities[-1].end
        elif len(loose) == 2 and _OF_FLYING.search(line.text) and _may_be_a_flight(network, clauses, *loose):
            yield Mention(
                "flight", (loose[0].name, loose[1].name), loose[0].start, loose[1].end, "asserted", UNACCOUNTED
            )


def read(network: Network, text: Text) -> Reading:
    clauses, lines = Clauses(text), list(skeletons(network, text.sentences))
    said, covered = find_legs(network, clauses, lines)
    weighed = reconsidered(clauses, [one.mention for one in said])
    said = [replace(one, mention=mention) for one, mention in zip(said, weighed, strict=True)]
    offered = route(network, [one for one in said if one.mention.stands])
    conclusion = _conclusion(network, clauses, lines, offered)
    yes = conclusion.answer == "yes"
    legs = _route_of_a_yes(network, said, offered) if yes else []
    missing = yes and not path(((leg.about[0], leg.about[1]) for leg in legs), network.start, network.goal)
    # A Yes with no leg at all may still name its stops.
    named = legs or any(
        city.name not in (network.start, network.goal) for line in lines for city in line.cities.values()
    )
    loose = list(_unaccounted(network, clauses, lines, covered, route_is_missing=bool(missing and named)))
    last = said[-1].mention.end if said else 0
    return reading(
        clauses,
        conclusion,
        [*legs, *_strays(network, text, said, yes), *(one for one in loose if isinstance(one, Mention))],
        [one for one in loose if not isinstance(one, Mention)],
        unfinished=text.cut or bool(_BREAKS_OFF.search(text.plain[last:][-3:]) and not text.ran_on),
    )
