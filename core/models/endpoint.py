"""Any server that speaks OpenAI's chat completions."""

import queue
import re
import threading
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from ..errors import Stopped
from ..records import Exchange, Token
from . import failures, prefills
from .base import Capabilities, Feature, ModelError, Piece, Request, follow
from .chunks import Received, receive
from .presets import Endpoint, endpoints

_SILENCE = 180.0  # seconds without a byte
_DEADLINE = 900.0  # for a whole reply: the client's own timeout starts again at every read
_THINKING_TOKENS = 16_384  # models that insist on max_completion_tokens count their reasoning in it
_OPTIONAL = ("max_completion_tokens", "max_tokens", "temperature", "stream_options", "seed", "stream")
_FEATURES: dict[str, Feature] = {"top_logprobs": "logprobs", "logprobs": "logprobs", "top_k": "top_k", "top_p": "top_p"}
_ALTERNATIVES = 20  # the most that OpenAI gives
_MAX_TOKENS = 2048
_PREFILLING = ("vllm", "llamacpp")  # any other server is checked once, before its first forced opening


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
    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self.name = f"{endpoint.name}:{model}"
        self._endpoint, self._model, self._client = endpoint, model, _client(endpoint)
        self._refused: set[str] = set()  # a name does not tell what a model takes, so we learn it, once
        self._prefills = endpoint.name in _PREFILLING
        self._lacks: dict[Feature, str] = {"beams": "The chat API has no beam search: use an embedded model."}
        if endpoint.name == "azure" or urlsplit(endpoint.address).hostname == "api.openai.com":
            self._lacks["prefill"] = f"{endpoint.label} does not go on from a given opening."
            self._lacks["top_k"] = f"{endpoint.label} has no top-k."
        if endpoint.name == "ollama":
            self._lacks["top_k"] = "Ollama's chat API ignores top-k."

    @property
    def capabilities(self) -> Capabilities:
        return Capabilities(concurrency=8, max_tokens=_MAX_TOKENS, stops_early=False, lacks=dict(self._lacks))

    def _settings(self, request: Request) -> dict[str, Any]:
        settings: dict[str, Any] = {"temperature": request.temperature, "stream": True}
        if "max_tokens" in self._refused:
            settings["max_completion_tokens"] = request.max_tokens or _THINKING_TOKENS
        else:
            settings["max_tokens"] = request.max_tokens or _MAX_TOKENS
        if request.temperature and request.seed is not None:
            settings["seed"] = request.seed
        settings.update({name: value for name in ("top_k", "top_p") if (value := getattr(request, name))})
        if request.logprobs and "logprobs" not in self._lacks:
            settings.update(logprobs=True, top_logprobs=_ALTERNATIVES)
        if request.prefill:
            settings.update(prefills.FLAGS)
        if "stream" not in self._refused:
            settings["stream_options"] = {"include_usage": True}
        return {name: value for name, value in settings.items() if name not in self._refused}

    def _adapt(self, error: openai.APIError, sent: dict[str, Any]) -> bool:
        if not isinstance(
            error, openai.BadRequestError | openai.UnprocessableEntityError | openai.PermissionDeniedError
        ):
            return False
        about = failures.details(error.body)
        said = str(about.get("param") or about)
        known = *_FEATURES, *prefills.FLAGS, *_OPTIONAL
        for name in (name for name in known if name in sent and re.search(rf"\b{name}\b", said)):
            if name in _FEATURES:
                self._lacks[_FEATURES[name]] = f"{self._endpoint.label} refuses {_FEATURES[name]} for this model."
            else:
                self._refused.add(name)
            return True
        return False

    def _check_prefill(self) -> None:
        try:
            received, _ = self._call(prefills.CHECK, lambda _piece: None)
            self._prefills = prefills.passed(received.joined().removeprefix(prefills.CHECK.prefill))
        except ModelError as error:
            if error.cause != "refused":
                raise
        if not self._prefills:
            self._lacks["prefill"] = f"In a test, {self._endpoint.label} did not go on from a given opening."

    def _tokens(self, request: Request, received: Received, said: str) -> tuple[Token, ...]:
        if request.logprobs and said and not received.scored:
            self._lacks.setdefault("logprobs", f"{self._endpoint.label} sends no probabilities for this model.")
        forced = [Token(text=request.prefill)] if request.prefill and received.scored else []
        first, rest = received.scored[:1], received.scored[1:]
        return (*forced, *first, *(token.model_copy(update={"top": token.top[:5]}) for token in rest))

    def _call(self, request: Request, on_piece: Callable[[Piece], None]) -> tuple[Received, dict[str, Any]]:
        while True:  # each round drops a setting, so it ends
            for feature in request.needs:
                if feature in self._lacks:
                    raise ModelError("unable", self._lacks[feature])
            sent = self._settings(request)
            forced = [{"role": "assistant", "content": request.prefill}] if request.prefill else []
            body = {"model": self._model, "messages": [*request.messages, *forced], **sent}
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
                if request.prefill:
                    if not self._prefills and "prefill" not in self._lacks:
                        self._check_prefill()
                    if self._prefills:
                        pass_on(Piece(request.prefill))
                received, sent = self._call(request, prefills.Unechoed(request.prefill, pass_on))
                said = received.joined().removeprefix(request.prefill)
                events.put(
                    Exchange(
                        prompt=request.prompt,
                        history=request.history,
                        prefill=request.prefill,
                        response=request.prefill + said,
                        tokens=self._tokens(request, received, said),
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
