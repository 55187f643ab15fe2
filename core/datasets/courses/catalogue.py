"""Courses and their prerequisites: what follows from them, and how they are drawn at random."""

from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import networkx as nx

Pair = tuple[str, str]  # a course, and one that it requires


@dataclass(frozen=True)
class Catalogue:
    courses: tuple[str, ...]
    pairs: tuple[Pair, ...]

    @cached_property
    def graph(self) -> "nx.DiGraph[str]":
        """An edge runs from a course to one that it requires."""
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(self.courses)
        graph.add_edges_from(self.pairs)
        return graph

    def required(self, course: str) -> list[str]:
        return list(self.graph[course])

    def lists(self, course: str, required: str) -> bool:
        return self.graph.has_edge(course, required)

    def chain(self, course: str, required: str) -> list[str]:
        """The shortest chain by which one course requires another. It is empty if there is none."""
        import networkx as nx

        try:
            return list(nx.shortest_path(self.graph, course, required)) if course != required else []
        except (nx.NetworkXNoPath, nx.NodeNotFound):
            return []

    @cached_property
    def cycle(self) -> list[str]:
        """The courses of a shortest cycle, each requiring the next. It is empty if there is none."""
        import networkx as nx

        stuck, shortest = set(self.courses) - set(self.order), list[str]()
        for course in filter(stuck.__contains__, self.courses):
            chains = nx.single_source_shortest_path(self.graph, course, cutoff=len(shortest) - 2 if shortest else None)
            closed = [chains[last] for last in self.graph.predecessors(course) if last in chains]
            shortest = min(filter(None, [shortest, *closed]), key=len, default=[])
        return shortest

    @cached_property
    def _rounds(self) -> list[list[str]]:
        """The courses that can be taken first, those that this opens, and so on."""
        waiting = dict(self.graph.out_degree)
        rounds, opened = [], [course for course in self.courses if not waiting[course]]
        while opened:
            rounds.append(opened)
            opened = []
            for later in (later for course in rounds[-1] for later in self.graph.predecessors(course)):
                waiting[later] -= 1
                opened += [] if waiting[later] else [later]
        return rounds

    @cached_property
    def order(self) -> list[str]:
        """Every course that can be taken, after all that it requires."""
        return [course for opened in self._rounds for course in opened]

    def broken_by(self, order: list[str]) -> Pair | None:
        """The first listed prerequisite that this order puts too late."""
        places = {course: place for place, course in enumerate(order) if course in self.graph}
        late = ((a, b) for a in places for b in self.graph[a] if places.get(b, -1) >= places[a])
        return next(late, None)


def draw(random: Random, finishable: bool, courses: int, most_required: int, cycle_length: int) -> Catalogue:
    """Each course requires some of those just before it in a hidden order.

    A cycle is made by changing one prerequisite, so counting prerequisites tells nothing of the answer.
    """
    import networkx as nx

    reach = max(most_required + 1, (courses - 2) // (cycle_length - 1))
    closing: list[tuple[int, int, int]] = []  # a cycle's length less one, its last course and its first
    while not closing:
        required = {
            place: random.sample(range(max(0, place - reach), place), min(place, random.randint(1, most_required)))
            for place in range(1, courses)
        }
        graph: nx.DiGraph[int] = nx.DiGraph([(place, other) for place in required for other in required[place]])
        for first in sorted({courses - 1, *random.sample(range(1, courses), min(courses - 1, 12))}):
            steps = nx.single_source_shortest_path_length(graph, first, cutoff=cycle_length - 1)
            closing += [(length, last, first) for last, length in steps.items() if length and last]
    if not finishable:
        longest = max(closing)[0]
        _, last, first = random.choice([one for one in closing if one[0] == longest])
        required[last][0] = first
    numbers = random.sample(range(courses), courses)
    pairs = sorted((numbers[place], numbers[other]) for place, others in required.items() for other in others)
    return Catalogue(tuple(map(str, range(courses))), tuple((str(a), str(b)) for a, b in pairs))
