"""The sliders that refit: each factor's range, and the sample's size."""

from functools import partial
from math import ceil, floor, log10
from typing import NamedTuple

import numpy as np
import streamlit as st

from ...analysis.design import is_number
from ...engine.findings import Finding
from ...views.risks.factors import spoken
from .choices import Choices
from .link import Link
from .shared import fits

_LEAST_SAMPLE = 10


class Span(NamedTuple):
    """A slider's ends and step: all whole numbers, or all floats."""

    low: float
    high: float
    step: float

    def within(self, value: float) -> float:
        return type(self.step)(min(self.high, max(self.low, value)))

    @property
    def format(self) -> str | None:
        return None if isinstance(self.step, int) else f"%.{max(0, -floor(log10(self.step)))}f"


class Reach(NamedTuple):
    spans: dict[str, Span]  # of the factors that are numbers, and vary
    rows: int


def reach_of(choices: Choices) -> Reach:
    tables = [choices.study.rows(label, choices.formula) for label in choices.labels]
    spans = {}
    for factor in (name for name in choices.formula.factors if is_number(tables[0][name])):
        values = np.concatenate([table[factor].dropna().to_numpy(dtype=float) for table in tables])
        if not len(values) or (low := float(values.min())) == (high := float(values.max())):
            continue
        if (values % 1 == 0).all() and np.abs(values).max() < 2**53:
            spans[factor] = Span(int(low), int(high), 1)
        else:
            digits = -floor(log10((high - low) / 50))
            step = 10.0**-digits
            spans[factor] = Span(round(floor(low / step) * step, digits), round(ceil(high / step) * step, digits), step)
    return Reach(spans, max(map(len, tables)))


def slider_label(factor: str) -> str:
    """Column names are letters, digits and underscores, and Markdown would read the underscores."""
    return spoken(factor).capitalize()


def _range(span: Span, written: str) -> tuple[float, float] | None:
    low, high = map(float, written.split(":"))
    return (span.within(low), span.within(high)) if low <= high and low <= span.high and high >= span.low else None


def refit(choices: Choices, reach: Reach, link: Link) -> list[Finding]:
    ranges, size = {}, None
    for factor, span in reach.spans.items():
        first = link.value(f"range.{factor}", partial(_range, span), (span.low, span.high))
        held = link.widget(f"range.{factor}", first)
        st.slider(slider_label(factor), span.low, span.high, None, span.step, span.format, **held)
        if first != (span.low, span.high):
            ranges[factor] = first
    if reach.rows > _LEAST_SAMPLE:
        most = reach.rows
        size = link.value("sample", lambda n: min(int(n), most) if int(n) >= _LEAST_SAMPLE else None, most)
        st.slider("Sample size, for each model", _LEAST_SAMPLE, most, **link.widget("sample", size))
    return fits(choices.study, choices.labels, choices.formula, ranges, size)
