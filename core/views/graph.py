"""A graph with claims drawn over it, by pyvis, in a page that asks nothing of any host."""

from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from .html import Rows, div, quiet, span, tag

BLUE, PALE, GREY, RED = "#2563eb", "#bfdbfe", "#64748b", "#ef4444"
LISTED: Mapping[str, Any] = {"color": "#94a3b8", "width": 1.5}
TRUE: Mapping[str, Any] = {"color": "#16a34a", "width": 5}


class Picture(NamedTuple):
    page: str
    height: int
    caption: Markup  # its legend, and what it leaves out
    edges: tuple[tuple[str, str, str], ...]  # from, to, and what the edge means

    def framed(self, title: str) -> Markup:
        frame = tag("iframe", "", srcdoc=self.page, height=str(self.height), sandbox="allow-scripts", title=title)
        return frame + self.caption

    def rows(self) -> Rows:
        return ({"from": origin, "to": to, "edge": meaning} for origin, to, meaning in self.edges)


@cache
def _templates(*, searched: bool) -> Environment:
    """One for all drawings, so that the template is compiled once."""
    spec = find_spec("pyvis")
    folder = Path(spec.origin or "").parent if spec else Path()
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent))
    templates.globals["vis_network"] = (folder / "lib" / "vis-9.1.2" / "vis-network.min.js").read_text("utf-8")
    templates.globals["searched"] = searched
    return templates


def node(
    label: str, place: tuple[float, float], fill: str, caption: str = "", *, ringed: bool = False
) -> dict[str, Any]:
    return {
        "x": place[0],
        "y": place[1],
        "label": label,
        "shape": "circle" if len(label) <= 2 else "box",
        "widthConstraint": {"minimum": 26},
        "color": {"background": fill, "border": BLUE if ringed else fill},
        "borderWidth": 4 if ringed else 1,
        "font": {"color": "#172554" if fill == PALE else "#ffffff", "size": 21, "face": "system-ui, sans-serif"},
        "caption": caption,
    }


def false_edge(caption: str, *, arrow: bool = True) -> dict[str, Any]:
    return {
        "color": RED,
        "width": 4,
        "dashes": [9, 7] if arrow else [2, 8],
        "arrows": "to" if arrow else "",
        "smooth": {"type": "curvedCW", "roundness": 0.22},
        "caption": caption,
    }


def _meaning(edge: Mapping[str, Any]) -> str:
    if caption := edge.get("caption"):
        return f"false claim: {caption}"
    return "true claim" if edge["color"] == TRUE["color"] else "indirect claim" if edge.get("dashes") else "listed"


def _keys(keys: Mapping[str, str]) -> list[Markup]:
    return [span("", span(f"sl-key sl-key-{key}"), words) for key, words in keys.items()]


def picture(
    graph: "nx.DiGraph[str]", height: int, keys: Mapping[str, str], left_out: str = "", *, searched: bool = False
) -> Picture:
    """`keys` has the legend's words for any of "listed", "route", "invented" and "reach".

    A `searched` picture draws the steps of the guard's search that its page shows, and has the legend of those.
    """
    from pyvis.network import Network

    page = Network(directed=True, cdn_resources="in_line", font_color=False)
    page.templateEnv, page.path = _templates(searched=searched), "graph.html"
    for name, attributes in graph.nodes(data=True):  # `from_nx` would drop the widths and change the graph
        page.add_node(name, **attributes)
    for origin, to, attributes in graph.edges(data=True):
        page.add_edge(origin, to, **attributes)
    legend = div("sl-legend", *_keys(keys))
    if searched:
        verdicts = _keys({"stands": "stands", "struck": "struck out", "faded": "dead end"})
        truths = _keys({"true": "true", "false": "false", "listed": keys["listed"]})
        legend = div("sl-legend", tag("b", "", "The search:"), *verdicts) + div(
            "sl-legend", tag("b", "", "Ground truth:"), *truths
        )
    edges = tuple((origin, to, _meaning(edge)) for origin, to, edge in graph.edges(data=True))
    return Picture(str(page.generate_html()), height, legend + (quiet(left_out) if left_out else ""), edges)
