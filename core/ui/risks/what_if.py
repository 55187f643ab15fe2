"""The predicted risk of a question that the user describes."""

from collections.abc import Mapping

import streamlit as st

from ...analysis.regression import Fit
from ...tasks import get_task
from ...views.html import div, quiet, table, tag
from .. import shell
from .choices import Choices, slider_label, span_of


def _described(choices: Choices, fits: Mapping[str, Fit]) -> dict[str, object]:
    values: dict[str, object] = {}
    for factor in dict.fromkeys(factor for fit in fits.values() for factor in fit.design.factors):
        label, key = slider_label(factor), f"what if.{factor}"
        if span := span_of(choices.study, factor):
            low, high = (int(span.low), int(span.high)) if span.whole else (span.low, span.high)
            middle = (low + high) // 2 if span.whole else (low + high) / 2
            values[factor] = st.slider(
                label, low, high, middle, 1 if span.whole else (high - low) / 100, key=f"{key}.{span}"
            )
        else:
            levels = sorted({level for fit in fits.values() for level in fit.design.rows[factor].unique()})
            values[factor] = st.selectbox(label, levels, key=key)
    return values


def _risk(fit: Fit, values: dict[str, object]) -> object:
    for factor in fit.design.factors:
        column, value = fit.design.rows[factor], values[factor]
        if not (value in set(column.unique()) if isinstance(value, str) else column.min() <= value <= column.max()):
            return quiet(f"Its fit has seen no such {factor}.")
    risk = fit.risk(fit.design.at(values))
    return div("", tag("b", "sl-sum", f"{risk.value:.0%}"), quiet(f"95% interval: {risk.low:.0%} to {risk.high:.0%}"))


def show(choices: Choices, fits: Mapping[str, Fit]) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        values = _described(choices, fits)
    rows = [[model, _risk(fit, values)] for model, fit in fits.items()]
    right.html(table(["Model", f"Predicted risk: {choices.formula.outcome}"], rows))
    name = choices.study.task
    if name and right.button("Make one like this", help="As near as the generator's settings allow."):
        task = get_task(name)
        for dial, value in task.dials_like(values).items():
            st.session_state[f"{name}.{dial}"] = value
        st.session_state[f"{name}.opposite"] = values.get("label", task.paper_truth) != task.paper_truth
        st.session_state["generate on arrival"] = values
        st.switch_page(shell.page(name))
