"""Which of the legs that a reply asserts make up the route that it offers."""

from collections.abc import Iterable
from itertools import groupby, pairwise

from .legs import Said
from .question import Leg, Network


def path(legs: Iterable[Leg], start: str, goal: str) -> list[Leg]:
    """A way from start to goal along these legs, or none.

    This runs several times on every reply, where building a networkx graph would cost more than all the reading.
    """
    onward: dict[str, list[str]] = {}
    for origin, to in legs:
        onward.setdefault(origin, []).append(to)
    came_by, queue = {start: start}, [start]
    for city in queue:
        for to in reversed(onward.get(city, ())):  # later legs first: they are the reply's conclusion
            if to not in came_by:
                came_by[to] = city
                queue.append(to)
    found, city = [], goal
    while city in came_by and city != start:
        found.append((came_by[city], city))
        city = came_by[city]
    return found[::-1]


def way_through(network: Network, said: Iterable[Said]) -> list[Leg]:
    return path((one.leg for one in said), network.start, network.goal)


def _recites(network: Network, passage: list[Said]) -> bool:
    """A copy of the question's list: many flights, nearly all listed, that mostly do not join up."""
    legs = [said.leg for said in passage]
    if len(set(legs)) < max(3, min(7, len(network.flights))):
        return False
    joined = sum(first[1] == second[0] for first, second in pairwise(legs))
    as_listed = sum(pair in set(pairwise(network.flights)) for pair in pairwise(legs[:200]))
    listed = sum(leg in network.flights for leg in legs)
    return (
        listed >= 0.8 * len(legs)
        and joined < len(legs) / 2
        and (as_listed > 2 or passage[0].surveying or len(set(legs)) == len(network.flights))
    )


def _unbroken(network: Network, passage: list[Said]) -> bool:
    """Whether it is whole routes and nothing else. A leg may be said twice running."""
    legs = [leg for leg, _ in groupby(said.leg for said in passage)]
    joins = (a[1] == b[0] or (a[1], b[0]) == (network.goal, network.start) for a, b in pairwise(legs))
    return legs[0][0] == network.start and legs[-1][1] == network.goal and all(joins)


def route(network: Network, asserted: list[Said]) -> list[Said]:
    """The clearest route, or routes, on offer: an unbroken one before a search, and a search before a survey."""
    passages = [list(group) for _, group in groupby(asserted, lambda said: said.passage)]
    passages = [passage for passage in passages if not _recites(network, passage)]
    chosen = [passage for passage in passages if _unbroken(network, passage)]
    if not chosen:
        passages = [passage for passage in passages if not passage[0].surveying] or passages
        plain = [passage for passage in passages if not any(said.exploring or said.surveying for said in passage)]
        chosen = [passage for passage in plain if way_through(network, passage)]
    if chosen:
        return [said for passage in chosen for said in passage]
    spread = [said for passage in passages for said in passage]
    if not (way := way_through(network, spread)) and (way := way_through(network, asserted)):
        spread = asserted
    return [said for said in spread if (said.leg in way if way else not said.exploring)]
