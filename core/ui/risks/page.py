"""Refits on every change, and draws one view of the result."""

from collections.abc import Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ...engine.findings import Finding
from ...errors import SnowlabError
from ...views.html import div, note
from ...views.risks import findings, fits
from ...views.risks.takeaway import takeaway
from .. import downloads, safe_text
from ..collection import adding
from ..site import sharing
from . import chart, sliders, toy, what_if
from .choices import Choices, choose
from .link import Link, from_address
from .upload import UPLOAD

_VIEWS = {
    "curves": "Curves",
    "coefficients": "Effect sizes",
    "calibration": "Check the fit",
    "what_if": "What if",
    "toy": "Why raw rates mislead",
}
_FOREST_KEY = (
    "A point is the effect of one step in a factor, and its line is the 95% interval. An odds ratio is what the odds "
    "are multiplied by. Right of the grey line the risk rises, and where a line crosses it, the data cannot tell."
)
_TABLE_KEY = (
    "A coefficient (β) is the logarithm of the odds ratio for one unit, and se is its standard error. p is how often "
    "chance alone would give one so far from zero. Events are the rows that have the outcome."
)


def _view(view: str, fitted: Sequence[Finding], reach: sliders.Reach, link: Link) -> None:
    if view == "curves":
        chart.show(fitted, link)
        return
    st.html(takeaway(fitted))
    results = {found.label: found.fit for found in fitted}
    name = f"{fitted[0].study.task or 'table'} {fitted[0].formula.outcome}" if fitted else ""
    if any(results.values()) and view == "coefficients":
        for column, marginal in zip(st.columns(2), (False, True), strict=True):
            downloads.chart(
                fits.forest_figure(results, marginal=marginal),
                f"{name} {'change in risk' if marginal else 'odds ratios'}",
                partial(fits.coefficient_rows, results),
                place=column,
                key=f"forest.{marginal}",
            )
        safe_text.quiet(_FOREST_KEY)
        with st.expander("The regression's tables"):
            safe_text.quiet(_TABLE_KEY)
            st.html(fits.coefficient_table({label: fit for label, fit in results.items() if fit}))
            downloads.offer(f"{name}: logistic regression", as_table=partial(findings.regression_table, fitted))
            if paper := fitted[0].study.paper:
                downloads.table(findings.paper_table(fitted, paper), f"{name}: coefficients", fits.STARS)
    elif any(results.values()) and view == "calibration":
        rows = partial(fits.calibration_rows, results)
        downloads.chart(fits.calibration_figure(results), f"{name} calibration", rows, key="calibration")
        safe_text.quiet(
            "Each point is a group of replies, with the risk that the fit gives them and the rate that they had. "
            "On the diagonal, the two agree. These are the replies that it was fitted to, which flatters it."
        )
    elif any(results.values()):
        what_if.show(fitted, reach, link)
    st.html(findings.legend(fitted) + findings.notes(fitted))


def _faults(link: Link) -> None:
    st.html(div("", *(note(fault, "unknown") for fault in link.faults)))


@st.fragment(key=sliders.FIT)
def _fit(view: str, choices: Choices, reach: sliders.Reach, given: Link, beside: DeltaGenerator) -> None:
    """A slider reruns this alone: no sidebar, no navigation and no query."""
    link = given.fork()
    fitted = sliders.refit(choices, reach, link)
    top = st.container()
    _view(view, fitted, reach, link)
    if link.faults:
        with top:
            _faults(link)
    if link.params["data"] != [UPLOAD]:  # an upload is not kept, so a link could not show it
        with beside:
            sharing.copy_link("risks", link.params)
    with beside:
        adding.fit(fitted, None if link.params["data"] == [UPLOAD] else link.params)


def show() -> None:
    link = from_address()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Risk factors", anchor=False, width="stretch")
        view = link.one("view", list(_VIEWS), "curves")
        st.segmented_control(
            "View",
            _VIEWS,
            format_func=_VIEWS.__getitem__,
            required=True,
            label_visibility="collapsed",
            wrap=True,
            **link.widget("view", view),
        )
    try:
        with st.sidebar:
            choices, problem = choose(link), ""
    except SnowlabError as error:
        choices, problem = None, str(error)
    if view == "toy":
        toy.show(link)
    elif choices:
        reach, (left, right) = (
            sliders.reach_of(choices),
            st.container(key="fit-beside-sliders").columns([1, 4], gap="large"),
        )
        with left:
            if reach.spans:
                safe_text.quiet("Narrow a range, and the fit follows.")
            sliders.show(reach, link)
        with right:
            _fit(view, choices, reach, link, left)
    elif problem:
        safe_text.error(problem)
    else:
        safe_text.note("Upload a table in the sidebar: CSV, TSV, Excel, JSON or JSONL.")
    if link.faults and (view == "toy" or not choices):
        _faults(link)
