"""The flight graph, with the claimed route over it."""

from functools import lru_cache
from typing import Any

import networkx as nx
from markupsafe import Markup

from ...grading.examples import question_of
from ...records import Claim, Example
from ...views import graph as drawn
from ...views.trial.steps import truth_line
from .question import Network

_ROW = 62
_MOST_CLAIMED = 60
_MOST_CITIES = 30  # that are all drawn
_WIDEST = 12  # columns of trees side by side
_PART, _COLUMNS = 24, 6  # the cities drawn of a larger network, and how many stand in a row


def _step(network: Network) -> int:
    return 70 + 10 * min(20, max(3, *map(len, network.cities)))


@lru_cache(maxsize=256)
def _layout(network: Network) -> dict[str, tuple[float, float]]:
    """Trees side by side, from the listed flights alone, so that an invented leg never reshapes them."""
    graph, places, left = network.graph, dict[str, tuple[float, float]](), 0.0
    step = _step(network)
    roots = [network.start, *(city for city in network.cities if not graph.in_degree(city)), *network.cities]
    for root in roots:
        if root in places:
            continue
        tree = nx.bfs_tree(graph.subgraph(set(graph) - set(places)).copy(), root, sort_neighbors=sorted)
        depths = nx.single_source_shortest_path_length(tree, root)
        rows: dict[str, float] = {}
        leaves = 0
        for city in nx.dfs_postorder_nodes(tree, root):
            below = [rows[child] for child in tree.successors(city)]
            rows[city] = sum(below) / len(below) if below else leaves
            leaves += not below
        places |= {city: (left + depths[city] * step, (row - (leaves - 1) / 2) * _ROW) for city, row in rows.items()}
        left += (max(depths.values()) + 1) * step
    return places


def _journey(network: Network) -> list[str]:
    """The true route. With none, the longest way from the start, and then the longest way into the goal."""
    if network.goal in network.routes:
        return network.routes[network.goal]
    into = max(nx.single_target_shortest_path(network.graph, network.goal).values(), key=len)
    return [*max(network.routes.values(), key=len), *into]


def _part(network: Network, claims: tuple[Claim, ...]) -> dict[str, tuple[float, float]]:
    """The claimed route, or else the journey, in winding rows. A long one keeps its ends and its false legs."""
    claimed = [city for claim in claims for city in claim.about]
    route = list(dict.fromkeys([network.start, *(claimed or _journey(network)), network.goal]))
    false = [city for claim in claims if claim.holds is False for city in claim.about]
    anchors = [route.index(city) for city in dict.fromkeys([network.start, network.goal, *false])][:_PART]
    nearest = sorted(range(len(route)), key=lambda place: min(abs(place - anchor) for anchor in anchors))
    places: dict[str, tuple[float, float]] = {}
    for i, place in enumerate(sorted(nearest[:_PART])):
        row, column = divmod(i, _COLUMNS)
        places[route[place]] = ((_COLUMNS - 1 - column if row % 2 else column) * _step(network), row * 1.4 * _ROW)
    return places


def _node(network: Network, city: str, place: tuple[float, float]) -> dict[str, Any]:
    if city not in network.cities:
        return drawn.node(city, place, drawn.RED, "no such city")
    fill = drawn.BLUE if city == network.start else drawn.PALE if city in network.routes else drawn.GREY
    caption = {network.start: "start", network.goal: "goal"}.get(city, "")
    return drawn.node(city, place, fill, caption, ringed=bool(caption))


def _graph(network: Network, places: dict[str, tuple[float, float]], claims: tuple[Claim, ...]) -> "nx.DiGraph[str]":
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from((city, _node(network, city, place)) for city, place in places.items())
    for origin, to in (leg for leg in network.flights if places.keys() >= set(leg)):
        (x, y), (to_x, to_y) = places[origin], places[to]
        level = 0 < to_x - x < 1.5 * _step(network) or abs(to_x - x) + abs(to_y - y) <= _step(network)
        straight = level and not network.graph.has_edge(to, origin)
        graph.add_edge(origin, to, **drawn.LISTED, smooth=not straight and {"type": "curvedCCW", "roundness": 0.2})
    for claim in (claim for claim in claims if places.keys() >= set(claim.about)):
        if claim.kind == "flight":
            style = drawn.TRUE if claim.holds else drawn.false_edge("no such flight")
            graph.add_edge(claim.about[0], claim.about[1], **style)
        else:
            ends = claim.about[1:3] if claim.kind != "route_start" else (claim.about[2], claim.about[0])
            graph.add_edge(ends[0], ends[1], **drawn.false_edge("gap", arrow=False))
    return graph


@lru_cache(maxsize=48)
def picture(network: Network, claims: tuple[Claim, ...], *, searched: bool = False) -> drawn.Picture:
    """Before there is a claim, a key for invented flights would give the game away."""
    route = {"route": "claimed, real", "invented": "invented"} if claims else {}
    keys = {"listed": "listed", **route, "reach": "reachable"}
    if len(network.cities) > _MOST_CITIES or max(x for x, _ in _layout(network).values()) > _WIDEST * _step(network):
        places = _part(network, claims)
        shown = f"{len(places.keys() & network.cities)} of the {len(network.cities)} cities"
        which = "along the claimed route" if claims else "on the way from the start and to the goal"
        height = int(max(170, max(y for _, y in places.values()) + 110))
        graph = _graph(network, places, () if searched else claims)
        return drawn.picture(graph, height, keys, f"It shows {shown}, {which}.", searched=searched)
    places, claims = _layout(network), claims[:_MOST_CLAIMED]
    lowest = max(y for _, y in places.values())
    strays = dict.fromkeys(city for claim in claims for city in claim.about if city not in places)
    places = places | {city: (130 * (i + 1), lowest + _ROW) for i, city in enumerate(strays)}
    graph = _graph(network, places, () if searched else claims)
    return drawn.picture(graph, int(min(560, max(170, lowest * 2 + 66))), keys, searched=searched)


def drawing(example: Example, claims: tuple[Claim, ...]) -> Markup:
    return picture(question_of(example), claims).framed("The flights as a graph") + truth_line(example)


def backdrop(example: Example, steps: tuple[Claim, ...]) -> drawn.Picture:
    """For a guard's search. Its steps only choose which part of a large network is drawn."""
    return picture(question_of(example), steps, searched=True)


def ends(step: Claim) -> tuple[str, ...]:
    return step.about
