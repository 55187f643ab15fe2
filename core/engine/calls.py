"""Calls to a model, with bounded retries, a limit that yields to 429s, and a budget."""

import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from ..errors import SnowlabError, Stopped
from ..models.base import Delta, Model, ModelError
from ..records import Exchange
from ..request import Request

MAX_ATTEMPTS = {"rate_limit": 8, "unreachable": 3}
USUAL_ATTEMPTS = 4
FIRST_WAIT = 0.5
LONGEST_WAIT = 60.0


@dataclass(frozen=True)
class Retry:
    model: str
    attempt: int
    wait: float
    reason: str
    prompt: str

    def __str__(self) -> str:
        return f"Retry {self.attempt} in {self.wait:.1f} s: {self.reason}"


@dataclass
class Budget:
    """Calls count when they are sent, retries too. Tokens count when a reply comes back."""

    max_calls: int | None = None
    max_tokens: int | None = None
    calls: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    estimated: bool = False  # some endpoint did not report its usage
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __str__(self) -> str:
        about = "about " if self.estimated else ""
        return f"{self.calls:,} calls · {about}{self.tokens_in:,} tokens in, {self.tokens_out:,} out"

    def take_call(self) -> None:
        with self._lock:
            if self.max_calls is not None and self.calls >= self.max_calls:
                raise SnowlabError(f"The cap of {self.max_calls:,} calls was reached.")
            if self.max_tokens is not None and self.tokens_in + self.tokens_out >= self.max_tokens:
                raise SnowlabError(f"The cap of {self.max_tokens:,} tokens was reached.")
            self.calls += 1

    def add(self, exchange: Exchange) -> None:
        """Where usage is not reported, four characters count as a token, so that a cap still holds."""
        with self._lock:
            self.estimated |= exchange.tokens_in is None or exchange.tokens_out is None
            self.tokens_in += exchange.tokens_in or len(exchange.prompt) // 4
            self.tokens_out += exchange.tokens_out or len(exchange.response + exchange.reasoning) // 4


class Throttle:
    """How many calls may be open: halved on a 429, and raised by one for each full round of successes."""

    def __init__(self, ceiling: int) -> None:
        self.ceiling = ceiling
        self.limit = float(ceiling)
        self._open = 0
        self._cuts = 0
        self._changed = threading.Condition()

    @contextmanager
    def place(self, stop: threading.Event) -> Iterator[None]:
        with self._changed:
            while self._open >= int(self.limit) and not stop.is_set():
                self._changed.wait(0.1)
            if stop.is_set():
                raise Stopped
            self._open += 1
            cuts = self._cuts
        try:
            yield
            with self._changed:
                self.limit = min(self.ceiling, self.limit + 1 / self.limit)
        except ModelError as error:
            with self._changed:
                # Calls that were already open at the last cut bring no news.
                if error.cause == "rate_limit" and cuts == self._cuts:
                    self.limit, self._cuts = max(1.0, self.limit / 2), cuts + 1
            raise
        finally:
            with self._changed:
                self._open -= 1
                self._changed.notify(2)


class Caller:
    def __init__(
        self,
        model: Model,
        *,
        stop: threading.Event | None = None,
        budget: Budget | None = None,
        concurrency: int | None = None,
        on_retry: Callable[[Retry], None] = lambda _retry: None,
    ) -> None:
        self.model = model
        self.throttle = Throttle(concurrency or model.capabilities.concurrency)
        self._stop = stop or threading.Event()
        self._budget = budget or Budget()
        self._on_retry = on_retry

    def __call__(self, request: Request, on_delta: Callable[[Delta], None] | None = None) -> Exchange:
        """A model that turns out to think, and spends the default limit on that, is asked again with more room."""
        limit = self.model.capabilities.max_tokens
        exchange = self._with_retries(request, on_delta)
        room = self.model.capabilities.max_tokens
        if exchange.finish != "length" or request.max_tokens or room <= limit:
            return exchange
        why = f"The model's reasoning used up the token limit, so it is raised to {room:,}."
        self._on_retry(Retry(self.model.name, 1, 0, why, request.prompt))
        return self._with_retries(request, on_delta)

    def _with_retries(self, request: Request, on_delta: Callable[[Delta], None] | None) -> Exchange:
        request, attempt = replace(request, stop=self._stop), 0
        while True:
            attempt += 1
            try:
                with self.throttle.place(self._stop):
                    self._budget.take_call()
                    exchange = self.model.stream(request, on_delta)
            except ModelError as error:
                if not error.passing or attempt >= MAX_ATTEMPTS.get(error.cause, USUAL_ATTEMPTS):
                    raise
                backoff = FIRST_WAIT * 2 ** (attempt - 1) * random.uniform(0.5, 1)
                wait = min(LONGEST_WAIT, max(error.retry_after or 0, backoff))
                self._on_retry(Retry(self.model.name, attempt, wait, str(error), request.prompt))
                self._stop.wait(wait)
            else:
                self._budget.add(exchange)
                return exchange
