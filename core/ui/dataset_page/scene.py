"""The verdict and the four steps."""

import time

import streamlit as st

from ...datasets import get_dataset
from ...engine.live import Live, Scene
from ...grading.grade import pending
from ...models.registry import embedded_source
from ...records import Claim, Example
from ...views.html import div, quiet
from ...views.trial import conditions, steps
from ...views.trial.picture import drawing
from ...views.trial.words import Verdict, verdict
from ..model_choice import queue_notice
from .parts import parts_of
from .state import Stage


def picture(example: Example, claims: tuple[Claim, ...]) -> None:
    if own := getattr(get_dataset(example.task).module("page"), "picture", None):
        own(example, claims)
    else:
        st.html(drawing(example, claims))


def _status(stage: Stage, scene: Scene | None) -> Verdict:
    if scene is None:
        return Verdict("plain", "New question", "Will the model get it right? Press Ask to find out.")
    if stage.live is None:
        return verdict(scene.trial)
    if not stage.live.replay and queue_notice.queued():
        return Verdict("plain", "Waiting", "The model is answering other visitors first.")
    label = "Replay: asking" if stage.live.replay else "Asking"
    if not scene.trial.answered:
        doing = "The model is answering…" if scene.text or scene.reasoning else "The model is reading the question…"
        waited = "" if stage.live.replay else f"{time.monotonic() - stage.live.began:.0f} s"
        return Verdict("plain", label, doing, scene.notice or waited)
    if scene.prompt and scene.prompt in pending(scene.trial, "all"):  # the probes may be below the fold
        asked = steps.short_prompt(scene.trial.task, scene.prompt)
        return Verdict("plain", f"{label} afresh", asked, scene.notice or scene.text[-160:])
    doing = stage.live.reading or "Each claim goes back to the model, in a fresh context…"
    return Verdict("plain", label, doing, scene.notice)


def draw(stage: Stage) -> None:
    scene, example, live = stage.scene, stage.question, stage.live
    st.html(steps.banner(_status(stage, scene)))
    left, right = st.columns([11, 10], gap="medium")
    with left.container(gap="xsmall"):
        st.html(steps.question_step(example))
        picture(example, scene.trial.claims if scene else ())
        if factors := steps.factors_line(example):
            st.html(factors)
    if scene is None:
        right.html(
            steps.step(2, "Answer")
            + quiet("Not asked yet. This is what the model will be sent:")
            + steps.prompt_box(example)
        )
        return
    fresh = scene.trial.id in stage.fresh
    right.html(steps.answer_step(scene, running=live is not None, fresh=fresh, replay=bool(live and live.replay)))
    if earlier := conditions.way_there(scene.trial):
        right.html(div("sl-card", earlier))
    left, right = st.columns([1, 1] if example.source else [2, 3], gap="medium")
    if live:
        left.html(steps.claims_step(scene.trial))
        right.html(steps.asked_step(scene))
        return
    from . import review

    with left:
        getattr(parts_of(example.task), "claims", review.claims)(stage, scene.trial)
    with right:
        review.asked(stage, scene.trial)


def _tick(live: Live) -> float:
    """Each redraw takes processor time from the embedded model, which gives only a few words a second."""
    trial = live.scene.trial
    slow = not live.replay and embedded_source(trial.verifier or trial.model)
    return max(0.5 if slow else 0, live.frame_seconds)


def perform(stage: Stage) -> None:
    """Redraws while a thread streams. A rerun interrupts only this drawing, never the thread."""

    @st.fragment(run_every=_tick(stage.live) if stage.live else None)
    def frame() -> None:
        if stage.live and not stage.live.running:
            st.rerun()
        draw(stage)

    frame()
