"""What a dataset page is showing. The link in the address bar decides, so that reload and Back work."""

from dataclasses import dataclass, field

import streamlit as st

from ...engine.live import Live, Scene
from ...records import Example, Trial
from ...store.filters import Filter
from ...tasks.examples import generate
from .. import links
from ..showcase import showcase
from ..state import store


@dataclass
class Stage:
    task: str
    example: Example | None = None  # a question that is yet to be asked
    trial: Trial | None = None
    among: Filter | None = None  # the list that Previous and Next step through
    live: Live | None = None
    error: str | None = None
    fresh: set[str] = field(default_factory=set)  # trials that were asked in this visit

    @property
    def busy(self) -> bool:
        """A model is at work. A replay does not count: any click may end it."""
        return self.live is not None and not self.live.replay

    @property
    def scene(self) -> Scene | None:
        return self.live.scene if self.live else Scene(self.trial) if self.trial else None

    @property
    def question(self) -> Example:
        shown = self.scene.trial if self.scene else self.example
        assert shown is not None
        return shown

    def _put(self, example: Example | None, trial: Trial | None, among: Filter | None) -> None:
        if self.live and self.live.replay:
            self.live.stop.set()
        self.example, self.trial, self.among, self.live, self.error = example, trial, among, None, None
        params = links.trial_params(trial, among) if trial else {}
        if params != {name: st.query_params.get_all(name) for name in st.query_params}:
            st.query_params.from_dict(params)

    def pose(self, example: Example) -> None:
        self._put(example, None, None)

    def show(self, trial: Trial, among: Filter | None = None) -> None:
        self._put(None, trial, among)

    def watch(self, live: Live) -> None:
        trial = live.scene.trial
        if self.trial is None or self.trial.id != trial.id:
            self.pose(Example.model_validate(dict(trial)))
        self.live, self.error = live, None

    def settle(self) -> None:
        """Takes over what a finished performance left in the store."""
        live = self.live
        if live is None or live.running:
            return
        self.live = None
        if trial := store().get(live.scene.trial.id):
            self.show(trial, self.among)
        self.error = None if trial and trial.outcome == "failed" else live.error


def _first_recording(task: str) -> Trial | None:
    return next((store().get(trial.id) for trial in showcase(task)), None)  # with its latest stars and notes


def current(task: str) -> Stage:
    stage: Stage = st.session_state.setdefault(f"stage.{task}", Stage(task))
    wanted = st.query_params.get("trial")  # before `settle`, which writes a link of its own
    among = links.from_params() if links.BROWSING in st.query_params else None
    stage.settle()
    if stage.live and wanted in (None, stage.live.scene.trial.id):
        return stage
    if stage.busy:
        stage.error = "The trial that you chose opens when this one is done, or stopped."
        return stage
    found = store().get(wanted) if wanted else None
    if found and found.task != task:
        links.open_trial(found, among)
    error = stage.error
    if found:
        stage.show(found, among)
    elif stage.example is None:
        if trial := (stage.trial and store().get(stage.trial.id)) or _first_recording(task):
            stage.show(trial, stage.among)
        else:
            stage.pose(generate(task)[0])
    stage.error = error
    if wanted and not found:
        stage.error = "The link names a trial that is not on this server. This is another one."
    return stage
