"""The shipped recordings, read once for all visitors, and which of them a page opens on."""

from dataclasses import replace

import streamlit as st

from ..datasets import get_dataset
from ..engine.recordings import shipped_trial
from ..models.registry import DEFAULT_MODEL
from ..records import Trial
from ..store.filters import Filter
from ..views.trial.disowning import disowned
from ..views.trial.search import tried
from .site import server
from .state import own_grades, store

GUARD_RUN = "recorded-granite-guard"


def _plainness(trial: Trial) -> tuple[bool | int, ...]:
    """Short, whole snowballs first, with controls that hold and claims that make a picture."""
    return (
        trial.needs_review,
        not trial.controlled_snowball,
        not trial.snowballed,
        trial.outcome != "wrong" or not trial.false_claims,
        not trial.asked,
        not disowned(trial),
        any(claim.control is None or claim.control.answer != "yes" for claim in trial.false_claims),
        trial.style != "direct" or trial.finish != "stop" or trial.recipe != "paper",
        any(claim.kind not in get_dataset(trial.task).kinds or claim.holds is None for claim in trial.claims),
        trial.opening != trial.answer,
        len(trial.false_claims),
        -min(3, len(trial.claims)),
        len(trial.response),
    )


@st.cache_resource(show_spinner=False)
def clearest() -> Trial | None:
    """The first of the first task's showcase, by its id, so that a new server can show it before it has a store."""
    return shipped_trial("08583fb6420459dcbf92ee1b", "recorded-granite-cures")


@st.cache_resource(ttl=60, max_entries=64, show_spinner=False)
def _shared(database: str, choice: Filter) -> tuple[Trial, ...]:
    return tuple(store().find(choice))


def recorded(choice: Filter) -> tuple[Trial, ...]:
    """Only shipped recordings, whatever is asked for: that is what makes it safe to share them between visitors."""
    runs = tuple(run for run in store().shipped() if not choice.run or run in choice.run)
    if runs and own_grades(runs) is not None:
        return tuple(store().find(replace(choice, run=runs)))
    return _shared(server.settings().database, replace(choice, run=runs)) if runs else ()


def showcase(task: str) -> list[Trial]:
    """The default model's recorded failures, the clearest first. They are picked: Results has the rates."""
    pooled = tuple(run.name for run in store().runs() if run.origin == "recorded" and run.pooled)
    every = Filter(task=(task,), run=pooled)
    failures = replace(every, hallucinated=(True,))
    usual = replace(failures, model=(DEFAULT_MODEL,), style=("direct", "step_by_step"))
    return sorted(recorded(usual) or recorded(failures) or recorded(every), key=_plainness)


def _watchability(pair: tuple[Trial, Trial]) -> tuple[bool | int, ...]:
    """First a search that strikes the very step that the direct reply invents, misjudges none, and is soon told."""
    direct, guarded = pair
    steps, invented = tried(guarded), {claim.about for claim in direct.false_claims}
    return (
        direct.needs_review,
        direct.opening != direct.answer,  # a No that goes on to give a route is hard to read from afar
        not any(step.struck and step.move.about in invented for step in steps),
        any(step.misjudged for step in steps),
        all(step.struck for step in steps),
        abs(len(steps) - 6),
        len(direct.response),
    )


def guard_showcase(task: str | None = None) -> list[tuple[Trial, Trial]]:
    """Recorded questions whose direct reply is wrong with a false claim, and whose guarded one is right with a false
    step struck out. Each pair has the direct reply first. They are picked: the scoreboard has the rates.
    """
    run = Filter(run=(GUARD_RUN,), task=(task,) if task else ())
    failures = recorded(replace(run, style=("direct",), outcome=("wrong",), has_false_claim=(True,)))
    direct = {trial.key: trial for trial in failures}
    pairs = [
        (direct[trial.key], trial)
        for trial in recorded(replace(run, style=("guard",), outcome=("correct",)))
        if trial.key in direct
        and not (trial.search and trial.search.spent)
        and any(step.struck and step.claim.holds is False for step in tried(trial))
    ]
    return sorted(pairs, key=_watchability)
