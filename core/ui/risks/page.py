"""Refits on every change, and draws one view of the result."""

from collections.abc import Mapping

import streamlit as st

from ...analysis import regression
from ...analysis.curves import bins
from ...analysis.regression import Fit
from ...errors import SnowlabError
from ...views import fits as drawings
from ...views.html import div, note, quiet
from .. import say, trial_table
from ..state import store
from . import toy, what_if
from .choices import Choices, choose

_VIEWS = ("Curves", "Coefficients", "Calibration", "What if", "Why raw rates mislead")
_PLAIN = {"displayModeBar": False}


def _unknown_outcomes(choices: Choices, factor: str) -> None:
    """A reader that fails on the hard questions would fake an effect, so where it failed is shown."""
    for model, table in choices.tables.items():
        if table[choices.formula.outcome].hasnans:
            known = table[table[factor].notna()]
            spread = bins(known[factor], known[choices.formula.outcome].isna())
            shares = (
                f"{f'{one.at:.4g}' if isinstance(one.at, float) else one.at}: {one.observed.fraction}" for one in spread
            )
            say.quiet(f"{model}, rows whose outcome is not known, by {factor}. {'; '.join(shares)}.")


def _curves(choices: Choices, fits: Mapping[str, Fit]) -> None:
    factor = st.selectbox(
        "Along", list(dict.fromkeys(f for fit in fits.values() for f in fit.design.factors)), width=300
    )
    fits = {model: fit for model, fit in fits.items() if factor in fit.design.factors}
    figure, binned = drawings.curve_figure(fits, factor, choices.formula.outcome)
    event = st.plotly_chart(figure, key=f"curve.{factor}", on_select="rerun", selection_mode="points", config=_PLAIN)
    clickable = " Click a point to list its trials." if choices.study.task else ""
    said = [
        div("", f"{model}: {drawings.sentence(one)}")
        for model, fit in fits.items()
        for one in fit.coefficients
        if one.term and one.term.factor == factor and (one.term.level is None or len(binned[0]) == 2)
    ]
    st.html(
        div(
            "",
            quiet(f"Filled points are observed rates. The fit is averaged over the other factors.{clickable}"),
            *said,
        )
    )
    for point in event.selection.points if choices.study.task else ():
        model, index = point["curve_number"], point["point_index"]
        if model < len(binned) and index < len(binned[model]):
            ids = list(fits.values())[model].design.rows["id"][binned[model][index].rows]
            trials = [trial for trial in map(store().get, ids[:200]) if trial]
            trial_table.show(trials, f"bin.{factor}.{model}.{index}", ("Outcome", "Question", "Reply"))
    _unknown_outcomes(choices, factor)


def _coefficients(fits: Mapping[str, Fit]) -> None:
    for column, marginal in zip(st.columns(2), (False, True), strict=True):
        column.plotly_chart(drawings.forest_figure(fits, marginal=marginal), key=f"forest.{marginal}", config=_PLAIN)
    st.html(drawings.coefficient_table(fits))


def _fitted(choices: Choices) -> tuple[dict[str, Fit], list[object]]:
    fits, notes = {}, list[object]()
    for model, table in choices.tables.items():
        try:
            fits[model] = regression.fit(table, choices.formula)
            notes += [quiet(f"{model}: {words}") for words in fits[model].notes]
        except SnowlabError as error:
            notes.insert(0, note(f"{model}: {error}", "unknown"))
    return fits, notes


def show() -> None:
    st.title("Risk factors", anchor=False)
    view = st.segmented_control("View", _VIEWS, default=_VIEWS[0], required=True, label_visibility="collapsed")
    with st.sidebar:
        choices = choose()
    if view == _VIEWS[-1]:
        toy.show()
        return
    if choices is None:
        say.note("Upload a table in the sidebar: CSV, TSV, Excel, JSON or JSONL.")
        return
    fits, notes = _fitted(choices)
    sizes = "; ".join(f"{model}: {fit.design.y.sum():,.0f} of {len(fit.design.y):,}" for model, fit in fits.items())
    st.html(
        div(
            "sl-fitted",
            quiet(f"One logistic fit for each model, with 95% intervals. Events in {sizes}." if fits else ""),
        )
    )
    if fits and view == "Curves":
        _curves(choices, fits)
    elif fits and view == "Coefficients":
        _coefficients(fits)
    elif fits and view == "Calibration":
        st.plotly_chart(drawings.calibration_figure(fits), config=_PLAIN)
        say.quiet(
            "Points on the diagonal agree with the fit. They are the rows that it was fitted to, which flatters it."
        )
    elif fits:
        what_if.show(choices, fits)
    st.html(div("", *notes, quiet(choices.study.basis)))
