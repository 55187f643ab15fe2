"""What a dataset page is showing. The link in the address bar decides, so that reload and Back work."""

from dataclasses import dataclass, field

import streamlit as st

from ...engine.live import Live, Scene
from ...grading.examples import first_example
from ...grading.grade import pending
from ...records import Example, Trial
from ...store.filters import Filter
from .. import links
from ..showcase import showcase
from ..site import underway
from ..state import store
from . import player


@dataclass
class Stage:
    task: str
    example: Example | None = None  # a question that is yet to be asked
    trial: Trial | None = None
    among: Filter | None = None  # the list that Previous and Next step through
    live: Live | None = None
    beside: Live | None = None  # the direct reply that is asked for with a guarded one
    error: str | None = None
    fresh: set[str] = field(default_factory=set)  # trials that were asked in this visit

    @property
    def busy(self) -> bool:
        """A model is at work. A replay does not count: any click may end it."""
        return self.live is not None and not self.live.replay

    @property
    def lives(self) -> list[Live]:
        return [live for live in (self.live, self.beside) if live]

    @property
    def running(self) -> bool:
        return any(live.running for live in self.lives)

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
        self.write_address()

    def write_address(self) -> None:
        params = links.trial_params(self.trial, self.among) if self.trial else {}
        if self.example:
            params["question"] = [underway.name_question(self.example)]
        if self.live and self.busy:
            params["asking"] = [self.live.scene.trial.id]
            params["beside"] = [self.beside.scene.trial.id] if self.beside else []
        elif self.trial and self.trial.id == st.query_params.get("trial"):
            params[player.MOVE] = [*player.linked().values()]
        links.write(params)

    def pose(self, example: Example) -> None:
        self._put(example, None, None)

    def show(self, trial: Trial, among: Filter | None = None) -> None:
        self._put(None, trial, among)

    def watch(self, live: Live, beside: Live | None = None) -> None:
        trial = live.scene.trial
        if self.trial is None or self.trial.id != trial.id:
            self.example, self.trial, self.among = Example.model_validate(dict(trial)), None, None
        if self.live and self.live.replay:
            self.live.stop.set()
        self.live, self.error = live if live.replay else underway.hold(live), None
        self.beside = beside and underway.hold(beside)
        self.write_address()

    def settle(self) -> None:
        """Takes over what a finished performance left in the store."""
        live = self.live
        if live is None or self.running:
            return
        beside, self.live, self.beside = self.beside, None, None
        if trial := store().get(live.scene.trial.id):
            self.show(trial, self.among)
        self.error = None if trial and trial.outcome == "failed" else live.error or (beside.error if beside else None)
        if trial is None:
            self.error = self.error or "It was stopped before the reply began, so nothing was saved."
            self.write_address()


def _first_recording(task: str) -> Trial | None:
    return next((store().get(trial.id) for trial in showcase(task)), None)  # with its latest stars and notes


def _fate(trial_id: str) -> str | None:
    """What became of work that the address names, and that this person cannot watch."""
    if underway.running(trial_id):
        return underway.ELSEWHERE
    if (trial := store().get(trial_id)) is None:
        return underway.BROKEN_OFF
    if trial.answered and pending(trial, "false"):
        return "The reply was saved, but the work on it broke off, most likely because the server restarted."
    return None


def _open(stage: Stage, wanted: str | None, posed: str | None, among: Filter | None) -> str | None:
    """Shows what the address names. Where that is gone, it shows something else and returns the reason."""
    if wanted and (found := store().get(wanted)):
        if found.task != stage.task:
            links.open_trial(found, among)
        stage.show(found, among)
        return None
    example = underway.question(posed) if posed else None
    if shown := example if example and example.task == stage.task else stage.example:
        stage.pose(shown)
    elif trial := (stage.trial and store().get(stage.trial.id)) or _first_recording(stage.task):
        stage.show(trial, stage.among)
    else:
        stage.pose(first_example(stage.task))
    if wanted:
        return "The link names a trial that is not on this server. This is another one."
    return underway.QUESTION_GONE if posed and posed != st.query_params.get("question") else None


def current(task: str) -> Stage:
    stage: Stage = st.session_state.setdefault(f"stage.{task}", Stage(task))
    # These are read before `settle`, which writes a link of its own.
    wanted, posed, asking = (st.query_params.get(name) for name in ("trial", "question", "asking"))
    among = links.from_params() if links.BROWSING in st.query_params else None
    live = underway.own(asking) if asking else None
    if live and not stage.busy and live.scene.trial.task == task:  # after a reload
        stage.trial, stage.example, stage.among = store().get(live.scene.trial.id), None, among
        stage.watch(live, underway.own(st.query_params.get("beside", "")))
    stage.settle()
    if stage.live and wanted in (None, stage.live.scene.trial.id):
        stage.write_address()
        return stage
    if stage.busy:
        stage.error = "The trial that you chose opens when this one is done, or stopped."
        return stage
    error, fate = stage.error, _fate(asking) if asking and not live else None
    if asking and not wanted and store().place_of(asking) is not None:
        wanted = asking
    gone = _open(stage, wanted, posed, among)
    if asking and fate == underway.ELSEWHERE:
        st.query_params["asking"] = asking
    stage.error = " ".join(filter(None, (error, fate, gone))) or None
    return stage
