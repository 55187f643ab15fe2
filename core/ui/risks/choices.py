"""The sidebar: which data, and what to fit to it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from ...analysis.design import Formula, is_number
from ...engine import studies
from ...engine.studies import Study
from ...errors import SnowlabError
from ...exchange.fetch import FACTS, sources
from ...exchange.files import MAX_BYTES
from ...store.filters import Filter
from .. import say
from ..state import store

_SOURCES = {"runs": "Runs", FACTS: "FActScore's labelled facts", "upload": "A table of your own"}


class Span(NamedTuple):
    low: float
    high: float
    whole: bool


@dataclass(frozen=True)
class Choices:
    study: Study
    formula: Formula
    tables: dict[str, pd.DataFrame]  # within the ranges, and sampled


@st.cache_resource(max_entries=4, ttl=300, show_spinner="Reading the trials")
def _of_runs(runs: tuple[str, ...], revision: str) -> dict[str, Study]:
    return studies.of_trials(store().find(Filter(run=runs)))


@st.cache_resource(show_spinner="Reading FActScore")
def _of_factscore(held: bool) -> Study:
    return studies.of_factscore()


def _from_runs() -> Study:
    runs = store().runs()
    shipped = [run.name for run in runs if run.origin == "recorded"]
    chosen = tuple(st.multiselect("Runs", [run.name for run in runs], shipped))
    # The counts move whenever a trial is added, probed or corrected.
    found = _of_runs(chosen, repr(store().counts(Filter(run=chosen)))) if chosen else {}
    if not found:
        raise SnowlabError("Choose a run that has replies, in the sidebar.")
    return found[st.selectbox("Task", list(found), list(found).index("primes") if "primes" in found else 0, str.title)]


def _from_upload() -> Study | None:
    file = st.file_uploader("A row for each reply, with an outcome of 0 or 1", max_upload_size=MAX_BYTES // 10**6)
    if file is None:
        return None
    if st.session_state.get("risk table", (None,))[0] != file.file_id:
        st.session_state["risk table"] = file.file_id, studies.of_file(file.name, file.getvalue())
    study: Study = st.session_state["risk table"][1]
    if not study.outcomes:
        raise SnowlabError("No column of this table can be the outcome. One must hold only 0 and 1, or yes and no.")
    return study


def span_of(study: Study, factor: str) -> Span | None:
    """The range of a factor that is a number and varies."""
    columns = [table[factor] for table in study.tables.values()]
    if not is_number(columns[0]):
        return None
    values = np.concatenate([column.to_numpy(dtype=float) for column in columns])
    values = values[~np.isnan(values)]
    if not len(values) or values.min() == values.max():
        return None
    return Span(
        float(values.min()), float(values.max()), bool((values % 1 == 0).all()) and np.abs(values).max() < 2**53
    )


def slider_label(factor: str) -> str:
    """Column names are letters, digits and underscores, and Markdown would read the underscores."""
    return factor.replace("_", " ").capitalize()


def _narrowed(study: Study, factors: tuple[str, ...]) -> dict[str, pd.DataFrame]:
    tables = study.tables
    for factor in factors:
        if span := span_of(study, factor):
            ends = (int(span.low), int(span.high)) if span.whole else (span.low, span.high)
            low, high = st.slider(
                slider_label(factor), ends[0], ends[1], ends, 1 if span.whole else (span.high - span.low) / 100
            )
            if (low, high) != ends:
                tables = {m: t[t[factor].between(low, high) | t[factor].isna()] for m, t in tables.items()}
    most = max(map(len, study.tables.values()))
    size = st.slider("Sample size, for each model", 10, most, most) if most > 10 else most
    # One fixed shuffle, so that a larger sample holds the smaller one.
    return {
        m: t if size >= len(t) else t.iloc[np.random.default_rng(0).permutation(len(t))[:size]]
        for m, t in tables.items()
    }


def choose() -> Choices | None:
    source = st.selectbox("Data", list(_SOURCES), format_func=_SOURCES.__getitem__)
    if source == "runs":
        study: Study | None = _from_runs()
    else:
        study = _of_factscore(sources()[FACTS].held) if source == FACTS else _from_upload()
    if study is None:
        return None
    outcome = st.selectbox("Outcome", study.outcomes)
    offered = [name for name in (*study.factors, *study.confounders) if name != outcome]
    default = [name for name in study.default_factors if name in offered and name not in study.faults]
    factors = tuple(st.multiselect("Factors and confounders", offered, default))
    cluster = study.cluster
    if source == "upload":
        cluster = st.selectbox(
            "Rows that share this are repeats", offered, offered.index(cluster) if cluster in offered else None
        )
    for fault in study.faults.values():
        say.quiet(fault)
    log = factors if st.toggle("Log scale") else ()
    formula = study.checked(Formula(outcome, factors, cluster, log, st.toggle("Standardised scale")))
    return Choices(study, formula, _narrowed(study, factors))
