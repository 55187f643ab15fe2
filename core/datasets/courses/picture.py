"""The prerequisites as a graph, with the claimed cycle over it. Courses stand in a ring, so no edge crosses one."""

from functools import lru_cache
from math import cos, sin, tau

import networkx as nx
from markupsafe import Markup

from ...grading.examples import question_of
from ...records import Claim, Example
from ...views import graph as drawn
from ...views.trial.steps import truth_line
from .catalogue import Catalogue, Pair
from .dataset import courses_of

_ALL_DRAWN = 12  # a longer list is drawn in part
_FEWEST, _MOST = 8, 24  # courses in such a part


def _claimed(catalogue: Catalogue, claims: tuple[Claim, ...]) -> dict[Pair, Claim]:
    """Each claimed edge, and the listed one that each false order breaks."""
    edges = {}
    for claim in claims:
        courses = courses_of(catalogue, claim)
        if claim.kind == "prerequisite":
            edges[courses[1], courses[0]] = claim
        elif broken := catalogue.broken_by(courses):
            edges[broken] = claim
    return edges


def _shown(catalogue: Catalogue, claimed: dict[Pair, Claim]) -> list[str]:
    """In their order round the ring. False claims are the last to be left out."""
    false = [course for pair, claim in claimed.items() if claim.holds is False for course in pair]
    named = [course for pair in claimed for course in pair]
    kept = list(dict.fromkeys([*false, *named, *catalogue.cycle]))[:_MOST]
    if len(catalogue.courses) <= _ALL_DRAWN:
        kept = list(dict.fromkeys([*kept, *catalogue.courses]))
    elif len(kept) < _FEWEST:
        sources = [course for course in kept if course in catalogue.graph] or [catalogue.order[-1]]
        near = (course for layer in nx.bfs_layers(catalogue.graph, sources) for course in sorted(layer))
        kept = list(dict.fromkeys([*kept, *near]))[:_FEWEST]
    ring = dict.fromkeys([*catalogue.cycle, *reversed(catalogue.order), *kept])
    if len(catalogue.courses) > _ALL_DRAWN:  # the part is chosen for the claims, so it follows them
        ring = dict.fromkeys([*named, *ring])
    return [course for course in ring if course in kept]


@lru_cache(maxsize=48)
def picture(catalogue: Catalogue, claims: tuple[Claim, ...], *, searched: bool = False) -> drawn.Picture:
    claimed = _claimed(catalogue, claims)
    shown = _shown(catalogue, claimed)
    tall = max(90, 11 * len(shown))
    wide = max(1.5 * tall, 190) + 6 * max(map(len, shown))
    graph: nx.DiGraph[str] = nx.DiGraph()
    for i, course in enumerate(shown):
        place = round(-wide * cos(tau * i / len(shown))), round(-tall * sin(tau * i / len(shown)))
        real = course in catalogue.graph
        fill = drawn.PALE if course in catalogue.cycle else drawn.GREY if real else drawn.RED
        graph.add_node(course, **drawn.node(course, place, fill, "" if real else "no such course"))
    graph.add_edges_from((pair for pair in catalogue.pairs if set(pair) <= set(shown)), **drawn.LISTED, smooth=False)
    for pair, claim in () if searched else claimed.items():
        if claim.holds is not None and set(pair) <= set(shown):
            fault = drawn.false_edge("the order breaks this" if claim.kind == "order" else "not required")
            graph.add_edge(*pair, **(drawn.TRUE if claim.holds else fault))
        elif set(pair) <= set(shown):
            graph.add_edge(*pair, **drawn.LISTED, dashes=[2, 6], smooth=False)
    keys = {"listed": "points to a prerequisite"}
    keys |= {"route": "claimed, real"} if any(claim.holds for claim in claimed.values()) else {}
    keys |= {"invented": "false claim"} if any(claim.holds is False for claim in claimed.values()) else {}
    keys |= {"reach": "on a real cycle"} if catalogue.cycle else {}
    indirect = "An amber step" if searched else "A dotted edge is claimed, and"
    notes = [f"{indirect} holds only indirectly."] * any(c.holds is None for c in claimed.values())
    if (count := len(set(shown) & set(catalogue.courses))) < len(catalogue.courses):
        around = " and ".join(["the claims"] * bool(claimed) + ["a real cycle"] * bool(catalogue.cycle))
        notes.append(
            f"It shows {count} of the {len(catalogue.courses)} courses, around {around or 'the last to take'}."
        )
    return drawn.picture(graph, min(480, 2 * tall + 70), keys, " ".join(notes), searched=searched)


def drawing(example: Example, claims: tuple[Claim, ...]) -> Markup:
    return picture(question_of(example), claims).framed("The prerequisites as a graph") + truth_line(example)


def backdrop(example: Example, steps: tuple[Claim, ...]) -> drawn.Picture:
    """For a guard's search. Its steps only choose which part of a long list is drawn."""
    return picture(question_of(example), steps, searched=True)


def ends(step: Claim) -> tuple[str, ...]:
    """An edge points to the prerequisite."""
    return step.about[::-1]
