"""Which recordings a page opens on."""

from dataclasses import replace

import streamlit as st

from ..models.registry import DEFAULT_MODEL
from ..records import Trial
from ..store.filters import Filter
from . import server
from .state import store


def _plainness(trial: Trial) -> tuple[bool | int, ...]:
    """Short, whole snowballs first, with controls that hold and claims that make a picture."""
    return (
        not trial.controlled_snowball,
        not trial.snowballed,
        trial.outcome != "wrong" or not trial.false_claims,
        not trial.asked,
        any(claim.control is None or claim.control.answer != "yes" for claim in trial.false_claims),
        trial.style != "direct" or trial.finish != "stop" or trial.recipe != "paper",
        any(claim.kind.startswith("route_") or claim.holds is None for claim in trial.claims),
        trial.opening != trial.answer,
        len(trial.false_claims),
        -min(3, len(trial.claims)),
        len(trial.response),
    )


@st.cache_resource(ttl=60, max_entries=32, show_spinner=False)
def _ranked(database: str, places: tuple[int, ...]) -> list[Trial]:
    """Shared by all visitors, which is safe: the places are those of shipped recordings."""
    return sorted(store().at(places), key=_plainness)


def showcase(task: str) -> list[Trial]:
    """The default model's recorded failures, the clearest first. They are picked: Results has the rates."""
    if not (shipped := tuple(store().shipped())):
        return []
    recorded = Filter(run=shipped, task=(task,))
    failures = replace(recorded, hallucinated=(True,))
    usual = replace(failures, model=(DEFAULT_MODEL,), style=("direct", "step_by_step"))
    places = store().matching(usual) or store().matching(failures) or store().matching(recorded)
    return list(_ranked(server.settings().database, tuple(places)))
