"""The flight graph, drawn by pyvis in a page that asks nothing of any host."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import networkx as nx
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from ...grading.examples import question_of
from ...records import Claim, Example
from ...views.html import div, span, tag
from ...views.trial.steps import truth_line
from .question import Network

_BLUE, _PALE, _GREY, _GREEN, _RED = "#2563eb", "#bfdbfe", "#64748b", "#16a34a", "#ef4444"
_ROW = 62
_MOST_CLAIMED = 60


@cache
def _script() -> str:
    spec = find_spec("pyvis")
    folder = Path(spec.origin or "").parent if spec else Path()
    return (folder / "lib" / "vis-9.1.2" / "vis-network.min.js").read_text("utf-8")


@cache
def _templates() -> Environment:
    """One for all drawings, so that the template is compiled once."""
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent))
    templates.globals["vis_network"] = _script()
    return templates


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


def height(network: Network) -> int:
    return int(min(560, max(170, max(y for _, y in _layout(network).values()) * 2 + 66)))


def _node(network: Network, city: str, x: float, y: float) -> dict[str, Any]:
    end, invented = city in (network.start, network.goal), city not in network.cities
    fill = _RED if invented else _BLUE if city == network.start else _PALE if city in network.routes else _GREY
    return {
        "x": x,
        "y": y,
        "label": city,
        "shape": "circle" if len(city) <= 2 else "box",
        "widthConstraint": {"minimum": 26},
        "color": {"background": fill, "border": _BLUE if end else fill},
        "borderWidth": 4 if end else 1,
        "font": {"color": "#172554" if fill == _PALE else "#ffffff", "size": 21, "face": "system-ui, sans-serif"},
        "caption": "start" if city == network.start else "goal" if end else "no such city" if invented else "",
    }


def _fault(label: str, *, arrow: bool) -> dict[str, Any]:
    return {
        "color": _RED,
        "width": 4,
        "dashes": [9, 7] if arrow else [2, 8],
        "arrows": "to" if arrow else "",
        "smooth": {"type": "curvedCW", "roundness": 0.22},
        "caption": label,
    }


def _graph(network: Network, claims: tuple[Claim, ...]) -> "nx.DiGraph[str]":
    places = _layout(network)
    graph: nx.DiGraph[str] = nx.DiGraph()
    claims = claims[:_MOST_CLAIMED]
    floor = max(y for _, y in places.values()) + _ROW
    strays = dict.fromkeys(city for claim in claims for city in claim.about if city not in places)
    places = places | {city: (130 * (i + 1), floor) for i, city in enumerate(strays)}
    for city, (x, y) in places.items():
        graph.add_node(city, **_node(network, city, x, y))
    for origin, to in network.flights:
        level = places[to][0] > places[origin][0] and places[to][0] - places[origin][0] < 1.5 * _step(network)
        smooth = False if level else {"type": "curvedCCW", "roundness": 0.2}
        graph.add_edge(origin, to, color="#94a3b8", width=1.5, smooth=smooth)
    for claim in claims:
        if claim.kind == "flight":
            style = {"color": _GREEN, "width": 5} if claim.holds else _fault("no such flight", arrow=True)
            graph.add_edge(claim.about[0], claim.about[1], **style)
        else:
            ends = claim.about[1:3] if claim.kind != "route_start" else (claim.about[2], claim.about[0])
            graph.add_edge(ends[0], ends[1], **_fault("gap", arrow=False))
    return graph


@lru_cache(maxsize=48)
def graph_page(network: Network, claims: tuple[Claim, ...]) -> str:
    from pyvis.network import Network as Drawing

    page = Drawing(directed=True, cdn_resources="in_line", font_color=False)
    page.templateEnv, page.path = _templates(), "graph.html"
    graph = _graph(network, claims)
    for city, attributes in graph.nodes(data=True):  # `from_nx` would drop the widths and change the graph
        page.add_node(city, **attributes)
    for origin, to, attributes in graph.edges(data=True):
        page.add_edge(origin, to, **attributes)
    return str(page.generate_html())


def legend(*, claimed: bool) -> Markup:
    """Before there is a claim, a key for invented flights would give the game away."""
    route = {"route": "claimed, real", "invented": "invented"} if claimed else {}
    keys = {"listed": "listed", **route, "reach": "reachable"}
    return div("sl-legend", *(span("", span(f"sl-key sl-key-{key}"), words) for key, words in keys.items()))


def drawing(example: Example, claims: tuple[Claim, ...]) -> Markup:
    network = question_of(example)
    page, pixels = graph_page(network, claims), str(height(network))
    frame = tag("iframe", "", srcdoc=page, height=pixels, sandbox="allow-scripts", title="The flights as a graph")
    return frame + legend(claimed=bool(claims)) + truth_line(example)
