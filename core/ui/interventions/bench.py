"""One question and one model, with every condition that has been tried on them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import streamlit as st

from ...conditions import CONDITIONS, label_of, name_of
from ...engine import live
from ...engine.known import Known
from ...engine.live import Live, Scene
from ...engine.trial import new_trial, obstacle
from ...errors import SnowlabError
from ...models.base import Model
from ...records import Example, Style, Trial
from ...store.filters import Filter
from ...tasks.examples import generate
from .. import download, models
from ..showcase import recorded
from ..state import store

_MOST_HELD = 400


@dataclass
class Bench:
    example: Example
    subject: Trial | None = None  # the trial that the link names. It outranks later ones of its condition
    model: str | None = None  # whose trials are shown
    asker: str | None = None  # the sidebar's model, which any button asks
    lives: dict[str, Live] = field(default_factory=dict)  # by condition
    fresh: set[str] = field(default_factory=set)
    held: dict[str, Trial] = field(default_factory=dict)  # by condition
    error: str | None = None

    @classmethod
    def of(cls, trial: Trial) -> "Bench":
        return cls(Example.model_validate({**dict(trial), "seed": None}), trial, trial.model)

    @property
    def busy(self) -> bool:
        return any(one.running for one in self.lives.values())

    def refresh(self) -> None:
        """Takes over what finished work left in the store."""
        for condition, one in list(self.lives.items()):
            if not one.running:
                del self.lives[condition]
                self.error = one.error or self.error
        places = store().matching(Filter(key=(self.example.key,), model=(self.model or "",), verifier=(None,)))
        found = [trial for trial in store().at(places[-_MOST_HELD:]) if trial.answered]
        if self.subject and self.subject.model == self.model and self.subject.answered:
            found.append(store().get(self.subject.id) or self.subject)
        found.sort(key=lambda trial: trial.id in self.fresh)
        self.held = {trial.condition: trial for trial in found}

    def scene(self, condition: str) -> Scene | None:
        if condition in self.lives:
            return self.lives[condition].scene
        return Scene(self.held[condition]) if condition in self.held else None

    def _ready(self) -> Model | None:
        return None if not self.asker or models.missing(self.asker) else models.get_model(self.asker)

    def obstacle(self, style: Style, *, logprobs: bool = False) -> str | None:
        """Why a button for this condition is disabled."""
        if not self.asker:
            return "Choose a model in the sidebar first."
        if self.asker.startswith("local:") or not (logprobs or CONDITIONS[name_of(style)].needs):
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
            known = Known()
            for style in styles:
                trial = new_trial(self.example, model.name, style)
                if trial.condition in self.lives:
                    raise SnowlabError(f"The model is still at work on this: {label_of(style)}.")
                if style != "direct":
                    for held in self.held.values():
                        known.learn(held)
                self.lives[trial.condition] = live.ask(trial, store(), model, "false", logprobs=True, known=known)
                self.fresh.add(trial.id)
        except SnowlabError as error:
            self.error = str(error)

    def stop(self) -> None:
        for one in self.lives.values():
            one.stop.set()
        for one in self.lives.values():
            one.wait(2)


def put(bench: Bench) -> None:
    if held := st.session_state.get("bench"):
        held.stop()
    st.session_state["bench"] = bench
    st.query_params.pop("trial", None)
    if bench.subject:
        st.query_params["trial"] = bench.subject.id


def _telling(trial: Trial) -> tuple[bool | int, ...]:
    return not trial.controlled_snowball, trial.opening == trial.truth, len(trial.false_claims), len(trial.response)


def recordings() -> list[Trial]:
    """Shipped direct replies with token probabilities, failures first."""
    runs = tuple(run.name for run in store().runs() if run.settings.get("probabilities"))
    return sorted(recorded(Filter(run=runs, style=("direct",), temperature=(0.0,))) if runs else (), key=_telling)


def current() -> Bench:
    """The link in the address bar decides."""
    bench: Bench | None = st.session_state.get("bench")
    wanted = st.query_params.get("trial")
    if wanted and not (bench and bench.subject and bench.subject.id == wanted):
        if (found := store().get(wanted)) is None:
            raise SnowlabError("The link names a trial that is not on this server. Choose Interventions in the menu.")
        put(Bench.of(found))
    elif bench is None:
        put(next(map(Bench.of, recordings()), None) or Bench(generate("flights")[0]))
    shown: Bench = st.session_state["bench"]
    shown.refresh()
    return shown
