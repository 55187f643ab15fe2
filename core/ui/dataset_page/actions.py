"""What the stage's buttons do. Each runs as a callback, before the page is drawn."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

import streamlit as st

from ...engine import live
from ...engine.trial import for_verifier, new_trial
from ...errors import SnowlabError
from ...grading.grade import grade_reply
from ...models.base import Model
from ...records import Example, Style, Trial
from .. import links, safe_text
from ..model_choice import download, models
from ..showcase import showcase
from ..state import own, store
from . import guard, player
from .sidebar import Choices
from .state import Stage

P = ParamSpec("P")


def _action(act: Callable[Concatenate[Stage, P], None]) -> Callable[Concatenate[Stage, P], None]:
    """Does nothing while a model is at work, so that no click loses its answer, and keeps errors for the page."""

    @wraps(act)
    def guarded(stage: Stage, /, *args: P.args, **kwargs: P.kwargs) -> None:
        if not stage.busy:
            try:
                act(stage, *args, **kwargs)
            except SnowlabError as error:
                stage.error = str(error)

    return guarded


def _alone(example: Example) -> Example:
    """A run's seed gives its first question, and so would mislead beside any other once that has left the run."""
    return example.model_copy(update={"seed": None}) if isinstance(example, Trial) and example.run else example


def _ready(name: str | None) -> Model | None:
    """The model, or None while the user is asked about its download."""
    name = models.required(name)
    if source := models.missing(name):
        download.request(source)
        return None
    return models.get_model(name)


def _new(stage: Stage, choices: Choices, model: Model, style: Style) -> Trial:
    question = _alone(stage.question)
    return new_trial(question, model.name, style, choices.temperature, effort=choices.effort, system=choices.system)


def _start(stage: Stage, choices: Choices, model: Model, trial: Trial) -> live.Live:
    stage.fresh.add(trial.id)
    return live.ask(trial, store(), model, choices.probing, choices.max_tokens)


@_action
def ask(stage: Stage, choices: Choices, name: str | None = None) -> None:
    if model := _ready(name or choices.model):
        stage.watch(_start(stage, choices, model, _new(stage, choices, model, choices.style)))


@_action
def ask_guarded(stage: Stage, choices: Choices) -> None:
    """Asks directly too, unless that reply is stored."""
    if model := _ready(choices.model):
        trial, direct = (_new(stage, choices, model, style) for style in ("guard", "direct"))
        beside = None if guard.direct_reply(trial) else _start(stage, choices, model, direct)
        stage.watch(_start(stage, choices, model, trial), beside)


@_action
def ask_claims(stage: Stage, trial: Trial, choices: Choices) -> None:
    if model := _ready(choices.model):
        stage.watch(live.ask(own(for_verifier(trial, model.name)), store(), model, choices.probing))


@_action
def sample(stage: Stage, trial: Trial, choices: Choices, samples: int) -> None:
    if model := _ready(choices.model):
        stage.watch(live.sample(own(for_verifier(trial, model.name)), store(), model, samples, choices.max_tokens))


@_action
def extract(stage: Stage, trial: Trial, choices: Choices) -> None:
    if model := _ready(choices.model):
        stage.watch(live.extract(own(trial), store(), model))


@_action
def settle_doubts(stage: Stage, trial: Trial, choices: Choices) -> None:
    if model := _ready(choices.model):
        stage.watch(live.settle(own(trial), store(), model))


@_action
def replay(stage: Stage, trial: Trial) -> None:
    stage.show(trial, stage.among)
    if trial.search:
        player.play(trial)
    else:
        stage.watch(live.replay(trial))


def stop(stage: Stage) -> None:
    for one in stage.lives:
        one.stop.set()
    for one in stage.lives:
        one.wait(2)


@_action
def next_recording(stage: Stage) -> None:
    if recordings := showcase(stage.task):
        ids = [trial.id for trial in recordings]
        at = ids.index(stage.trial.id) if stage.trial and stage.trial.id in ids else -1
        stage.show(store().get(ids[(at + 1) % len(ids)]) or recordings[0])


@_action
def edit(stage: Stage, trial: Trial, change: Callable[[Trial], Trial]) -> None:
    stage.show(store().change(trial.id, change), stage.among)


def save(stage: Stage, trial: Trial, change: Callable[[Trial], Trial]) -> None:
    """As `edit`, but called while the page is drawn, so that an error shows beside what was pressed."""
    with safe_text.errors():
        stage.show(store().change(trial.id, change), stage.among)
        st.rerun()


def paste(stage: Stage, example: Example, prompt: str, response: str, model: str) -> None:
    if not response.strip():
        raise SnowlabError("Paste the chatbot's reply first.")
    trial = grade_reply(_alone(example), response, prompt=prompt, model=model.strip() or "unknown")
    store().add([trial])
    if trial.task != stage.task:
        links.open_trial(trial)
    stage.show(trial)
    st.rerun()
