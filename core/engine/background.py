"""The one way to run, watch and stop long work. A thread fills a plain object, which a page or a terminal reads."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Self, TypeVar

from ..errors import SnowlabError, Stopped
from ..models.base import ModelError

T = TypeVar("T")
FAILURES_IN_A_ROW = 20  # after which a batch takes no further item


class Background:
    """Work in a thread of its own. Set `stop` to end it: the work passes that on to its calls, or uses `report`."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self.error: str | None = None  # why it ended early, unless it was stopped
        self.step, self.share = "Starting", 0.0
        self.began = time.monotonic()
        self._thread: threading.Thread | None = None

    def start(self, work: Callable[[], object]) -> Self:
        self.began = time.monotonic()
        self._thread = threading.Thread(target=self._attempt, args=(work,), name=type(self).__name__, daemon=True)
        self._thread.start()
        return self

    def _attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except Stopped:
            pass
        except SnowlabError as error:
            self.error = self.error or str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("Work in the background failed")
            self.error = f"Snowball Lab itself failed ({type(error).__name__}). The terminal has the details."

    def report(self, step: str, share: float) -> None:
        """The work says how far it is, and ends here if it was stopped."""
        if self.stop.is_set():
            raise Stopped
        self.step, self.share = step, share

    @property
    def running(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the work has ended."""
        if self._thread:
            self._thread.join(seconds)
        return not self.running


class Batch(Background):
    """The same work on many trials. A failed call costs one trial, unless every other call would fail too.

    After an `error` no new trial is begun. Open calls are paid for, so they finish and are saved. `stop` drops them.
    """

    def __init__(self) -> None:
        super().__init__()
        self.done = self.failed = self._failures_in_a_row = 0
        self.last_failure: str | None = None
        self._counting = threading.Lock()

    def run(
        self, work: Callable[[T], object], items: Iterable[T], at_once: int, watch: Callable[[], None], every: float
    ) -> None:
        """Returns when the work has ended. Calls `watch` in this thread, `every` so many seconds and at the end."""
        waiting = deque(items)

        def take_items() -> None:
            with suppress(IndexError):
                while not (self.error or self.stop.is_set()):
                    self._attempt(partial(self._count, work, waiting.popleft()))

        try:
            for worker in [Background().start(take_items) for _ in range(min(at_once, len(waiting)))]:
                while not worker.wait(every):
                    watch()
            watch()
        except BaseException:  # such as Ctrl+C
            self.stop.set()
            raise

    def _count(self, work: Callable[[T], object], item: T) -> None:
        try:
            work(item)
        except ModelError as error:
            with self._counting:
                self.failed += 1
                self._failures_in_a_row += 1
                self.last_failure = str(error)
            if error.fatal:
                raise
            if self._failures_in_a_row >= FAILURES_IN_A_ROW:
                raise SnowlabError(f"{FAILURES_IN_A_ROW} trials in a row failed. The last: {error}") from None
        else:
            with self._counting:
                self.done += 1
                self._failures_in_a_row = 0
