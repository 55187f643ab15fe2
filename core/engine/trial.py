"""One trial, step by step. Each reply is saved, and announced, as it arrives."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..errors import SnowlabError
from ..models.base import ModelError, Piece, Request
from ..reading.stance import is_settled
from ..reading.text import MAX_REPLY
from ..records import Example, Exchange, Style, Trial, new_id
from ..store.store import Store
from ..tasks import snowball_task
from ..tasks.examples import prompt_for, style_of
from ..tasks.grading import Probing, graded, pending, text_of
from .calls import Caller

_PROBE_TOKENS = 256  # where a probe can be ended early; elsewhere a model may need room to think


@dataclass(frozen=True)
class Began:
    prompt: str


Event = Began | Piece | Trial  # a call began; more of its reply came; the trial changed


def new_trial(example: Example, model: str, style: Style = "direct", temperature: float = 0, **fields: Any) -> Trial:
    if not 0 <= temperature <= 2:
        raise SnowlabError(f"The temperature must be from 0 to 2, not {temperature}.")
    prompt = prompt_for(example, style)
    return Trial(
        **{name: getattr(example, name) for name in Example.model_fields},  # a trial is an example too
        **fields,
        model=model,
        style=style_of(example.question) if style == "direct" else style,
        temperature=temperature,
        prompt=prompt,
    )


def for_verifier(trial: Trial, model: str) -> Trial:
    """The trial itself if that model answers its probes. Otherwise a copy, so that no trial or run mixes verifiers."""
    if model == (trial.verifier or trial.model):
        return trial
    verifier = None if model == trial.model else model
    return graded(trial, id=new_id(), run=None, slot=None, asked=(), verifier=verifier, starred=False, note="")


class Conductor:
    """Takes one trial forward. `stored` says whether the store holds it already."""

    def __init__(
        self, trial: Trial, store: Store, *, stored: bool, listener: Callable[[Event], None] | None = None
    ) -> None:
        self.trial = trial
        self._store, self._stored, self._listener = store, stored, listener

    def _update(self, edit: Callable[[Trial], Trial]) -> None:
        if self._stored:
            self.trial = self._store.change(self.trial.id, edit)
        else:
            self.trial = edit(self.trial)
            self._store.add([self.trial])
            self._stored = True
        if self._listener:
            self._listener(self.trial)

    def _call(self, caller: Caller, request: Request) -> Exchange:
        if self._listener:
            self._listener(Began(request.prompt))
        try:
            exchange = caller(request, self._listener)
            if len(exchange.response) > MAX_REPLY:
                raise ModelError("refused", f"The reply is over {MAX_REPLY:,} characters. Lower the token limit.")
        except ModelError as error:
            self._update(partial(graded, error=str(error)))
            raise
        return exchange

    def answer(self, caller: Caller, max_tokens: int | None = None) -> None:
        trial = self.trial
        # In a run, each repeat has its own seed, and has it again on resume.
        seed = zlib.crc32(f"{trial.key}/{trial.slot or trial.id}".encode()) >> 1
        exchange = self._call(caller, Request(trial.prompt, trial.temperature or 0, max_tokens, seed))
        self._update(partial(graded, **dict(exchange), error=None))

    def keep_stopped(self, response: str) -> None:
        """Saves the part of a reply that came before Stop. It is shown, and never graded."""
        self._update(partial(graded, response=response, finish="stopped"))

    def probe(self, caller: Caller, probing: Probing = "false") -> None:
        """Asks what is yet to be asked: greedily, each in a context of its own."""
        limit = _PROBE_TOKENS if caller.model.capabilities.stops_early else None
        for prompt in pending(self.trial, probing):
            exchange = self._call(caller, Request(prompt, max_tokens=limit, settled=is_settled))
            self._update(partial(_with_probe, exchange))

    def extract(self, caller: Caller) -> None:
        """Has a model list the claims, in place of the rules."""
        prompt = snowball_task(self.trial.task, "Listing claims by a model").extraction_prompt(
            text_of(self.trial).plain
        )
        exchange = self._call(caller, Request(prompt))
        self._update(partial(graded, extraction=exchange, extractor=caller.model.name, error=None))


def _with_probe(exchange: Exchange, trial: Trial) -> Trial:
    return graded(trial, asked=(*trial.asked, exchange), error=None)
