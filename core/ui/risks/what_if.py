"""The predicted risk of a question that the user describes."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from ...analysis.regression import Fit
from ...datasets import get_dataset
from ...engine.findings import Finding
from ...views.html import div, quiet, table, tag
from ...views.risks.factors import meaning, spoken
from ...views.risks.findings import unseen
from .. import downloads, shell
from .link import Link
from .sliders import Reach, Span, slider_label


def _value(span: Span, written: str) -> float | None:
    return span.within(float(written)) if span.low <= float(written) <= span.high else None


def _described(task: str | None, fits: Sequence[Fit], reach: Reach, link: Link) -> dict[str, object]:
    values: dict[str, object] = {}
    for factor in dict.fromkeys(factor for fit in fits for factor in fit.design.factors):
        label, name, about = slider_label(factor), f"at.{factor}", meaning(task, factor) or None
        columns = [fit.design.rows[factor] for fit in fits if factor in fit.design.factors]
        if span := reach.spans.get(factor):
            middle = span.within(round(float(np.median(np.concatenate(columns))) / span.step) * span.step)
            held = link.widget(name, link.value(name, partial(_value, span), middle))
            values[factor] = st.slider(label, span.low, span.high, None, span.step, span.format, help=about, **held)
        else:
            levels = sorted({level for column in columns for level in column.unique()})
            held = link.widget(name, link.one(name, levels, levels[0]))
            values[factor] = st.selectbox(label, levels, help=about, **held)
    return values


def _risk(fit: Fit, values: dict[str, object]) -> object:
    if factor := unseen(fit, values):
        return quiet(f"Its fit has seen no such {spoken(factor)}.")
    risk = fit.risk(fit.design.at(values))
    return div("", tag("b", "sl-sum", f"{risk.value:.0%}"), quiet(f"95% interval: {risk.low:.0%} to {risk.high:.0%}"))


def _make(name: str, values: dict[str, object]) -> None:
    task = get_dataset(name)
    if task.twins:  # the fit is of the items, unless the user says otherwise
        values = {task.twins.factor: task.twins.item, **values}
    for setting, value in task.settings_like(values).items():
        st.session_state[f"{name}.{setting}"] = value
    if task.paper_truth:
        st.session_state[f"{name}.opposite"] = values.get("label", task.paper_truth) != task.paper_truth
    st.session_state["generate on arrival"] = values
    st.switch_page(shell.page(name))


def show(fitted: Sequence[Finding], reach: Reach, link: Link) -> None:
    fits = {found.label: found.fit for found in fitted if found.fit}
    left, right = st.columns(2, gap="large")
    with left.container(border=True):
        st.html(tag("b", "", "Describe a question"))
        values = _described(fitted[0].study.task, list(fits.values()), reach, link)
    rows = [[label, _risk(fit, values)] for label, fit in fits.items()]
    with right:
        asked = f"For a question with {', '.join(f'{name} {value}' for name, value in values.items())}."
        downloads.table(table(["Model", f"Predicted risk: {fitted[0].formula.outcome}"], rows), "Predicted risk", asked)
    name = fitted[0].study.task
    if (
        name
        and not get_dataset(name).brought
        and right.button("Make one like this", help="As near as the generator's settings allow.")
    ):
        _make(name, values)
