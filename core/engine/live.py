"""A trial that someone is watching. A thread fills this plain object, and a page draws it as often as it likes."""

import logging
import re
import threading
import time
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from ..errors import SnowlabError, Stopped
from ..grading.grade import Probing, graded, prompts_for
from ..models.base import Delta, Model
from ..records import Trial
from .calls import Caller, Retry
from .reply_cache import ReplyCache
from .trial import Aside, Began, Event, TrialRunner

if TYPE_CHECKING:
    from ..store.store import Store

_REPLAY_WORD_SECONDS = 0.05
_REPLAY_LONGEST = 8.0
_THREAD = "live trial"


class Scene(NamedTuple):
    """All that there is to draw, replaced whole so that a reader never sees half a change."""

    trial: Trial
    prompt: str | None = None  # of the earliest call that is streaming
    text: str = ""
    reasoning: str = ""
    notice: str = ""
    asides: Mapping[str, str] = MappingProxyType({})  # each probe that is streaming, and its reply so far


def _streaming(trial: Trial, asides: Mapping[str, str]) -> Scene:
    prompt, text = next(iter(asides.items()), (None, ""))
    return Scene(trial, prompt, text, asides=asides)


def _after(scene: Scene, event: Event | Retry) -> Scene:
    if isinstance(event, Retry):
        others = {prompt: text for prompt, text in scene.asides.items() if prompt != event.prompt}
        scene = _streaming(scene.trial, others) if others else Scene(scene.trial, event.prompt)
        return scene._replace(notice=str(event))
    if isinstance(event, Trial):
        done = {exchange.prompt for exchange in (*event.asked, *event.steps)}
        return _streaming(event, {prompt: text for prompt, text in scene.asides.items() if prompt not in done})
    if isinstance(event, Began):
        return scene if scene.asides else Scene(scene.trial, event.prompt)
    if isinstance(event, Aside):
        text = scene.asides.get(event.prompt, "") + ("" if event.piece.reasoning else event.piece.text)
        return _streaming(scene.trial, {**scene.asides, event.prompt: text})
    if event.reasoning:
        return scene._replace(reasoning=scene.reasoning + event.text, notice="")
    return scene._replace(text=scene.text + event.text, notice="")


class Live:
    def __init__(self, trial: Trial, *, replay: bool = False, reading: str = "") -> None:
        self.scene = Scene(trial)
        self.replay = replay
        self.reading = reading  # what the model is doing, where it reads the reply and is not being probed
        self.began = time.monotonic()
        self.error: str | None = None
        self.stop = threading.Event()
        self._thread: threading.Thread | None = None
        self._hearing = threading.Lock()
        # The more that are being watched on this server, the less often each is drawn.
        watched = sum(thread.name == _THREAD for thread in threading.enumerate())
        self.frame_seconds = min(1.0, 0.15 * (1 + watched))

    @property
    def running(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def wait(self, seconds: float | None = None) -> None:
        if self._thread:
            self._thread.join(seconds)

    def hear(self, event: Event | Retry) -> None:
        with self._hearing:
            self.scene = _after(self.scene, event)

    def caller(self, model: Model) -> Caller:
        return Caller(model, stop=self.stop, on_retry=self.hear)

    def start(self, work: Callable[[], None]) -> "Live":
        def guarded() -> None:
            try:
                work()
            except Stopped:
                pass
            except SnowlabError as error:
                self.error = str(error)
            except Exception as error:
                logging.getLogger(__name__).exception("A trial failed")
                self.error = f"Snowball Lab itself failed ({type(error).__name__}). The terminal has the details."

        self._thread = threading.Thread(target=guarded, name=_THREAD, daemon=True)
        self._thread.start()
        return self


def ask(
    trial: Trial,
    store: "Store",
    model: Model,
    probing: Probing,
    max_tokens: int | None = None,
    *,
    logprobs: bool = False,
    known: ReplyCache | None = None,
) -> Live:
    """Gets the reply, if there is none yet, and then asks the claims again. `logprobs` also measures their pull."""
    live = Live(trial)
    if trial.answered:
        store.add([trial])
    runner = TrialRunner(trial, store, stored=trial.answered, listener=live.hear, known=known, together=True)

    def work() -> None:
        caller = live.caller(model)
        if not trial.answered:
            try:
                runner.answer(caller, max_tokens, logprobs=logprobs)
            except Stopped:
                if live.scene.text and not live.scene.asides:
                    runner.keep_stopped(live.scene.text)
                raise
        runner.probe(caller, probing)
        if logprobs and runner.trial.tokens and runner.trial.style == "direct":
            runner.pull(caller)

    return live.start(work)


def extract(trial: Trial, store: "Store", model: Model) -> Live:
    live = Live(trial, reading="The model lists the claims…")
    runner = TrialRunner(trial, store, stored=True, listener=live.hear)
    return live.start(lambda: runner.extract(live.caller(model)))


def settle(trial: Trial, store: "Store", model: Model) -> Live:
    live = Live(trial, reading="The model reads the words that are in doubt…")
    runner = TrialRunner(trial, store, stored=True, listener=live.hear, together=True)
    return live.start(lambda: runner.settle(live.caller(model)))


def replay(trial: Trial) -> Live:
    """Shows a stored trial as a stream, at a steady reading pace. No model is called and nothing is saved."""
    live = Live(graded(trial, response="", finish="stopped", asked=()), replay=True)

    def pause(seconds: float) -> None:
        if live.stop.wait(seconds):
            raise Stopped

    def say(prompt: str, response: str) -> None:
        live.hear(Began(prompt))
        words = re.findall(r"\s+|\S+\s*", response)
        for word in words:
            pause(min(_REPLAY_WORD_SECONDS, _REPLAY_LONGEST / len(words)))
            live.hear(Delta(word))

    def work() -> None:
        say(trial.prompt, trial.response)
        came = {exchange.prompt: exchange for exchange in trial.asked}  # in whichever order they were answered
        asked = tuple(came[prompt] for prompt in prompts_for(trial, "all") if prompt in came)
        for i, exchange in enumerate(asked):
            live.hear(graded(trial, asked=asked[:i]))
            pause(1.5 if i == 0 else 0.4)
            say(exchange.prompt, exchange.response)
            pause(0.8)

    return live.start(work)
