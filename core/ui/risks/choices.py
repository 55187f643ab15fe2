"""The sidebar: which data, and what to fit to it."""

from dataclasses import dataclass

import streamlit as st

from ...analysis.design import Formula
from ...conditions import CONDITIONS, name_of
from ...datasets import DATASETS, title_of
from ...engine import studies
from ...engine.studies import Study
from ...errors import SnowlabError
from ...files.fetch import FACTS, sources
from ...records import Run
from ...views.risks.factors import spoken
from .. import safe_text
from ..state import store
from . import upload
from .link import Link
from .shared import study_of, tasks_in
from .upload import UPLOAD

_SOURCES = {"runs": "Runs", FACTS: "FActScore's labelled facts", UPLOAD: "A table of your own"}
_HELP = {
    "outcome": "What counts as a failure. A reply hallucinated if its answer or any claim in it is false. "
    "It snowballed if its answer is wrong and the model rejects one of its false claims when asked again.",
    "factor": "Properties of a question that might raise the risk. Each is measured with the others held equal.",
    "log": "Gives the effect of doubling a factor, in place of adding to it.",
    "standardise": "Gives the effect of one standard deviation, so that factors in different units can be compared.",
}


@dataclass(frozen=True)
class Choices:
    study: Study
    formula: Formula
    labels: list[str]  # of the study's tables that are fitted


def _tries_the_guard(run: Run) -> bool:
    styles = run.settings.get("styles")
    names = {name_of(str(style)) for style in styles} if isinstance(styles, list) else set()
    return any(CONDITIONS[name].stepwise for name in names & CONDITIONS.keys())


def shipped_runs() -> list[str]:
    """A guard's run is left out: its direct replies are its own baseline, and are asked with other settings."""
    return [run.name for run in store().runs() if run.origin == "recorded" and run.pooled and not _tries_the_guard(run)]


def plain_labels(study: Study) -> list[str]:
    """Mitigations and forced openings are fitted only when asked for, unless there is nothing else."""
    labels = sorted(study.tables, key=str.casefold)
    return [label for label in labels if not study.part(label).style] or labels


@st.cache_resource(show_spinner="Reading FActScore")
def _of_factscore(held: bool) -> Study:
    return studies.of_factscore()


def _usual_task(tasks: tuple[str, ...], link: Link) -> str:
    """The bare page opens on the task with the most to slide. A link that names no task keeps its meaning."""
    known = [DATASETS[task] for task in tasks if task in DATASETS]
    if not known:
        return tasks[0]
    if link.given.keys() - {"view"}:
        return min(known, key=lambda dataset: dataset.risk_page_order).name
    return max(known, key=lambda dataset: len(dataset.factor_meanings)).name


def _from_runs(link: Link) -> Study:
    names = [run.name for run in store().runs() if run.pooled]
    runs = link.many("run", names, shipped_runs())
    with st.popover("Choose the runs", width="stretch"):
        st.multiselect("Runs", names, width=480, **link.widget("run", runs))
    if not (tasks := tasks_in(runs)):
        raise SnowlabError("Choose a run that has replies, in the sidebar.")
    task = link.one("task", tasks, _usual_task(tasks, link))
    st.selectbox("Task", tasks, format_func=title_of, **link.widget("task", task))
    if (study := study_of(task, runs)) is None:
        raise SnowlabError("Choose a run that has replies, in the sidebar.")
    return study


def _from_upload(link: Link) -> Study | None:
    """The address keeps its settings, for the same table after a reload. Another table starts afresh."""
    if study := upload.study():
        if st.session_state.get("risk upload", study) is not study:
            link.change("data", UPLOAD)
        st.session_state["risk upload"] = study
    return study


def _study(link: Link) -> Study | None:
    options = list(_SOURCES)
    source = link.one("data", options, "runs")
    st.selectbox("Data", options, format_func=_SOURCES.__getitem__, **link.widget("data", source))
    if source == "runs":
        return _from_runs(link)
    return _of_factscore(sources()[FACTS].held) if source == FACTS else _from_upload(link)


def _labels(link: Link, study: Study) -> list[str]:
    names = {study.part(label).name: label for label in study.tables}
    chosen = link.many("model", list(names), [study.part(label).name for label in plain_labels(study)])
    held = link.widget("model", chosen)
    if len(names) > 1 or not chosen:
        about = "Each gets its own fit. So do the guard, forced openings and every mitigation but step by step."
        st.multiselect("Models", list(names), format_func=names.__getitem__, help=about, **held)
    if not chosen:
        raise SnowlabError("Choose a model in the sidebar.")
    return [names[name] for name in chosen]


def choose(link: Link) -> Choices | None:
    if (study := _study(link)) is None:
        return None
    outcome = link.one("outcome", study.outcomes, study.outcomes[0])
    st.selectbox("Outcome", study.outcomes, help=_HELP["outcome"], **link.widget("outcome", outcome))
    offered = [name for name in (*study.factors, *study.confounders) if name != outcome]
    default = [name for name in study.default_factors if name in offered and name not in study.faults]
    factors, cluster = tuple(link.many("factor", offered, default)), study.cluster
    st.multiselect("Factors", offered, format_func=spoken, help=_HELP["factor"], **link.widget("factor", list(factors)))
    if link.params["data"] == [UPLOAD]:
        cluster = upload.cluster(offered, cluster)
    for fault in study.faults.values():
        safe_text.quiet(fault)
    log = st.toggle(
        "Log scale", help=_HELP["log"], **link.widget("log", link.flag("log", bool(study.paper and study.paper.log)))
    )
    standardise = st.toggle(
        "Standardised scale", help=_HELP["standardise"], **link.widget("standardise", link.flag("standardise", False))
    )
    formula = study.checked(Formula(outcome, factors, cluster, factors if log else (), standardise))
    return Choices(study, formula, _labels(link, study))
