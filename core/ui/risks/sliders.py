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

FIT = "fit"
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


def _settings(reach: Reach, link: Link) -> tuple[dict[str, tuple[float, float]], int | None]:
    """Each factor's range, and the sample's size where there are rows enough to take one."""
    ranges = {
        factor: link.value(f"range.{factor}", partial(_range, span), (span.low, span.high))
        for factor, span in reach.spans.items()
    }
    if (most := reach.rows) <= _LEAST_SAMPLE:
        return ranges, None
    return ranges, link.value("sample", lambda n: min(int(n), most) if int(n) >= _LEAST_SAMPLE else None, most)


@st.fragment
def show(reach: Reach, given: Link) -> None:
    """A slider reruns only the fragment whose key is FIT, since redrawing the sliders would cost as much as the fit."""
    ranges, size = _settings(reach, link := given.fork())
    for factor, span in reach.spans.items():
        held = link.widget(f"range.{factor}", ranges[factor], reruns=FIT)
        st.slider(slider_label(factor), span.low, span.high, None, span.step, span.format, **held)
    if size is not None:
        st.slider("Sample size, for each model", _LEAST_SAMPLE, reach.rows, **link.widget("sample", size, reruns=FIT))


def refit(choices: Choices, reach: Reach, link: Link) -> list[Finding]:
    ranges, size = _settings(reach, link)
    for factor, ends in ranges.items():
        link.note(f"range.{factor}", ends)
    if size is not None:
        link.note("sample", size)
    narrowed = {factor: ends for factor, ends in ranges.items() if ends != reach.spans[factor][:2]}
    return fits(choices.study, choices.labels, choices.formula, narrowed, size)
