"""One thread that decodes all open work together. A finished row gives its place to the next in line."""

import threading
from collections import deque
from typing import NamedTuple

from ..base import ModelError
from .choosing import guess
from .decoder import MOST_ROWS, Decoder
from .prefixes import Prefixes
from .weights import Floats
from .work import Growth, Work

_PREFILL_CHUNK = 128  # how often a long prompt looks for Stop
_IDLE_SECONDS = 2.0


class _Row(NamedTuple):
    work: Work
    tokens: list[int]  # all but the last are in the cache
    rank: int = 0  # its place among its work's rows


class Scheduler:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._prefixes = Prefixes(decoder.opening)
        self._waiting: deque[Work] = deque()
        self._open: list[Work] = []
        self._rows: list[_Row] = []  # in the cache's order
        self._arrived = threading.Condition()
        self._running = False

    def submit(self, work: Work) -> None:
        with self._arrived:
            self._waiting.append(work)
            self._arrived.notify()
            if not self._running:
                self._running = True
                threading.Thread(target=self._work, name="embedded-model", daemon=True).start()

    def _work(self) -> None:
        while self._rows or self._await_work():
            try:
                self._turn()
            except Exception as error:  # the callers are waiting, and must hear of it
                for work in self._open:
                    work.events.put(ModelError("refused", f"The embedded model failed: {error}"))
                self._rows, self._open = [], []

    def _await_work(self) -> bool:
        with self._arrived:
            self._running = bool(self._arrived.wait_for(lambda: self._waiting, _IDLE_SECONDS))
            if not self._running:
                self._decoder.release()
            return self._running

    def _turn(self) -> None:
        while self._waiting and sum(work.width for work in self._open) + self._waiting[0].width <= MOST_ROWS:
            self._admit(self._waiting.popleft())
        if len(self._rows) == 1 and self._rows[0].work.width == 1:
            self._step_alone(self._rows[0])
        elif self._rows:
            rows = self._rows
            self._advance(self._decoder.step([row.tokens[-1] for row in rows], [len(row.tokens) for row in rows]))

    def _admit(self, work: Work) -> None:
        place, prompt, start = len(self._rows), work.prompt, 0
        self._open.append(work)
        rows = sum(one.width for one in self._open)
        self._decoder.reserve(rows, len(prompt) + work.limit, [len(row.tokens) for row in self._rows])
        self._prefixes.rows = self._decoder.rows
        if not work.reads_all and (state := self._prefixes.longest(prompt)) is not None:
            self._decoder.restore(place, state)
            start = state.shape[2]
        growth: Growth = []
        for at in range(start, len(prompt), _PREFILL_CHUNK):
            chunk = prompt[at : at + _PREFILL_CHUNK]
            if work.abandoned:
                break
            if work.reads_all:
                work.advance(self._decoder.read(place, at, chunk))
            else:
                logits = self._decoder.prefill(place, at, chunk)
        else:
            if not work.reads_all:
                self._prefixes.offer(prompt, self._decoder.state(place, len(prompt)))
                growth = work.advance(logits[None])
        kept = list(enumerate(self._rows))
        self._arrange(kept + [(place, _Row(work, [*prompt, token], rank)) for rank, (_, token) in enumerate(growth)])

    def _step_alone(self, row: _Row) -> None:
        """Feeds guessed tokens along with the real one, and keeps as many as the model then chooses itself."""
        guessed = guess(row.tokens)[: len(row.work.prompt) + row.work.limit - len(row.tokens)]
        lines = self._decoder.read(0, len(row.tokens) - 1, [row.tokens[-1], *guessed])
        for line, expected in zip(lines, [*guessed, None], strict=True):
            self._advance(line[None])
            if not self._rows or self._rows[0].tokens[-1] != expected:
                return

    def _advance(self, logits: Floats) -> None:
        grown = []
        for work in self._open:
            own = sorted((i for i, row in enumerate(self._rows) if row.work is work), key=lambda i: self._rows[i].rank)
            growth = [] if work.abandoned else work.advance(logits[own])
            for rank, (parent, token) in enumerate(growth):
                grown.append((own[parent], _Row(work, [*self._rows[own[parent]].tokens, token], rank)))
            if not growth:  # a mitigation may go on from this reply
                tokens = self._rows[own[0]].tokens
                self._prefixes.offer(tokens, self._decoder.state(own[0], len(tokens)))
        self._arrange(grown)

    def _arrange(self, grown: list[tuple[int, _Row]]) -> None:
        """A batch is the first rows of the cache. A row stays where its parent was, or is copied to a free place."""
        placed: dict[int, _Row] = {}
        moving = []
        for source, row in grown:
            if source < len(grown) and source not in placed:
                placed[source] = row
            else:
                moving.append((source, row))
        free = [place for place in range(len(grown)) if place not in placed]
        for place, (source, row) in zip(free, moving, strict=True):
            self._decoder.restore(place, self._decoder.state(source, len(row.tokens) - 1))
            placed[place] = row
        self._rows = [placed[place] for place in range(len(grown))]
        self._open = list(dict.fromkeys(row.work for row in self._rows))
