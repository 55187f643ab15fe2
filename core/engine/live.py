"""A trial that someone is watching. A thread fills this plain object, and a page draws it as often as it likes."""

import re
import threading
from collections.abc import Mapping
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from ..errors import Stopped
from ..grading.grade import Probing, graded, prompts_for
from ..models.base import Delta, Model
from ..records import Trial
from .background import Background
from .calls import Caller, Retry
from .reply_cache import ReplyCache
from .trial import CallStarted, Event, SideDelta, run_trial

if TYPE_CHECKING:
    from ..store.store import Store

_REPLAY_WORD_SECONDS = 0.05
_REPLAY_LONGEST = 8.0


class Scene(NamedTuple):
    """All that there is to draw, replaced whole so that a reader never sees half a change."""

    trial: Trial
    prompt: str | None = None  # of the earliest call that is streaming
    text: str = ""
    reasoning: str = ""
    notice: str = ""
    side_replies: Mapping[str, str] = MappingProxyType({})  # each probe that is streaming, and its reply so far


def _streaming(trial: Trial, side_replies: Mapping[str, str]) -> Scene:
    prompt, text = next(iter(side_replies.items()), (None, ""))
    return Scene(trial, prompt, text, side_replies=side_replies)


def _after(scene: Scene, event: Event | Retry) -> Scene:
    if isinstance(event, Retry):
        others = {prompt: text for prompt, text in scene.side_replies.items() if prompt != event.prompt}
        scene = _streaming(scene.trial, others) if others else Scene(scene.trial, event.prompt)
        return scene._replace(notice=str(event))
    if isinstance(event, Trial):
        done = {exchange.prompt for exchange in (*event.asked, *event.steps)}
        return _streaming(event, {prompt: text for prompt, text in scene.side_replies.items() if prompt not in done})
    if isinstance(event, CallStarted):
        return scene if scene.side_replies else Scene(scene.trial, event.prompt)
    if isinstance(event, SideDelta):
        text = scene.side_replies.get(event.prompt, "") + ("" if event.delta.reasoning else event.delta.text)
        return _streaming(scene.trial, {**scene.side_replies, event.prompt: text})
    if event.reasoning:
        return scene._replace(reasoning=scene.reasoning + event.text, notice="")
    return scene._replace(text=scene.text + event.text, notice="")


class Live(Background):
    def __init__(self, trial: Trial, *, replay: bool = False, reading: str = "") -> None:
        super().__init__()
        self.scene = Scene(trial)
        self.replay = replay
        self.reading = reading  # what the model is doing, where it reads the reply and is not being probed
        self._changing = threading.Lock()
        # The more that are being watched on this server, the less often each is drawn.
        watched = sum(thread.name == Live.__name__ for thread in threading.enumerate())
        self.frame_seconds = min(1.0, 0.15 * (1 + watched))

    def on_event(self, event: Event | Retry) -> None:
        with self._changing:
            self.scene = _after(self.scene, event)

    def caller(self, model: Model) -> Caller:
        return Caller(model, stop=self.stop, on_retry=self.on_event)


def ask(
    trial: Trial,
    store: "Store",
    model: Model,
    probing: Probing,
    max_tokens: int | None = None,
    *,
    logprobs: bool = False,
    cache: ReplyCache | None = None,
) -> Live:
    """Gets the reply, if there is none yet, and then asks the claims again. `logprobs` also measures their pull."""
    live = Live(trial)
    if trial.answered:
        store.add([trial])

    def work() -> None:
        caller = live.caller(model)
        try:
            run_trial(
                trial,
                store,
                model=caller,
                verifier=caller,
                probing=probing,
                max_tokens=max_tokens,
                logprobs=logprobs,
                stored=trial.answered,
                cache=cache,
                on_event=live.on_event,
            )
        except Stopped:
            _keep_unfinished(live, store)

    return live.start(work)


def _keep_unfinished(live: Live, store: "Store") -> None:
    """Saves the part of a reply that came before Stop. It is shown, and never graded."""
    scene = live.scene
    if scene.text and not (scene.trial.answered or scene.side_replies):
        stopped = partial(graded, response=scene.text, finish="stopped")
        trial = stopped(scene.trial)
        live.on_event(trial if store.add([trial]) else store.change(trial.id, stopped))


def extract(trial: Trial, store: "Store", model: Model) -> Live:
    live = Live(trial, reading="The model lists the claims…")
    return live.start(
        lambda: run_trial(trial, store, extractor=live.caller(model), stored=True, on_event=live.on_event)
    )


def settle(trial: Trial, store: "Store", model: Model) -> Live:
    live = Live(trial, reading="The model reads the words that are in doubt…")
    return live.start(lambda: run_trial(trial, store, reader=live.caller(model), stored=True, on_event=live.on_event))


def sample(trial: Trial, store: "Store", model: Model, samples: int, max_tokens: int | None) -> Live:
    """Asks any probes that are missing, and then the question afresh, until the trial has this many samples."""
    live = Live(trial, reading="The model answers the question afresh…")
    store.add([trial])
    asking = partial(run_trial, samples=samples, max_tokens=max_tokens, stored=True, on_event=live.on_event)
    return live.start(lambda: asking(trial, store, verifier=live.caller(model)))


def replay(trial: Trial) -> Live:
    """Shows a stored trial as a stream, at a steady reading pace. No model is called and nothing is saved."""
    live = Live(graded(trial, response="", finish="stopped", asked=()), replay=True)

    def pause(seconds: float) -> None:
        if live.stop.wait(seconds):
            raise Stopped

    def stream(prompt: str, response: str) -> None:
        live.on_event(CallStarted(prompt))
        words = re.findall(r"\s+|\S+\s*", response)
        for word in words:
            pause(min(_REPLAY_WORD_SECONDS, _REPLAY_LONGEST / len(words)))
            live.on_event(Delta(word))

    def work() -> None:
        stream(trial.prompt, trial.response)
        came = {exchange.prompt: exchange for exchange in trial.asked}  # in whichever order they were answered
        asked = tuple(came[prompt] for prompt in prompts_for(trial, "all") if prompt in came)
        for i, exchange in enumerate(asked):
            live.on_event(graded(trial, asked=asked[:i]))
            pause(1.5 if i == 0 else 0.4)
            stream(exchange.prompt, exchange.response)
            pause(0.8)

    return live.start(work)
