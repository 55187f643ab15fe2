"""The embedded model, behind the interface that every model has."""

import json
import re
import threading
import time
from collections.abc import Callable

from ...records import Exchange, Finish, Token
from ...request import Feature, Request
from ...settings import Settings
from ..base import Capabilities, Delta, ModelError, follow
from .architecture import read_architecture
from .chat import Chat
from .decoder import ROWS, Decoder
from .install import folder_of
from .scheduler import Scheduler
from .work import Sampling, Scoring, Search, Work

_THINKING_TOKENS = 2048  # reasoning counts against the limit
_THOUGHT = re.compile(r"<think>.*?(?:</think>|(?=<response>)|\Z)", re.S)


def _reasoning_tokens(request: Request, work: Sampling) -> int | None:
    """The model's own tokens between its thinking tags, with the tags."""
    spans = [thought.span() for thought in _THOUGHT.finditer(request.prefill + work.text)]
    if not spans and not request.effort:
        return None
    starts = (len(request.prefill) + end for end in [0, *work.ends][:-1])
    return sum(any(start <= at < end for start, end in spans) for at in starts)


class EmbeddedModel:
    """Loads its weights at the first call. Calls from several threads are decoded as one batch."""

    def __init__(self, source: str) -> None:
        self.name = f"local:{source}"
        self._folder = folder_of(source)
        self._shape = read_architecture(source, json.loads((self._folder / "config.json").read_bytes()))
        self._chat = Chat(source, self._folder)
        lacks: dict[Feature, str] = {}
        if not self._chat.has_switch():
            lacks["effort"] = f"The chat template of {self.name} has no thinking flag, so it takes no effort."
        if not self._chat.takes_system:
            lacks["system"] = f"The chat template of {self.name} has no place for a system prompt."
        elif not self._chat.has_switch(system=True):
            lacks["thinking_with_system"] = (
                f"The chat template of {self.name} leaves out its thinking instruction when it is given a system "
                "prompt. Ask with one or the other."
            )
        self.capabilities = Capabilities(concurrency=ROWS, max_tokens=1024, stops_early=True, lacks=lacks)
        self._scheduler: Scheduler | None = None
        self._loading = threading.Lock()

    def _load(self) -> Scheduler:
        with self._loading:
            if self._scheduler is None:
                try:
                    decoder = Decoder(self._shape, self._folder, Settings().threads)
                except Exception as error:  # onnxruntime's errors share no base class
                    raise ModelError(
                        "not_found",
                        f"{self.name} did not load ({error}). Free some memory, or delete {self._folder} "
                        "and install it again.",
                    ) from None
                self._scheduler = Scheduler(decoder)
            return self._scheduler

    def warm(self) -> None:
        """Loads the weights and reads the template's opening, so that the first question waits for neither."""
        self.stream(Request("", max_tokens=1))

    def _finish(self, work: Work, stop: threading.Event, on_delta: Callable[[Delta], None] | None = None) -> Finish:
        self._load().submit(work)
        try:
            finish: Finish = follow(work.events, stop, on_delta)
        finally:
            work.abandoned = True
        return finish

    def _room(self, tokens: list[int]) -> int:
        if len(tokens) >= self._shape.context:
            raise ModelError(
                "refused",
                f"The prompt has {len(tokens):,} tokens and {self.name} takes {self._shape.context:,}. Shorten it.",
            )
        return self._shape.context - len(tokens)

    def score(self, text: str) -> tuple[Token, ...]:
        work = Scoring(self._chat, [self._chat.start_of_text, *self._chat.plain(text)])
        self._room(work.prompt)
        self._finish(work, threading.Event())
        return tuple(work.scored)

    def stream(self, request: Request, on_delta: Callable[[Delta], None] | None = None) -> Exchange:
        if request.beams and request.beams > ROWS:
            raise ModelError("refused", f"The embedded model searches with at most {ROWS} beams.")
        if why := self.capabilities.obstacle(request):
            raise ModelError("unable", why)
        prompt = self._chat.encode(*request.history, request.prompt, system=request.system, effort=request.effort)
        prompt += self._chat.plain(request.prefill)
        usual = _THINKING_TOKENS if request.thinking else self.capabilities.max_tokens
        limit = min(request.max_tokens or usual, self._room(prompt))
        work = (Search if request.beams else Sampling)(self._chat, prompt, limit, request)
        self._load()
        began = time.monotonic()
        if request.prefill and on_delta:
            on_delta(Delta(request.prefill))
        finish = self._finish(work, request.stop, on_delta)
        chosen = {"top_k": request.top_k, "top_p": request.top_p, "beams": request.beams}
        sampled = {"seed": request.seed} if request.temperature else {}
        forced = [Token(text=request.prefill)] if request.prefill and work.scored else []
        return Exchange(
            prompt=request.prompt,
            history=request.history,
            prefill=request.prefill,
            response=request.prefill + work.text,
            finish=finish,
            sent={
                "temperature": request.temperature,
                "max_tokens": limit,
                **sampled,
                **({"thinking": request.thinking} if request.effort else {}),
                **{name: value for name, value in chosen.items() if value},
            },
            tokens_in=len(prompt),
            tokens_out=work.spent,
            reasoning_tokens=_reasoning_tokens(request, work) if isinstance(work, Sampling) else None,
            seconds=round(time.monotonic() - began, 2),
            tokens=(*forced, *work.scored),
            beams=tuple(work.trace) if isinstance(work, Search) else (),
        )
