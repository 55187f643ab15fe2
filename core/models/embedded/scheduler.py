"""One thread that decodes every open request together. A finished row gives its place to the next in line."""

import queue
import threading
from dataclasses import dataclass, field

import numpy as np

from ...records import Finish
from ..base import ModelError, Piece, Request
from .chat import Chat
from .decoder import ROWS, Decoder
from .prefixes import Prefixes
from .weights import Floats

_PREFILL_CHUNK = 64  # how often a long prompt looks for Stop
_IDLE_SECONDS = 2.0


@dataclass
class Sequence:
    request: Request
    prompt: list[int]
    limit: int
    random: np.random.Generator
    events: "queue.SimpleQueue[Piece | Finish | Exception]" = field(default_factory=queue.SimpleQueue)
    tokens: list[int] = field(default_factory=list)
    text: str = ""
    reused: int = 0
    abandoned: bool = False
    finished: bool = False

    @property
    def length(self) -> int:
        return len(self.prompt) + len(self.tokens)

    @property
    def over(self) -> bool:
        return self.finished or self.abandoned


class Scheduler:
    def __init__(self, decoder: Decoder, chat: Chat) -> None:
        self._decoder, self._chat = decoder, chat
        self._prefixes = Prefixes()
        self._waiting: queue.SimpleQueue[Sequence] = queue.SimpleQueue()
        self._rows: list[Sequence] = []
        self._lock = threading.Lock()
        self._running = False

    def submit(self, sequence: Sequence) -> None:
        with self._lock:
            self._waiting.put(sequence)
            if not self._running:
                self._running = True
                threading.Thread(target=self._work, name="embedded-model", daemon=True).start()

    def _work(self) -> None:
        while self._rows or self._await_work():
            try:
                self._turn()
            except Exception as error:  # the callers are waiting, and must hear of it
                for sequence in self._rows:
                    sequence.events.put(ModelError("refused", f"The embedded model failed: {error}"))
                self._rows.clear()

    def _await_work(self) -> bool:
        try:
            self._waiting.put(self._waiting.get(timeout=_IDLE_SECONDS))
        except queue.Empty:
            self._decoder.release()
        with self._lock:
            self._running = not self._waiting.empty()
            return self._running

    def _turn(self) -> None:
        while len(self._rows) < ROWS and not self._waiting.empty():
            self._admit(self._waiting.get())
        self._close_gaps()
        if self._rows:
            logits = self._decoder.step([s.tokens[-1] for s in self._rows], [s.length for s in self._rows])
            for sequence, scores in zip(self._rows, logits, strict=True):
                self._choose(sequence, scores)
            self._close_gaps()

    def _admit(self, sequence: Sequence) -> None:
        row, prompt = len(self._rows), sequence.prompt
        self._rows.append(sequence)
        self._decoder.reserve(len(prompt) + sequence.limit, row)
        if (state := self._prefixes.longest(prompt)) is not None:
            self._decoder.restore(row, state)
            sequence.reused = state.shape[2]
        for start in range(sequence.reused, len(prompt), _PREFILL_CHUNK):
            if sequence.abandoned:
                return
            logits = self._decoder.prefill(row, start, prompt[start : start + _PREFILL_CHUNK])
        self._prefixes.offer(prompt, self._decoder.state(row, len(prompt)), sequence.reused)
        self._choose(sequence, logits)

    def _close_gaps(self) -> None:
        """A batch is the first rows of the cache, so the last row moves into each freed place."""
        for row in reversed(range(len(self._rows))):
            if self._rows[row].over:
                last = self._rows.pop()
                if row < len(self._rows):
                    self._decoder.restore(row, self._decoder.state(len(self._rows), last.length))
                    self._rows[row] = last

    def _choose(self, sequence: Sequence, logits: Floats) -> None:
        request = sequence.request
        if request.temperature > 0:  # the Gumbel-max way to sample from the softmax
            logits = logits / request.temperature + sequence.random.gumbel(size=len(logits))
        token = int(logits.argmax())
        finish: Finish | None = "stop"
        if token not in self._chat.end_tokens:
            sequence.tokens.append(token)
            text = self._chat.decode(sequence.tokens)
            if len(text) > len(sequence.text):
                sequence.events.put(Piece(text[len(sequence.text) :]))
                sequence.text = text
            if request.settled and request.settled(text):
                finish = "settled"
            else:
                finish = "length" if len(sequence.tokens) >= sequence.limit else None
        if finish:
            sequence.finished = True
            sequence.events.put(finish)
