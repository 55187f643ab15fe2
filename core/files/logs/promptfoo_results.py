"""promptfoo's results, as one JSON file or a result a line."""

import json
import re
from collections.abc import Sequence
from typing import Any

from ..entries import Found, Note, dig, failed, first
from ..rows import Rejected
from .conversations import entry_for
from .messages import Message, prompt_messages

_SIGNED = re.compile(r"(?:Thinking: (.*?)\nSignature: \S*|Redacted Thinking: \S*)\s*", re.S)


def is_result(record: Any) -> bool:
    return isinstance(dig(record, "prompt", "raw"), str) and ("provider" in record or "vars" in record)


def results_in(record: dict[str, Any]) -> list[Any] | None:
    results = dig(record, "results", "results") or record.get("results")
    return results if isinstance(results, list) and results and is_result(results[0]) else None


def _apart(output: str) -> tuple[str, str] | None:
    """The reply, and the thinking that promptfoo puts before it. None where their border cannot be told."""
    thoughts = []
    while signed := _SIGNED.match(output):
        thoughts.append(signed[1] or "")
        output = output[signed.end() :]
    if not output.startswith("Thinking: "):
        return output, "\n\n".join(thoughts)
    thinking, *rest = re.split(r"\n{2,}", output.removeprefix("Thinking: ").strip())
    return None if len(rest) > 1 else ("".join(rest), thinking)


def _settings(provider: dict[str, Any], listed: Any) -> dict[str, Any]:
    for one in listed if isinstance(listed, list) else ():
        if dig(one, "label") == provider["label"] if provider.get("label") else dig(one, "id") == provider.get("id"):
            return one.get("config") or {}
    return provider.get("config") or {}


def entries(number: int, result: dict[str, Any], providers: Sequence[Any] | None = None) -> Found:
    yield Note("Read as promptfoo results: 'prompt.raw' is the question, and 'response.output' is the reply.")
    response, provider = result.get("response") or {}, result.get("provider") or {}
    if (output := response.get("output")) is None:  # `error` alone may be an assertion that failed
        yield failed(number, response.get("error") or result.get("error"))
    elif (parts := _apart(output if isinstance(output, str) else json.dumps(output, ensure_ascii=False))) is None:
        yield Rejected(number, "its thinking runs into its reply. Run promptfoo with showThinking: false.")
    else:
        provider = {"id": provider} if isinstance(provider, str) else provider
        settings = _settings(provider, providers) | (dig(result, "prompt", "config") or {})
        limit = first(settings, "max_tokens", "max_completion_tokens", "max_output_tokens")
        full = limit and dig(response, "tokenUsage", "completion") == limit
        reply = Message("assistant", *parts, ended=response.get("finishReason") or ("length" if full else None))
        prompt = prompt_messages(response.get("prompt") or result["prompt"]["raw"])
        yield entry_for(number, prompt, reply, first(provider, "label", "id"), settings.get("temperature"))
