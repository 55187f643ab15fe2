"""What every model offers."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol

from ..errors import SnowlabError
from ..records import Exchange

Cause = Literal["key", "unreachable", "rate_limit", "quota", "broken_stream", "server", "refused", "not_found"]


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
        return self.cause in ("key", "quota", "not_found", "unreachable")


@dataclass(frozen=True)
class Capabilities:
    concurrency: int  # calls worth making at once
    max_tokens: int  # the default limit on a reply
    stops_early: bool  # whether Request.settled is honoured


@dataclass(frozen=True)
class Piece:
    """The next bit of a reply."""

    text: str
    reasoning: bool = False


@dataclass(frozen=True)
class Request:
    """One user message, in a context that holds nothing else."""

    prompt: str
    temperature: float = 0.0
    max_tokens: int | None = None
    seed: int | None = None
    settled: Callable[[str], bool] | None = None  # true once the text so far is all that is needed
    stop: threading.Event = field(default_factory=threading.Event)


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def capabilities(self) -> Capabilities: ...

    def stream(self, request: Request, on_piece: Callable[[Piece], None] | None = None) -> Exchange:
        """Pass on each piece as it comes and return the whole. Raises ModelError, or Stopped."""
        ...
