"""Every chart and results table is drawn through here, so that each has its small Download menu.

A closed menu costs one button. Its files are made when it opens, and pictures are made in the visitor's browser.
"""

import re
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from ..files.export import csv_of
from ..records import Trial
from ..views.html import Rows, div, quiet, tag
from ..views.trial import printed
from . import shell

if TYPE_CHECKING:
    from ..views.graph import Picture

_SCRIPT = (Path(__file__).parent / "downloads.js").read_text("utf-8")
_BUTTONS = '<button type="button">SVG</button><button type="button">PNG</button><div role="alert"></div>'
_STYLE = """button { font: inherit; color: inherit; background: none; cursor: pointer; width: calc(50% - .25rem);
  min-height: 2.5rem; border: 1px solid var(--st-border-color); border-radius: var(--st-base-radius); }
button + button { margin-left: .5rem; } button:hover { background: var(--st-secondary-background-color); }"""


def _file_stem(name: str) -> str:
    return "snowlab-" + "-".join(re.findall(r"[^\W_]+", name.lower()))[:80]


def _on_a_slide() -> bool:
    return st.session_state.get(shell.ROUTE) in ("tour", "present")


@st.fragment
def offer(
    name: str,
    picture: Callable[[], Markup] | None = None,
    rows: Callable[[], Rows] | None = None,
    as_table: Callable[[], Markup] | None = None,
    without: Collection[str] = (),
) -> None:
    """The menu alone, for what is already drawn. `name` is a table's caption, and gives each file its name."""
    if _on_a_slide():
        return
    place, stem = st.container(horizontal_alignment="right"), _file_stem(name)
    # By its place too, since one page may show the same figure twice.
    key = "-".join(["download", stem, *re.findall(r"\d+", place._get_delta_path_str())])
    menu = place.popover("Download" if picture else "LaTeX", type="tertiary", key=key, on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=420 if as_table else 200, gap="xsmall"):
        button: dict[str, Any] = {"on_click": "ignore", "width": "stretch"}
        if picture:
            saver = st.components.v2.component("figure_saver", html=_BUTTONS, css=_STYLE, js=_SCRIPT)
            saver(data={"html": str(picture()), "stem": stem}, key=f"saver-{key}")
        if rows and (data := list(rows())):  # a reply may have no claim
            st.download_button("Data as CSV", csv_of(data), f"{stem}.csv", "text/csv", key=f"csv-{key}", **button)
        if as_table:
            from ..views.latex import snippet

            source = snippet(name, as_table(), without)
            st.code(source, "latex", height=200)
            st.download_button("Save as .tex", source, f"{stem}.tex", "application/x-tex", key=f"tex-{key}", **button)


def chart(
    figure: Any,
    name: str,
    rows: Callable[[], Rows],
    *,
    legend: Sequence[str] = (),
    as_table: Callable[[], Markup] | None = None,
    place: DeltaGenerator | None = None,
    **options: Any,
) -> Any:
    """A Plotly figure, with `st.plotly_chart`'s options and its result. `legend` stands under it in a file."""

    def picture() -> Markup:
        from plotly.io import to_json

        return div("", tag("div", "", data_plotly=to_json(figure, validate=False)), *map(quiet, legend))

    options["config"] = {"displayModeBar": False, **options.get("config", {})}
    with (place or st).container(gap=None):
        event = st.plotly_chart(figure, **options)
        offer(name, picture, rows, as_table)
    return event


def drawing(html: Markup, name: str, rows: Callable[[], Rows], *legend: str) -> None:
    """A chart that is made of HTML."""
    with st.container(gap=None):
        st.html(html)
        offer(name, lambda: div("", html, *map(quiet, legend)), rows)


def graph(
    drawn: "Picture", name: str, alt: str, below: Markup | str = "", rows: Callable[[], Rows] | None = None
) -> None:
    """Its data are its edges, unless `rows` says otherwise."""
    st.iframe(drawn.page, height=drawn.height, alt=alt)
    if _on_a_slide():
        st.html(drawn.caption + below)
        return
    with st.container(horizontal=True, wrap=False, gap=None):  # beside the legend, so that it takes no height
        st.html(drawn.caption + below)
        with st.container(width=84):
            offer(name, partial(drawn.framed, alt), rows or drawn.rows)


def reply(html: Markup, trial: Trial | None) -> None:
    """Any HTML that shows this trial's marked reply. One that is still running has no trial to give."""
    with st.container(gap=None):
        st.html(html)
        if trial and trial.answered:
            name = f"{trial.task} reply {trial.id[:8]}"
            offer(name, partial(printed.reply_figure, trial), partial(printed.claim_rows, trial))


def table(html: Markup, caption: str, *notes: str, without: Collection[str] = ()) -> None:
    """`notes` stand under its LaTeX, which lacks the columns in `without`."""
    with st.container(gap=None):
        st.html(html)
        offer(caption, as_table=lambda: div("", html, *map(quiet, notes)), without=without)
