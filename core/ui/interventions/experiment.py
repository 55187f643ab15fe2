"""One question and one model, with every condition that has been tried on them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import streamlit as st

from ...conditions import condition_of, label_of, style_of
from ...datasets import DATASETS, get_dataset
from ...engine import live
from ...engine.live import Live, Scene
from ...engine.reply_cache import ReplyCache
from ...engine.trial import new_trial, obstacle
from ...errors import SnowlabError
from ...grading.examples import generate, misfit, question_of
from ...models.base import Model
from ...records import Example, Style, Trial
from ...store.filters import Filter
from .. import links
from ..dataset_page import player
from ..model_choice import download, models
from ..showcase import recorded
from ..site import underway
from ..state import store

_MOST_HELD = 400
_MOST_TRIED = 100
_PARAMS = ("trial", "question", "tried")


def _question_of(trial: Trial) -> Example:
    """A pasted question may ask for steps. It gets the usual wording, or it could never be asked directly."""
    plain = style_of(trial.question) == "direct"
    question = trial.question if plain else get_dataset(trial.task).word(question_of(trial))
    return Example.model_validate({**dict(trial), "question": question, "seed": None})


@dataclass
class Experiment:
    example: Example
    subject: Trial | None = None  # the trial that the link names. It outranks later ones of its condition
    model: str | None = None  # whose trials are shown
    asker: str | None = None  # the sidebar's model, which any button asks
    lives: dict[str, Live] = field(default_factory=dict)  # by condition
    tried: list[str] = field(default_factory=list)  # the trials that were asked here. They outrank the subject
    fresh: set[str] = field(default_factory=set)  # those of them that were asked in this visit
    held: dict[str, Trial] = field(default_factory=dict)  # by condition
    error: str | None = None

    @classmethod
    def of(cls, trial: Trial) -> "Experiment":
        return cls(_question_of(trial), trial, trial.model)

    @property
    def named(self) -> dict[str, str]:
        """How an address names its question."""
        return {"trial": self.subject.id} if self.subject else {"question": underway.name_question(self.example)}

    def write_address(self) -> None:
        others = {name: st.query_params.get_all(name) for name in st.query_params if name not in _PARAMS}
        links.write({**{name: [value] for name, value in self.named.items()}, **others, "tried": self.tried})

    def take_up(self, trial_id: str) -> None:
        """A trial that the address says was asked here: saved, still coming, or lost."""
        live = underway.own(trial_id)
        trial = live.scene.trial if live else store().get(trial_id)
        if not live and underway.running(trial_id):
            self.error = underway.ELSEWHERE
        elif trial is None or not (live or trial.answered):
            self.error = (trial and trial.error) or underway.BROKEN_OFF
            return
        self.tried.append(trial_id)
        if trial and trial.key == self.example.key:
            self.model = trial.model
            if live and live.running:
                self.lives[trial.condition] = underway.hold(live)
            elif live and not trial.answered:
                self._ended(live)

    def _ended(self, live: Live) -> None:
        trial = live.scene.trial
        self.error = live.error or self.error
        if not trial.answered:
            self.tried.remove(trial.id)
            self.error = self.error or f"This was stopped before its end, so it is not shown: {label_of(trial.style)}."

    @property
    def busy(self) -> bool:
        return any(one.running for one in self.lives.values())

    def refresh(self) -> None:
        """Takes over what finished work left in the store."""
        for condition, one in list(self.lives.items()):
            if not one.running:
                del self.lives[condition]
                self._ended(one)
        places = store().matching(Filter(key=(self.example.key,), model=(self.model or "",), verifier=(None,)))
        self.subject = self.subject and (store().get(self.subject.id) or self.subject)
        found = [*store().at(places[-_MOST_HELD:]), self.subject, *map(store().get, self.tried)]
        self.held = {}
        for trial in found:
            if trial and trial.answered and (trial.key, trial.model) == (self.example.key, self.model):
                self.held.pop(trial.condition, None)  # so that the latest comes last
                self.held[trial.condition] = trial

    def scene(self, condition: str) -> Scene | None:
        if condition in self.lives:
            return self.lives[condition].scene
        return Scene(self.held[condition]) if condition in self.held else None

    def _ready(self) -> Model | None:
        return None if not self.asker or models.missing(self.asker) else models.get_model(self.asker)

    def obstacle(self, style: Style, *, logprobs: bool = False) -> str | None:
        """Why a button for this condition is disabled."""
        if why := misfit(self.example, style):
            return why
        if not self.asker:
            return "Choose a model in the sidebar first."
        if self.asker.startswith("local:") or not (logprobs or condition_of(style).needs):
            return None
        try:
            model = models.get_model(self.asker)
        except SnowlabError as error:
            return str(error)
        return (model.capabilities.lacks.get("logprobs") if logprobs else None) or obstacle(model, style)

    def start(self, styles: Iterable[Style]) -> None:
        try:
            if (model := self._ready()) is None:
                download.request(models.missing(models.required(self.asker)) or "")
                return
            if model.name != self.model:
                if self.busy:
                    raise SnowlabError("Another model is at work on this question. Wait for it, or stop it.")
                self.model, self.held = model.name, {}
            player.reset()
            cache = ReplyCache()
            for style in styles:
                trial = new_trial(self.example, model.name, style)
                if trial.condition in self.lives:
                    raise SnowlabError(f"The model is still at work on this: {label_of(style)}.")
                if style != "direct":
                    for held in self.held.values():
                        cache.learn(held)
                asked = live.ask(trial, store(), model, "false", logprobs=True, cache=cache)
                self.lives[trial.condition] = underway.hold(asked)
                self.tried.append(trial.id)
                self.fresh.add(trial.id)
        except SnowlabError as error:
            self.error = str(error)

    def stop(self) -> None:
        for one in self.lives.values():
            one.stop.set()
        for one in self.lives.values():
            one.wait(2)


def put(bench: Experiment) -> None:
    if held := st.session_state.get("bench"):
        held.stop()
    player.reset()
    st.session_state["bench"] = bench
    bench.write_address()


def _telling(trial: Trial) -> tuple[bool | int, ...]:
    return not trial.controlled_snowball, trial.opening == trial.truth, len(trial.false_claims), len(trial.response)


def recordings() -> list[Trial]:
    """Shipped direct replies with token probabilities, failures first."""
    runs = tuple(run.name for run in store().runs() if run.settings.get("probabilities"))
    return sorted(recorded(Filter(run=runs, style=("direct",), temperature=(0.0,))) if runs else (), key=_telling)


def _first() -> Experiment:
    return next(map(Experiment.of, recordings()), None) or Experiment(generate(next(iter(DATASETS)))[0])


def _of_trial(trial_id: str) -> Experiment:
    if (found := store().get(trial_id)) is None:
        raise SnowlabError("The link names a trial that is not on this server. Choose Interventions in the menu.")
    bench = Experiment.of(found)
    if found.origin == "pasted":  # its chatbot cannot be asked, so whatever was tried on it was another model's
        asked = store().columns(["model"], Filter(key=(found.key,), run=(None,), origin=("live",), verifier=(None,)))
        bench.model = asked[-1]["model"] if asked else found.model
    return bench


def _linked(wanted: str | None, posed: str, tried: list[str]) -> Experiment:
    saved = (_question_of(trial) for trial in map(store().get, tried) if trial)
    example = None if wanted else underway.question(posed) or next(saved, None)
    bench = _of_trial(wanted) if wanted else Experiment(example) if example else _first()
    for trial_id in tried:
        bench.take_up(trial_id)
    if not (wanted or example):
        bench.error = f"{bench.error or ''} {underway.QUESTION_GONE}".strip()
    return bench


def current() -> Experiment:
    """The link in the address bar decides. Leaving a question by Back or by a link does not stop its model."""
    bench: Experiment | None = st.session_state.get("bench")
    wanted, posed = st.query_params.get("trial"), st.query_params.get("question", "")
    tried = list(dict.fromkeys(st.query_params.get_all("tried")))[-_MOST_TRIED:]
    shown = bench and (wanted or posed) in bench.named.values() and set(tried) <= set(bench.tried)
    bench = _linked(wanted, posed, tried) if (wanted or posed) and not shown else bench or _first()
    st.session_state["bench"] = bench
    bench.refresh()
    bench.write_address()
    return bench
