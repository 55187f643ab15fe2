"""The verdict and the four steps."""

import time

import streamlit as st

from ...datasets import get_dataset
from ...engine.live import Live, Scene
from ...grading.grade import pending
from ...models.registry import embedded_source
from ...records import Claim, Example, Trial
from ...views.html import div, quiet
from ...views.trial import conditions, guarded, search, steps
from ...views.trial.picture import drawing
from ...views.trial.words import Verdict, headline, verdict
from .. import downloads
from ..model_choice import queue_notice
from . import guard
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
    if guard.is_guarded(scene.trial):
        doing = "The search is done." if scene.trial.answered else search.narration(scene.trial)
        return Verdict("plain", label, doing, scene.notice)
    if not scene.trial.answered:
        doing = "The model is answering…" if scene.text or scene.reasoning else "The model is reading the question…"
        waited = "" if stage.live.replay else f"{time.monotonic() - stage.live.began:.0f} s"
        return Verdict("plain", label, doing, scene.notice or waited)
    if scene.prompt and scene.prompt in pending(scene.trial, "all"):  # the probes may be below the fold
        asked = steps.short_prompt(scene.trial.task, scene.prompt)
        return Verdict("plain", f"{label} afresh", asked, scene.notice or scene.text[-160:])
    doing = stage.live.reading or "Each claim goes back to the model, in a fresh context…"
    return Verdict("plain", label, doing, scene.notice)


def _guarded(stage: Stage, scene: Scene, direct: Trial | None) -> None:
    trial = scene.trial
    beside = stage.beside.scene if stage.beside else Scene(direct) if direct else None
    left, right = st.columns([11, 10], gap="medium")
    with left.container(gap="xsmall"):
        st.html(div("sl-question", headline(trial.task, trial.question)))
        if not (drawn := guard.graph(trial, trial)):
            picture(trial, trial.claims)
        running, fresh = bool(stage.beside and stage.beside.running), bool(beside and beside.trial.id in stage.fresh)
        st.html(guarded.unguarded(beside, running=running, fresh=fresh))
        if drawn:
            st.html(steps.truth_line(trial))
    with right.container(gap="xsmall"):
        guard.searching(scene, running=stage.live is not None, fresh=trial.id in stage.fresh)


def _question_and_answer(stage: Stage, scene: Scene | None) -> None:
    example, live = stage.question, stage.live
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
    with right:
        answer = steps.answer_step(scene, running=live is not None, fresh=fresh, replay=bool(live and live.replay))
        downloads.reply(answer, None if live else scene.trial)
    if earlier := conditions.way_there(scene.trial):
        right.html(div("sl-card", earlier))


def draw(stage: Stage, direct: Trial | None) -> None:
    scene, example, live = stage.scene, stage.question, stage.live
    st.html(steps.banner(_status(stage, scene)))
    if scene and guard.is_guarded(scene.trial):
        _guarded(stage, scene, direct)
    else:
        _question_and_answer(stage, scene)
    if scene is None:
        return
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
    scene = stage.scene
    direct = guard.direct_reply(scene.trial) if scene and guard.is_guarded(scene.trial) else None

    @st.fragment(run_every=_tick(stage.live) if stage.live else None)
    def frame() -> None:
        if stage.live and not stage.running:
            st.rerun()
        draw(stage, direct)

    frame()
