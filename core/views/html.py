"""HTML in which every value is escaped, unless it is itself HTML that was made here."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from markupsafe import Markup, escape

Rows = Iterator[dict[str, object]]  # a figure's data, with one observation a row
SIGNS = {"true": "✓", "false": "✗", "unknown": "?", "doubt": "◇", "suggested": "≈", "snowball": "❄", "plain": ""}


@cache
def stylesheet() -> str:
    here = Path(__file__).parent
    sheets = [here / "style.css", *sorted(here.glob("styles/*.css")), *sorted(here.parent.glob("datasets/*/*.css"))]
    return "".join(file.read_text("utf-8") for file in sheets)


def tag(name: str, classes: str, *children: object, **attributes: str) -> Markup:
    attributes = {"class": classes, **attributes} if classes else attributes
    # Plain strings, since Markup's own formatting was a third of a slider's time. Names come from our code alone.
    written = "".join(f' {key.replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    inside = "".join(escape(child) for child in children if child is not None)
    return Markup(f"<{name}{written}>{inside}</{name}>")


def div(classes: str, *children: object) -> Markup:
    return tag("div", classes, *children)


def span(classes: str, *children: object) -> Markup:
    return tag("span", classes, *children)


def tone_of(holds: bool | None) -> str:
    return {True: "true", False: "false", None: "unknown"}[holds]


def chip(tone: str, words: str) -> Markup:
    """A colour never carries a meaning alone: it comes with a sign and words."""
    return span(f"sl-chip sl-{tone}", f"{SIGNS[tone]} {words}".strip())


def note(words: str, tone: str = "plain") -> Markup:
    return tag("div", f"sl-note sl-{tone}", words, role="alert" if tone == "false" else "note")


def quiet(*children: object) -> Markup:
    return div("sl-quiet", *children)


def change_bar(points: tuple[float, float, float], *, significant: bool) -> Markup:
    """A change in errors with its interval, on a line from -100 to +100 points. Only a clear one takes a colour."""
    change, low, high = (50 + 50 * value for value in points)
    tone = ("true" if change < 50 else "false") if significant else "plain"
    reach = tag("span", "sl-reach", style=f"left:{low:.1f}%;width:{high - low:.1f}%")
    dot = tag("span", "sl-dot", style=f"left:{change:.1f}%")
    return tag("div", f"sl-interval sl-{tone}", reach, dot, aria_hidden="true")


def fold(summary: object, *children: object) -> Markup:
    return tag("details", "sl-fold", tag("summary", "", summary), *children)


def table(header: list[object], rows: list[list[object]]) -> Markup:
    """Each cell carries its column's heading, since on a phone each row of a wide table is a card."""
    headings = [escape(cell).replace(Markup("<"), Markup(" <")).striptags() for cell in header[1:]]
    head = tag("tr", "", *(tag("th", "", cell, scope="col") if cell else tag("td", "") for cell in header))
    body = []
    for name, *cells in rows:
        data = (tag("td", "", cell, data_heading=words) for cell, words in zip(cells, headings, strict=False))
        body.append(tag("tr", "", tag("th", "", name, scope="row"), *data))
    return div("sl-scroll", tag("table", "sl-table", tag("thead", "", head), tag("tbody", "", *body)))
