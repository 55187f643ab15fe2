"""Models as one visitor has them: only those that the owner listed, within the limits, the budget and the queue."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import cast

from ..errors import SnowlabError, Stopped
from ..models.base import Capabilities, Delta, Model, ModelError, Scorer
from ..models.embedded import install
from ..models.presets import endpoints
from ..models.registry import embedded_source, open_model
from ..records import Exchange, Token
from ..request import Request
from ..settings import Settings
from . import limits
from .budget import Budget
from .model_queue import Line

_UNBILLED = ("key", "quota", "unreachable", "not_found", "rate_limit")


@dataclass(frozen=True)
class Visit:
    visitor: str
    settings: Settings
    budget: Budget
    line: Line
    has_left: Callable[[], bool]  # safe to call from any thread


class _StopOrLeft(threading.Event):
    def __init__(self, stop: threading.Event, has_left: Callable[[], bool]) -> None:
        super().__init__()
        self._stop, self._has_left = stop, has_left

    def is_set(self) -> bool:
        return super().is_set() or self._stop.is_set() or self._has_left()


class _Limited:
    """An endpoint on the visitor's own key."""

    def __init__(self, model: Model, visit: Visit) -> None:
        self.name, self._model, self._visit = model.name, model, visit

    @property
    def capabilities(self) -> Capabilities:
        own = self._model.capabilities
        return replace(own, max_tokens=min(own.max_tokens, self._visit.settings.visitor_reply_tokens))

    def _checked(self, request: Request) -> Request:
        limits.within(
            "The prompt",
            "".join([request.system or "", *request.history, request.prompt, request.prefill]),
            limits.PROMPT_CHARACTERS,
        )
        if (request.beams or 0) > limits.BEAMS:
            raise SnowlabError(f"A visitor may search with at most {limits.BEAMS} beams.")
        wanted = request.max_tokens or self.capabilities.max_tokens
        return replace(request, max_tokens=max(1, min(wanted, self._visit.settings.visitor_reply_tokens)))

    def _private(self, error: ModelError) -> bool:
        """Whether its words may name the server's addresses, folders or variables."""
        return error.cause in ("unreachable", "not_found")

    @contextmanager
    def _discreetly(self) -> Iterator[None]:
        try:
            yield
        except ModelError as error:
            if not self._private(error):
                raise
            why = {"key": "its key was refused", "quota": "its quota is used up", "not_found": "it was not found"}
            words = f"{self.name} cannot be asked just now: {why.get(error.cause, 'it does not answer')}."
            raise ModelError(error.cause, f"{words} Recordings still work.") from None

    def stream(self, request: Request, on_delta: Callable[[Delta], None] | None = None) -> Exchange:
        with self._discreetly():
            return self._stream(self._checked(request), on_delta)

    def _stream(self, request: Request, on_delta: Callable[[Delta], None] | None) -> Exchange:
        return self._model.stream(request, on_delta)


class _Budgeted(_Limited):
    """An endpoint on the owner's key."""

    def _private(self, error: ModelError) -> bool:
        return error.fatal

    def _stream(self, request: Request, on_delta: Callable[[Delta], None] | None) -> Exchange:
        taken, begun = self._visit.budget.take_call(), False

        def hear(piece: Delta) -> None:
            nonlocal begun
            begun = True
            if on_delta:
                on_delta(piece)

        try:
            return self._model.stream(request, hear)
        except Stopped:  # the visitor's own choice, and no failure
            raise
        except Exception as error:
            turned_away = isinstance(error, ModelError) and error.cause in _UNBILLED and not begun
            self._visit.budget.refund(taken, billed=not turned_away)
            raise


class _Queued(_Limited):
    """The embedded model."""

    @contextmanager
    def _turn(self, stop: threading.Event) -> Iterator[threading.Event]:
        either = _StopOrLeft(stop, self._visit.has_left)
        with self._visit.line.turn(self._visit.visitor, either):
            yield either

    def _stream(self, request: Request, on_delta: Callable[[Delta], None] | None) -> Exchange:
        with self._turn(request.stop) as stop:
            return self._model.stream(replace(request, stop=stop), on_delta)

    def score(self, text: str) -> tuple[Token, ...]:
        limits.within("The text", text, limits.PROMPT_CHARACTERS)
        with self._discreetly(), self._turn(threading.Event()):
            return cast(Scorer, self._model).score(text)

    def warm(self) -> None:
        """Only while nobody is asking: a model that is in use is warm, and warming must not take a place."""
        if self._visit.line.empty and (warm := getattr(self._model, "warm", None)):
            with self._discreetly(), self._turn(threading.Event()):
                warm()


def open_for(visit: Visit, name: str, keys: Mapping[str, str]) -> Model:
    """A name is looked up among the owner's before anything is done with it: `local:` could be any folder."""
    provider, listed = name.partition(":")[0], name in visit.settings.visitor_models
    if provider != "local" and provider in visit.settings.visitor_providers and (key := keys.get(provider, "").strip()):
        limits.within("The model's name", name, 2 * limits.NAME_CHARACTERS)
        known = {one: replace(endpoint, key=key) for one, endpoint in endpoints().items() if one == provider}
        return _Limited(open_model(name, known), visit)
    if not listed:
        if provider in visit.settings.visitor_providers:
            raise SnowlabError("Enter your own key in the sidebar to ask this model.")
        offered = ", ".join(visit.settings.visitor_models) or "none"
        raise SnowlabError(f"Visitors can ask only the models that the owner listed: {offered}.")
    if (source := embedded_source(name)) is None:
        return _Budgeted(open_model(name), visit)
    if not install.is_installed(source):
        when = "It is being installed: try again in a few minutes" if visit.settings.install_models else "Ask the owner"
        raise SnowlabError(f"{name} is not ready on this server. {when}.")
    return _Queued(open_model(name), visit)
