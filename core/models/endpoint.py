"""Any server that speaks OpenAI's chat completions."""

import queue
import re
import threading
import time
from collections.abc import Callable
from typing import Any

import httpx2
import openai

from ..errors import Stopped
from ..records import Exchange
from . import failures
from .base import Capabilities, ModelError, Piece, Request, follow
from .chunks import Received, receive
from .presets import Endpoint, endpoints

_SILENCE = 180.0  # seconds without a byte
_DEADLINE = 900.0  # for a whole reply: the client's own timeout starts again at every read
_THINKING_TOKENS = 16_384  # models that insist on max_completion_tokens count their reasoning in it
_OPTIONAL = ("max_completion_tokens", "max_tokens", "temperature", "stream_options", "seed", "stream")


def _client(endpoint: Endpoint) -> openai.OpenAI:
    client = openai.OpenAI(
        base_url=endpoint.base_url(),
        api_key=endpoint.key or "no-key",  # None would send OPENAI_API_KEY to this address
        max_retries=0,  # ours are bounded, and shown
        timeout=httpx2.Timeout(_SILENCE, connect=10),
    )
    if endpoint != endpoints()["openai"]:  # what else the client takes from OPENAI_* is for that endpoint alone
        client.organization = client.project = None
        client._custom_headers = {}
    return client


def _explain(endpoint: Endpoint, error: openai.APIError) -> ModelError:
    if isinstance(error, openai.APIStatusError):
        return failures.refusal(endpoint, error.status_code, error.body, error.response.headers.get("retry-after"))
    if isinstance(error.__cause__, httpx2.ReadTimeout | httpx2.ReadError | httpx2.RemoteProtocolError):
        return failures.broken(endpoint, "the server sent nothing")
    return failures.unreachable(endpoint)


def list_models(endpoint: Endpoint) -> list[str]:
    try:
        with _client(endpoint) as client:
            listed = client.get("/models", cast_to=httpx2.Response, options={"timeout": 10}).json()
        return sorted({str(model["id"]) for model in (listed if isinstance(listed, list) else listed["data"] or ())})
    except openai.APIError as error:
        raise _explain(endpoint, error) from None
    except (ValueError, KeyError, TypeError):
        raise failures.not_an_api(endpoint) from None


class EndpointModel:
    capabilities = Capabilities(concurrency=8, max_tokens=2048, stops_early=False)

    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self.name = f"{endpoint.name}:{model}"
        self._endpoint, self._model, self._client = endpoint, model, _client(endpoint)
        self._refused: set[str] = set()  # a name does not tell what a model takes, so we learn it, once

    def _settings(self, request: Request) -> dict[str, Any]:
        settings: dict[str, Any] = {"temperature": request.temperature, "stream": True}
        if "max_tokens" in self._refused:
            settings["max_completion_tokens"] = request.max_tokens or _THINKING_TOKENS
        else:
            settings["max_tokens"] = request.max_tokens or self.capabilities.max_tokens
        if request.temperature and request.seed is not None:
            settings["seed"] = request.seed
        if "stream" not in self._refused:
            settings["stream_options"] = {"include_usage": True}
        return {name: value for name, value in settings.items() if name not in self._refused}

    def _adapt(self, error: openai.APIError, sent: dict[str, Any]) -> bool:
        if not isinstance(error, openai.BadRequestError | openai.UnprocessableEntityError):
            return False
        about = failures.details(error.body)
        said = str(about.get("param") or about)
        named = [name for name in _OPTIONAL if name in sent and re.search(rf"\b{name}\b", said)]
        self._refused.update(named[:1])
        return bool(named)

    def _call(self, request: Request, on_piece: Callable[[Piece], None]) -> tuple[Received, dict[str, Any]]:
        while True:  # each round drops a setting, so it ends
            sent = self._settings(request)
            body = {"model": self._model, "messages": [{"role": "user", "content": request.prompt}], **sent}
            try:
                # The raw response: building a typed object for each chunk costs more than all else in a call.
                response: Any = self._client.post("/chat/completions", body=body, cast_to=httpx2.Response, stream=True)
            except openai.APIError as error:
                if self._adapt(error, sent):
                    continue
                raise _explain(self._endpoint, error) from None
            try:
                return receive(self._endpoint, response, on_piece), sent
            finally:
                response.close()

    def stream(self, request: Request, on_piece: Callable[[Piece], None] | None = None) -> Exchange:
        events: queue.SimpleQueue[Piece | Exchange | Exception] = queue.SimpleQueue()
        began, abandoned = time.monotonic(), threading.Event()

        def pass_on(piece: Piece) -> None:
            if abandoned.is_set():
                raise Stopped
            if on_piece:
                events.put(piece)

        def work() -> None:
            try:
                received, sent = self._call(request, pass_on)
                events.put(
                    Exchange(
                        prompt=request.prompt,
                        response=received.joined(),
                        reasoning=received.joined(reasoning=True),
                        finish=received.finish,
                        sent={name: value for name, value in sent.items() if not name.startswith("stream")},
                        tokens_in=received.tokens("prompt_tokens"),
                        tokens_out=received.tokens("completion_tokens"),
                        seconds=round(time.monotonic() - began, 2),
                    )
                )
            except Exception as error:
                events.put(error)

        threading.Thread(target=work, daemon=True).start()
        try:
            return follow(events, request.stop, on_piece, _DEADLINE)
        finally:
            abandoned.set()
