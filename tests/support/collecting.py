"""A collection with one item of each kind, made from the shipped recordings."""

from core.analysis.design import Formula
from core.analysis.rates import cells
from core.engine import studies
from core.engine.findings import find
from core.store.collections import Collections
from core.store.filters import Filter
from core.views.collection import copies

MARKUP = '<img src=x onerror="document.title=1"> **3*4** </script> srcdoc="x"'


def findings(store, task="rules"):
    runs = f"recorded-granite-{task}", f"recorded-smollm2-{task}"
    study = studies.of_trials(store.find(Filter(task=(task,), run=runs)))[task]
    formula = study.checked(Formula("hallucinated", (*study.default_factors, "label"), study.cluster))
    return [find(study, label, formula) for label in study.tables]


def pairs(store):
    runs = "recorded-granite", "recorded-smollm2"
    return [tuple(cells(store.counts(Filter(run=(run,), task=("flights",))))[0] for run in runs)]


def lesson(store):
    """Two trials with graphs, a fit, a comparison and a scoreboard. Returns its id."""
    first, second, *_ = store.find(Filter(run=("recorded-granite",), task=("flights",), snowballed=(True,)))
    held = Collections(store.database)
    made = held.start("Week 3 <b>*", copies.of_trial(store, first.id), MARKUP)
    held.add(made, copies.of_trial(store, second.id), "A long note. " * 150)
    held.add(made, copies.of_fit(findings(store)), "On the fit.")
    held.add(made, copies.of_comparison(store, pairs(store)), "On the two.")
    held.add(made, copies.of_scoreboard([*store.find(Filter(run=("recorded-granite-cures",)))]), "On the board.")
    return made
