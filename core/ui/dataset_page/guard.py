"""The parts of a page on which a guard is watched: its graph, its search, and the reply that it is set beside."""

from functools import partial

import streamlit as st

from ...conditions import condition_of
from ...datasets import get_dataset
from ...engine.live import Scene
from ...records import Example, Trial
from ...store.filters import Filter
from ...views.trial import guarded, search
from .. import downloads
from ..model_choice import queue_notice
from ..state import store
from . import player

_MOST_COMPARED = 50


def is_guarded(trial: Trial) -> bool:
    """Also before its first move."""
    return trial.search is not None or (not trial.answered and condition_of(trial.style).stepwise)


def direct_reply(trial: Trial) -> Trial | None:
    """The same model's, with the same settings: from the same run if there is one, and otherwise the latest."""
    same = Filter(key=(trial.key,), model=(trial.model,), style=("direct",), verifier=(None,))
    found = [
        one
        for one in store().at(store().matching(same)[::-1][:_MOST_COMPARED])
        if one.answered and (one.temperature, one.effort, one.system) == (trial.temperature, trial.effort, trial.system)
    ]
    return min(found, key=lambda one: one.run != trial.run, default=None)


def graph(example: Example, trial: Trial | None) -> bool:
    """Draws the graph on which the search's steps appear, and says whether the dataset has one."""
    backdrop = getattr(get_dataset(example.task).module("picture"), "backdrop", None)
    if backdrop:
        drawn = backdrop(example, tuple(step.claim for step in search.tried(trial)) if trial else ())
        alt = "The question as a graph, with the guard's steps over it. The steps are also listed."
        with st.container(key="searched", gap=None):
            rows = partial(search.rows, trial) if trial else None
            downloads.graph(drawn, f"{example.task} search {example.key[:8]}", alt, rows=rows)
    return backdrop is not None


def searching(scene: Scene, *, running: bool, fresh: bool) -> None:
    trial = scene.trial
    if not running:
        player.show(trial, fresh=fresh)
        return
    doing = "The model is answering other visitors first." if queue_notice.queued() else "The model is at work…"
    waiting = "" if trial.answered else scene.notice or doing
    st.html(guarded.title(trial, fresh=fresh) + guarded.progress(trial, waiting=waiting))
