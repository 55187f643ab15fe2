"""The guard's search on one question, beside the direct reply."""

import streamlit as st

from ...views.html import quiet
from ...views.trial import conditions, guarded
from .. import safe_text
from ..dataset_page import guard, player
from ..dataset_page.scene import picture
from ..showcase import guard_showcase
from . import cards
from .experiment import Experiment, put


def _next_recording(bench: Experiment) -> None:
    found = [trial for _, trial in guard_showcase()]
    keys = [trial.key for trial in found]
    trial = found[(keys.index(bench.example.key) + 1) % len(keys) if bench.example.key in keys else 0]
    put(Experiment.of(trial))
    player.play(trial)


def show(bench: Experiment) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        styles = ["guard", *(["direct"] if bench.scene("direct") is None else [])]
        why = cards.button(bench, "Ask with the guard", styles, key="guard", primary=True)
        if guard_showcase():
            st.button("Watch a recording", disabled=bench.busy, on_click=_next_recording, args=(bench,))
        if why:
            safe_text.quiet(why)
    lives = [bench.lives[name] for name in ("guard", "direct") if name in bench.lives]

    @st.fragment(run_every=max(0.4, lives[0].frame_seconds) if lives else None)
    def frame() -> None:
        if not all(live.running for live in lives):
            st.rerun()
        scene, direct = bench.scene("guard"), bench.scene("direct")
        left, right = st.columns([11, 10], gap="medium")
        with left.container(gap="xsmall"):
            if not (scene and guard.graph(bench.example, scene.trial)):
                picture(bench.example, direct.trial.claims if direct else ())
            fresh = bool(direct and direct.trial.id in bench.fresh)
            st.html(guarded.unguarded(direct, running="direct" in bench.lives, fresh=fresh))
        with right.container(gap="xsmall"):
            if scene:
                guard.searching(scene, running="guard" in bench.lives, fresh=scene.trial.id in bench.fresh)
            else:
                about = "Each step is put to the model afresh before it is said, and struck out if it is rejected."
                st.html(conditions.heading("With the guard") + quiet(f"Not tried on this question yet. {about}"))

    frame()
