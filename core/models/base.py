"""What every model offers."""

import queue
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeVar, runtime_checkable

from ..errors import SnowlabError, Stopped
from ..records import Exchange, Token
from ..request import Feature, Request

T = TypeVar("T")
Cause = Literal[
    "key", "unreachable", "rate_limit", "quota", "broken_stream", "server", "refused", "not_found", "unable"
]


class ModelError(SnowlabError):
    """A call that gave no reply."""

    def __init__(self, cause: Cause, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.cause = cause
        self.retry_after = retry_after

    @property
    def passing(self) -> bool:
        """The same call may work in a moment."""
        return self.cause in ("rate_limit", "broken_stream", "server", "unreachable")

    @property
    def fatal(self) -> bool:
        """Once retries are spent, every other call to this model would fail too."""
        return self.cause in ("key", "quota", "not_found", "unreachable", "unable")


@dataclass(frozen=True)
class Capabilities:
    concurrency: int  # calls worth making at once
    max_tokens: int  # the default limit on a reply, which rises once a model is seen to think
    stops_early: bool  # whether Request.settled is honoured
    lacks: Mapping[Feature, str] = field(default_factory=dict)  # what it cannot do, and why

    def obstacle(self, request: Request) -> str | None:
        """Why the request cannot be met, where that is known without a call."""
        return next((self.lacks[feature] for feature in request.needs if feature in self.lacks), None)


@dataclass(frozen=True)
class Delta:
    """The next bit of a reply."""

    text: str
    reasoning: bool = False


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def capabilities(self) -> Capabilities: ...

    def stream(self, request: Request, on_delta: Callable[[Delta], None] | None = None) -> Exchange:
        """Pass on each delta as it comes and return the whole. Raises ModelError, or Stopped."""
        ...


@runtime_checkable
class Scorer(Protocol):
    def score(self, text: str) -> tuple[Token, ...]:
        """Each token's log-probability as plain text, with no chat template."""
        ...


def follow(
    events: "queue.SimpleQueue[Delta | T | Exception]",
    stop: threading.Event,
    on_delta: Callable[[Delta], None] | None,
    seconds: float = float("inf"),
) -> T:
    """Waits on work in another thread, passing on its deltas, so that Stop is heard even while nothing comes."""
    deadline = time.monotonic() + seconds
    while not stop.is_set():
        if time.monotonic() > deadline:
            raise ModelError("refused", f"The reply was not finished after {seconds:.0f} s. Try a lower token limit.")
        try:
            event = events.get(timeout=0.1)
        except queue.Empty:
            continue
        if isinstance(event, Exception):
            raise event
        if not isinstance(event, Delta):
            return event
        if on_delta:
            on_delta(event)
    raise Stopped
