"""The queue for the embedded model. A place is a visitor's, so the many calls of one trial wait only once."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..errors import SnowlabError, Stopped

AT_ONCE = 2  # visitors who are being answered
_GAP = 1.0  # seconds for which a place is kept between two calls
_TURN = 120.0  # after which a visitor's further calls go to the back, if anyone is waiting
_CALLS_A_VISITOR = 64


@dataclass(eq=False)
class _Ticket:
    visitor: str
    calls: int = 0
    served_since: float | None = None
    idle_since: float = 0


class Line:
    def __init__(self, length: int, at_once: int = AT_ONCE, gap: float = _GAP, turn: float = _TURN) -> None:
        self._length, self._at_once, self._gap, self._turn = length, at_once, gap, turn
        self._tickets: list[_Ticket] = []
        self._changed = threading.Condition()

    def _move_up(self) -> None:
        now = time.monotonic()
        self._tickets = [
            ticket
            for ticket in self._tickets
            if ticket.calls or (ticket.served_since is not None and now - ticket.idle_since < self._gap)
        ]
        for ticket in self._tickets[: self._at_once]:
            ticket.served_since = ticket.served_since or now

    @property
    def empty(self) -> bool:
        with self._changed:
            self._move_up()
            return not self._tickets

    def place(self, visitor: str) -> int | None:
        """1 is next, 0 is being answered, and None is not in the queue."""
        with self._changed:
            self._move_up()
            places = [i for i, ticket in enumerate(self._tickets) if ticket.visitor == visitor]
            return max(0, places[0] - self._at_once + 1) if places else None

    def _join(self, visitor: str) -> _Ticket:
        self._move_up()
        own = [ticket for ticket in self._tickets if ticket.visitor == visitor]
        if sum(ticket.calls for ticket in own) >= _CALLS_A_VISITOR:
            raise SnowlabError("You have many questions with the model already. Wait for those.")
        if not own and len(self._tickets) >= self._at_once + self._length:
            raise SnowlabError("The queue for the model is full. Try again in a minute, or watch a recording.")
        since = own[-1].served_since if own else None
        overstayed = since is not None and time.monotonic() - since > self._turn and len(self._tickets) > self._at_once
        if not own or overstayed:
            own.append(_Ticket(visitor))
            self._tickets.append(own[-1])
        own[-1].calls += 1
        return own[-1]

    @contextmanager
    def turn(self, visitor: str, stop: threading.Event) -> Iterator[None]:
        """Waits until the visitor is among the first. `stop` gives up the place."""
        with self._changed:
            ticket = self._join(visitor)
        try:
            with self._changed:
                self._move_up()
                while ticket.served_since is None and not stop.is_set():
                    self._changed.wait(0.1)
                    self._move_up()
            if stop.is_set():
                raise Stopped
            yield
        finally:
            with self._changed:
                ticket.calls -= 1
                ticket.idle_since = time.monotonic()
                self._changed.notify_all()
