"""Any server that speaks OpenAI's chat completions."""

import queue
import threading
import time
from collections.abc import Callable
from typing import Any

import httpx2
import openai

from ..errors import Stopped
from ..records import Exchange, Token
from ..request import Request
from . import context, failures, prefills
from .base import Capabilities, Delta, ModelError, follow
from .chunks import Received, receive
from .parameters import Attempts, Parameters, Sent, limit_in
from .presets import Endpoint, endpoints


def _client(endpoint: Endpoint) -> openai.OpenAI:
    client = openai.OpenAI(
        base_url=endpoint.base_url(),
        api_key=endpoint.key or "no-key",  # None would send OPENAI_API_KEY to this address
        max_retries=0,  # ours are bounded, and shown
        timeout=httpx2.Timeout(endpoint.quirks.silence, connect=10),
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
        self._parameters = Parameters(endpoint)
        self._lacks = self._parameters.lacks
        self._prefills = bool(endpoint.quirks.prefills)

    @property
    def capabilities(self) -> Capabilities:
        concurrency, limit = self._endpoint.quirks.concurrency, self._parameters.default_limit
        return Capabilities(concurrency, limit, stops_early=False, lacks=dict(self._lacks))

    def _context_size(self) -> int | None:
        """What Ollama has allotted to this model, which is loaded by now."""
        address = self._endpoint.base_url().removesuffix("/v1") + "/api/ps"
        names = self._model.lower(), f"{self._model.lower()}:latest"
        try:
            loaded = self._client.get(address, cast_to=httpx2.Response, options={"timeout": 10}).json()["models"]
            return next((int(one["context_length"]) for one in loaded if str(one["name"]).lower() in names), None)
        except (openai.APIError, ValueError, KeyError, TypeError):
            return None

    def _check_prefill(self) -> None:
        try:
            received, _ = self._call(prefills.CHECK, lambda _delta: None)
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

    def _post(self, request: Request, sent: Sent, on_delta: Callable[[Delta], None]) -> Received:
        forced = [{"role": "assistant", "content": request.prefill}] if request.prefill else []
        body = {"model": self._model, "messages": [*request.messages, *forced], **sent, **self._endpoint.quirks.extra}
        try:
            # The raw response: building a typed object for each chunk costs more than all else in a call.
            response: Any = self._client.post("/chat/completions", body=body, cast_to=httpx2.Response, stream=True)
        except openai.APIError as error:
            raise _explain(self._endpoint, error) from None
        try:
            return receive(self._endpoint, response, on_delta, request, limit_in(sent))
        finally:
            response.close()

    def _call(self, request: Request, on_delta: Callable[[Delta], None]) -> tuple[Received, Sent]:
        """The reply, and the settings that had an effect on it."""
        parameters = self._parameters.at(request.effort)
        attempts = Attempts(parameters, request)
        while True:
            sent = attempts.sent()
            try:
                received = self._post(request, sent, on_delta)
                break
            except failures.Refusal as refusal:
                if not attempts.refused(refusal, sent):
                    raise
        attempts.worked()
        context.check(self._endpoint, request, received, self._context_size)
        if parameters.effort:
            parameters.effort.check(received)
        thought = received.thought
        parameters.thinks |= thought
        self._parameters.thinks |= thought
        return received, parameters.in_effect(sent, thought=thought, scored=bool(received.scored))

    def stream(self, request: Request, on_delta: Callable[[Delta], None] | None = None) -> Exchange:
        events: queue.SimpleQueue[Delta | Exchange | Exception] = queue.SimpleQueue()
        began, abandoned = time.monotonic(), threading.Event()

        def pass_on(delta: Delta) -> None:
            if abandoned.is_set():
                raise Stopped
            if on_delta:
                events.put(delta)

        def work() -> None:
            try:
                if request.prefill:
                    if not self._prefills and "prefill" not in self._lacks:
                        self._check_prefill()
                    if self._prefills:
                        pass_on(Delta(request.prefill))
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
                        finish_reason=received.finish_reason,
                        sent=sent,
                        tokens_in=received.tokens("prompt_tokens"),
                        tokens_out=received.tokens("completion_tokens"),
                        reasoning_tokens=received.reasoning_tokens,
                        seconds=round(time.monotonic() - began, 2),
                    )
                )
            except Exception as error:
                events.put(error)

        threading.Thread(target=work, daemon=True).start()
        try:
            return follow(events, request.stop, on_delta, self._endpoint.quirks.deadline)
        finally:
            abandoned.set()
