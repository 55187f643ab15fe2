"""The sidebar: which data, and what to fit to it."""

from dataclasses import dataclass

import streamlit as st

from ...analysis.design import Formula
from ...engine import studies
from ...engine.studies import Study
from ...errors import SnowlabError
from ...exchange.fetch import FACTS, sources
from ...views.factors import spoken
from .. import say
from ..state import store
from . import upload
from .link import Link
from .shared import study_of, tasks_in
from .upload import UPLOAD

_SOURCES = {"runs": "Runs", FACTS: "FActScore's labelled facts", UPLOAD: "A table of your own"}


@dataclass(frozen=True)
class Choices:
    study: Study
    formula: Formula
    labels: list[str]  # of the study's tables that are fitted


def shipped_runs() -> list[str]:
    return [run.name for run in store().runs() if run.origin == "recorded"]


def plain_labels(study: Study) -> list[str]:
    """Cures and forced openings are fitted only when asked for, unless there is nothing else."""
    labels = sorted(study.tables, key=str.casefold)
    return [label for label in labels if not study.part(label).style] or labels


@st.cache_resource(show_spinner="Reading FActScore")
def _of_factscore(held: bool) -> Study:
    return studies.of_factscore()


def _from_runs(link: Link) -> Study:
    names = [run.name for run in store().runs()]
    asked = link.many("run", names, shipped_runs())
    with st.popover("Choose the runs", width="stretch"):
        runs = tuple(link.keep("run", st.multiselect("Runs", names, asked, width=480)))
    link.strict &= list(runs) == asked
    if not (tasks := tasks_in(runs)):
        raise SnowlabError("Choose a run that has replies, in the sidebar.")
    # Rules has the most to slide. A link that names no task has always meant the next in this order.
    order = ("counterfactuals", "primes", *tasks) if link.given.keys() - {"view"} else ("rules", "primes", *tasks)
    first = link.one("task", tasks, next(name for name in order if name in tasks))
    task = link.keep("task", st.selectbox("Task", tasks, tasks.index(first), str.title, key=f"risk task.{first}"))
    if task != first:
        link.given = {}
    if (study := study_of(task, runs)) is None:
        raise SnowlabError("Choose a run that has replies, in the sidebar.")
    return study


def _study(link: Link) -> Study | None:
    options = list(_SOURCES)
    first = link.one("data", options, "runs")
    source = link.keep("data", st.selectbox("Data", options, options.index(first), _SOURCES.__getitem__))
    if source != first:
        link.given = {}
    if source == "runs":
        return _from_runs(link)
    return _of_factscore(sources()[FACTS].held) if source == FACTS else upload.study()


def _labels(link: Link, study: Study) -> list[str]:
    names = {study.part(label).name: label for label in study.tables}
    chosen = link.many("model", list(names), [study.part(label).name for label in plain_labels(study)])
    if len(names) > 1:
        about = "Each gets its own fit. A cure or a forced opening is never pooled with plain replies."
        chosen = st.multiselect("Models", list(names), chosen, names.__getitem__, help=about)
    if not link.keep("model", chosen):
        raise SnowlabError("Choose a model in the sidebar.")
    return [names[name] for name in chosen]


def choose(link: Link) -> Choices | None:
    if (study := _study(link)) is None:
        return None
    first = link.one("outcome", study.outcomes, study.outcomes[0])
    outcome = link.keep("outcome", st.selectbox("Outcome", study.outcomes, study.outcomes.index(first)))
    offered = [name for name in (*study.factors, *study.confounders) if name != outcome]
    default = [name for name in study.default_factors if name in offered and name not in study.faults]
    chosen = st.multiselect("Factors and confounders", offered, link.many("factor", offered, default), spoken)
    factors, cluster = tuple(link.keep("factor", chosen)), study.cluster
    if link.params["data"] == [UPLOAD]:
        cluster = upload.cluster(offered, cluster)
    for fault in study.faults.values():
        say.quiet(fault)
    log = link.keep("log", st.toggle("Log scale", link.flag("log", bool(study.paper and study.paper.log))))
    standardise = link.keep("standardise", st.toggle("Standardised scale", link.flag("standardise", False)))
    formula = study.checked(Formula(outcome, factors, cluster, factors if log else (), standardise))
    return Choices(study, formula, _labels(link, study))
