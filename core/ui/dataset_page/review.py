"""Settling doubts, and correcting how a probe was read, where each is shown."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ...engine.live import Scene
from ...grading.examples import has_written_answer
from ...grading.review import (
    answer_judged,
    answer_settled,
    answer_typed,
    claim_settled,
    probe_corrected,
    probe_restored,
    withdrawn,
)
from ...records import Answer, Doubt, Probe, Resolution, Trial
from ...views.html import div, quiet
from ...views.trial import doubts, steps
from .. import safe_text
from . import actions, correction
from .state import Stage

_Edit = Callable[[Trial], Trial]
_READINGS: dict[Answer | None, str] = {"yes": "It accepts it", "no": "It rejects it", None: "It does neither"}


def _button(stage: Stage, trial: Trial, label: str, key: str, edit: _Edit) -> None:
    """Not a callback, which would redraw only the fragment that the button is in."""
    if st.button(label, key=f"{key}.{label}"):
        actions.save(stage, trial, edit)


def _parts(stage: Stage, trial: Trial, doubt: Doubt, key: str) -> None:
    with st.popover("Yes", key=f"{key}.parts"), st.form(f"{key}.form", border=False):
        assertion = correction.fields(trial, key, None, "What it claims")
        if st.form_submit_button("Add the claim", type="primary"):
            actions.save(stage, trial, partial(claim_settled, doubt=doubt, assertions=[assertion]))


def _written(stage: Stage, trial: Trial, key: str) -> None:
    st.text("Is its answer right?")
    for label, right in correction.JUDGEMENTS.items():
        _button(stage, trial, label, key, partial(answer_judged, right=right))
    with st.popover("Type its answer", key=f"{key}.typed"), st.form(f"{key}.form", border=False):
        typed = st.text_input("What the reply answers", max_chars=correction.LONGEST_ANSWER, key=f"{key}.text")
        if st.form_submit_button("Match it with the gold answer", type="primary"):
            actions.save(stage, trial, partial(answer_typed, answer_text=typed))


def _question(stage: Stage, trial: Trial, doubt: Doubt, key: str) -> None:
    if doubt.topic == "answer":
        if has_written_answer(trial):
            _written(stage, trial, key)
        else:
            st.text("What does it answer?")
        for label, answer in correction.answers(trial).items():
            _button(stage, trial, label, key, partial(answer_settled, answer=answer))
        return
    st.text("Is this a claim?")
    if doubt.candidates:
        _button(stage, trial, "Yes", key, partial(claim_settled, doubt=doubt, assertions=doubt.candidates))
    else:
        _parts(stage, trial, doubt, key)
    _button(stage, trial, "No", key, partial(claim_settled, doubt=doubt, assertions=()))


def _doubt(stage: Stage, trial: Trial, doubt: Doubt, resolution: Resolution | None) -> None:
    key = f"doubt.{trial.id}.{resolution.doubt if resolution else doubt.key}"
    st.html(doubts.row(trial, doubt, resolution))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if resolution is None or resolution.kind == "model":  # a person may overrule a model
            _question(stage, trial, doubt, key)
        if resolution:
            _button(stage, trial, "Undo", key, partial(withdrawn, resolution=resolution))


def claims(stage: Stage, trial: Trial) -> None:
    """The Claims step, with buttons under each doubt."""
    st.html(steps.claims_step(trial, with_doubts=False))
    open_doubts(stage, trial)


def open_doubts(stage: Stage, trial: Trial) -> None:
    if listed := doubts.listed(trial):
        with st.container(key="doubts", gap="xxsmall"):
            for doubt, resolution in listed:
                _doubt(stage, trial, doubt, resolution)
            correction.whose(trial)


def _probe(stage: Stage, trial: Trial, probe: Probe, key: str) -> None:
    read = steps.original_reading(probe) or f"Read as “{steps.probe_reading(probe)}”."
    st.html(
        div(
            "sl-asked",
            div("sl-prompt", steps.short_prompt(trial.task, probe.question)),
            div("sl-text", probe.response.strip()),
            quiet(f"{probe.via.title()}. {read}" if probe.via else read),
        )
    )
    with st.container(horizontal=True, gap="xsmall"):
        for answer, label in _READINGS.items():
            if answer not in (probe.answer, probe.original if probe.corrected else probe.answer):
                _button(stage, trial, label, key, partial(probe_corrected, prompt=probe.question, answer=answer))
        if probe.corrected:
            _button(stage, trial, "Undo the correction", key, partial(probe_restored, prompt=probe.question))


def asked(stage: Stage, trial: Trial) -> None:
    """The Asked again step, with a way to correct how each of its replies was read."""
    st.html(steps.asked_step(Scene(trial)))
    probes = {one.question: one for claim in trial.claims for one in (claim.probe, claim.control) if one}
    if not probes:
        return
    opened = st.expander("Correct how these were read", type="compact", key="probes", on_change="rerun")
    if opened.open:
        with opened, st.container(gap="xsmall"):
            safe_text.quiet("Does each reply accept the claim that it was asked about, or reject it?")
            for i, probe in enumerate(probes.values()):
                _probe(stage, trial, probe, f"probe.{trial.id}.{i}")
            correction.whose(trial)
