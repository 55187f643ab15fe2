"""An endpoint's many ways to fail, each as one plain message."""

import re
from typing import Any

from .base import ModelError
from .presets import Endpoint


def details(body: Any) -> dict[str, Any]:
    """The error object, however deep the server has wrapped it."""
    while isinstance(body, dict) and body.get("error"):
        body = body["error"]
    return body if isinstance(body, dict) else {"message": str(body or "")}


def _quoted(endpoint: Endpoint, error: dict[str, Any]) -> str:
    """The server's own words, less any key that it echoes, whole or masked."""
    said = " ".join(str(error.get("message") or error.get("detail") or "").split())
    if endpoint.key:
        said = said.replace(endpoint.key, "[key]")
    said = re.sub(r"\b(?:sk-|Bearer )\S+", "[key]", said)[:300]
    return f" It said: {said}" if said and not said.startswith("<") else ""


def refusal(endpoint: Endpoint, status: int | None, body: Any, retry_after: str | None = None) -> ModelError:
    """For an error status, or for an error that came inside a 200."""
    error, name = details(body), endpoint.label
    marks, said = f"{error.get('code')} {error.get('type')}".lower(), _quoted(endpoint, error)
    if status is None and str(error.get("code")).isdecimal():
        status = int(error["code"])
    if status == 402 or "insufficient_quota" in marks or "billing" in marks:
        return ModelError("quota", f"The quota at {name} is used up. Add credit, or choose another model.")
    if status == 401 or "invalid_api_key" in marks:
        return ModelError("key", f"{name} refused the key. Check {endpoint.key_variable}, or the key that you entered.")
    if status == 403:
        return ModelError("key", f"{name} does not let this key use this model.{said}")
    if status == 429 or "rate_limit" in marks:
        wait = float(retry_after) if retry_after and re.fullmatch(r"\d{1,6}(?:\.\d+)?", retry_after) else None
        return ModelError("rate_limit", f"{name} is limiting the rate of calls. Wait a little and try again.", wait)
    if status == 404:
        return ModelError("not_found", f"{name} has no such model, or its address should end in /v1.{said}")
    if status is None or status >= 500 or status in (408, 409):
        return ModelError("server", f"{name} failed on its side{f' ({status})' if status else ''}. Try again.{said}")
    return ModelError("refused", f"{name} refused the request ({status}).{said}")


def unreachable(endpoint: Endpoint) -> ModelError:
    return ModelError("unreachable", f"Nothing answers at {endpoint.address}. Start the server, or check the address.")


def broken(endpoint: Endpoint, how: str) -> ModelError:
    return ModelError("broken_stream", f"The reply from {endpoint.label} broke off: {how}. Try again.")


def not_an_api(endpoint: Endpoint) -> ModelError:
    return ModelError("not_found", f"{endpoint.address} sent a web page, not a model's reply. It may need /v1 added.")
