"""An endpoint's many ways to fail, each as one plain message."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from .base import Cause, ModelError
from .presets import Endpoint

_WRAPPERS = ("error", "errors", "message", "detail", "details", "metadata", "raw", "innererror", "violations")
_MARKS = ("code", "type", "status", "reason", "error_type", "quotaId")
_SPENT = re.compile(r"credit balance is too low|insufficient (?:balance|credits)|usage limits|per day \(", re.I)
_FILTERED = re.compile(r"moderation|flagged|content[_ ](?:filter|policy|management)|guardrail|request blocked", re.I)
_WAIT = re.compile(r"(?:try again|retry) (?:in|after) (?:(\d{1,3})m)?(\d{1,6}(?:\.\d+)?) ?s", re.I)


class Refusal(ModelError):
    """An error that the server sent, with its own words."""

    def __init__(self, cause: Cause, message: str, status: int | None, said: str, param: str) -> None:
        super().__init__(cause, message)
        self.said, self.param = said, param
        self.of_request = cause != "quota" and status in (400, 403, 413, 422) and not _FILTERED.search(said)


def _fields(body: Any, name: str = "message", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Each value in an error with its key, however deep it is wrapped: in lists, in objects, or in JSON as text."""
    if isinstance(body, str) and body.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            body = json.loads(body)
    if body is None or depth > 12:
        return
    if isinstance(body, list):
        for item in body:
            yield from _fields(item, name, depth + 1)
    elif not isinstance(body, dict):
        yield name, " ".join(str(body).split())
    elif name in _WRAPPERS:
        for key, value in body.items():
            yield from _fields(value, key, depth + 1)


def _quoted(endpoint: Endpoint, said: str) -> str:
    """The server's own words, less any key that it echoes, whole or masked."""
    if endpoint.key:
        said = said.replace(endpoint.key, "[key]")
    said = re.sub(r"\b(?:sk-|Bearer )\S+", "[key]", said)[:400]
    return f" It said: {said}" if said and not said.startswith("<") else ""


def _explained(endpoint: Endpoint, status: int | None, marks: str, words: str) -> tuple[Cause, str]:
    name, said = endpoint.label, _quoted(endpoint, words)
    if status == 402 or re.search("insufficient_quota|billing|perday", marks) or _SPENT.search(words):
        return "quota", f"The quota at {name} is used up. Add credit, or choose another model.{said}"
    if status == 401 or re.search("invalid_api_key|api_key_invalid|authentication_error", marks):
        return "key", f"{name} refused the key. Check {endpoint.key_variable}, or the key that you entered."
    if status in (400, 403, None) and _FILTERED.search(f"{marks} {words}"):
        return "refused", f"{name}'s content filter held the call back.{said}"
    if status == 400 and re.search(r"(?:valid|incorrect) api key|api key (?:not valid|expired)", words, re.I):
        return "key", f"{name} refused the key. Check {endpoint.key_variable}, or the key that you entered.{said}"
    if status == 403:
        return "key", f"{name} does not let this key use this model.{said}"
    if status == 429 or (status != 413 and re.search("rate_limit|resource_exhausted", marks)):
        return "rate_limit", f"{name} is limiting the rate of calls. Wait a little and try again.{said}"
    if status == 404 or "model_not_found" in marks or words.startswith("Unexpected endpoint"):
        return "not_found", f"{name} has no such model, or its address should end in /v1.{said}"
    if status is None or status >= 500 or status in (408, 409, 498):
        return "server", f"{name} failed on its side{f' ({status})' if status else ''}. Try again.{said}"
    return "refused", f"{name} refused the request ({status}).{said}"


def refusal(endpoint: Endpoint, status: int | None, body: Any, retry_after: str | None = None) -> Refusal:
    """For an error status, or for an error that came inside a 200."""
    fields = list(_fields(body))

    def values(*names: str) -> list[str]:
        return list(dict.fromkeys(value for name, value in fields if name in names and value))

    said = " ".join(values("error", "errors", "message", "detail", "raw", "msg", "loc", "reasons"))
    status = status or next((int(code) for code in values("code") if re.fullmatch(r"[45]\d\d", code)), None)
    cause, message = _explained(endpoint, status, " ".join(values(*_MARKS)).lower(), said)
    error = Refusal(cause, message, status, said, " ".join(values("param", "loc")))
    if retry_after and re.fullmatch(r"\d{1,6}(?:\.\d+)?", retry_after):
        error.retry_after = float(retry_after)
    elif wait := _WAIT.search(" retry in ".join([said, *values("retryDelay")])):
        error.retry_after = 60 * int(wait[1] or 0) + float(wait[2])
    return error


def unreachable(endpoint: Endpoint) -> ModelError:
    return ModelError("unreachable", f"Nothing answers at {endpoint.address}. Start the server, or check the address.")


def broken(endpoint: Endpoint, how: str) -> ModelError:
    return ModelError("broken_stream", f"The reply from {endpoint.label} broke off: {how}. Try again.")


def not_an_api(endpoint: Endpoint) -> ModelError:
    return ModelError("not_found", f"{endpoint.address} sent a web page, not a model's reply. It may need /v1 added.")
