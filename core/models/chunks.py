"""Reads a chat completion off the wire, streamed or whole."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import httpx2

from ..records import Finish, Token, valid_text
from ..request import Request
from . import failures
from .base import Delta, ModelError
from .presets import Endpoint

_MOST_CHARACTERS = 2_000_000  # a server that never stops must not fill the memory
_LONGEST_TOKEN = 8  # characters, on average: a reply that is longer than this allows has passed its token limit
_FINISHES: dict[str, Finish] = {
    **dict.fromkeys(("stop", "eos", "eos_token", "end_turn", "stop_sequence", "complete", "completed"), "stop"),
    **dict.fromkeys(("length", "max_tokens", "max_output_tokens", "max_completion_tokens", "token_limit"), "length"),
    **dict.fromkeys(("model_length", "model_context_window_exceeded", "context_length_exceeded"), "length"),
    "refusal": "refusal",
}
_FILTERS = ("content_filter", "safety", "recitation", "prohibited_content", "blocklist", "sensitive", "guardrail")
_REASONING = ("reasoning", "reasoning_content", "reasoning_text", "thinking", "reasoning_details")
_THINKING_TAG = re.compile(r"[<\[◁][^\s<\[]{0,16}(?:think|thought|reason|channel)|\A\W*Thinking\b", re.I)
_INLINE_THOUGHT = re.compile(r"\s*<think(?:ing)?>\s*[^\s<]")
_FAULTS = ("error", "abort", "insufficient_system_resource")


@dataclass
class Received:
    text: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    finish: Finish | None = None
    finish_reason: str = ""
    usage: dict[str, Any] = field(default_factory=dict)
    size: int = 0
    scored: list[Token] = field(default_factory=list)

    def joined(self, *, reasoning: bool = False) -> str:
        return valid_text("".join(self.reasoning if reasoning else self.text))

    def tokens(self, name: str) -> int | None:
        count = self.usage.get(name)
        return count if isinstance(count, int) else None

    @property
    def reasoning_tokens(self) -> int | None:
        """The server's own count. Gemini gives none, but adds them to its total."""
        details = self.usage.get("completion_tokens_details")
        count = details.get("reasoning_tokens") if isinstance(details, dict) else self.usage.get("reasoning_tokens")
        if isinstance(count, int):
            return count if 0 <= count < 2**31 else None
        total, read, written = map(self.tokens, ("total_tokens", "prompt_tokens", "completion_tokens"))
        rest = total - read - written if total and read and written is not None else 0
        return rest if 0 < rest < 2**31 else None

    @property
    def surely_thought(self) -> bool:
        return bool(
            self.joined(reasoning=True).strip() or self.reasoning_tokens or _INLINE_THOUGHT.match(self.joined())
        )

    @property
    def thought(self) -> bool:
        """Whether the model reasoned: apart, between tags, or out of sight."""
        text = self.joined()
        unseen = (self.tokens("completion_tokens") or 0) > len(text) + 64 or (self.finish == "length" and not text)
        return bool(self.reasoning or self.reasoning_tokens or unseen or _THINKING_TAG.search(text))


def _payloads(response: httpx2.Response) -> Iterator[bytes]:
    if "json" in response.headers.get("content-type", ""):  # it would not stream
        yield response.read()
        return
    # Split as bytes: `iter_lines` also breaks at characters such as U+2028, which JSON may hold raw.
    # The body is read to its end, past [DONE], which keeps the connection for the next call.
    rest = b""
    for block in response.iter_bytes():
        *lines, rest = (rest + block).split(b"\n")
        yield from (line[5:] for line in lines if line.startswith(b"data:"))
    if rest.startswith(b"data:"):
        yield rest[5:]


def _scored(logprobs: Any) -> Iterator[Token]:
    """Some servers take the setting and send null."""
    for entry in (logprobs.get("content") if isinstance(logprobs, dict) else None) or ():
        top = [(valid_text(other["token"]), other["logprob"]) for other in entry.get("top_logprobs") or ()]
        listed = sorted(
            ((text, round(logprob, 3)) for text, logprob in top if logprob is not None), key=lambda t: -t[1]
        )
        yield Token(text=valid_text(entry["token"]), logprob=entry["logprob"], top=tuple(listed))


def _deltas(content: Any, *, reasoning: bool = False) -> Iterator[Delta]:
    """Content is text, or a list of parts of which some are reasoning."""
    if isinstance(content, str):
        yield Delta(content, reasoning)
    elif isinstance(content, dict):
        apart = reasoning or any(word in str(content.get("type")) for word in ("think", "reason", "thought"))
        inner = next(filter(None, map(content.get, ("text", "thinking", "reasoning", "summary", "refusal"))), None)
        yield from _deltas(inner, reasoning=apart or content.get("thought") is True)
    else:
        for part in content or ():
            yield from _deltas(part, reasoning=reasoning)


def _end(endpoint: Endpoint, choice: dict[str, Any], received: Received) -> None:
    """A router gives the provider's own reason beside its own. Nothing later turns a bad ending into a good one."""
    reason, native = (str(choice.get(name) or "") for name in ("finish_reason", "native_finish_reason"))
    if reason and _FINISHES.get(native.lower(), "stop") != "stop":
        reason = native
    if reason.lower().startswith(_FILTERS):
        raise ModelError("refused", f"{endpoint.label}'s content filter held the reply back.")
    if reason.lower() in _FAULTS:
        raise failures.broken(endpoint, f"the server gave up ({reason})")
    if reason and received.finish in (None, "stop"):
        received.finish = _FINISHES.get(reason.lower(), "unknown")
        received.finish_reason = "" if reason == received.finish != "unknown" else valid_text(reason[:80])


def _take(endpoint: Endpoint, chunk: Any, received: Received) -> Iterator[Delta]:
    if isinstance(chunk, list) or chunk.get("error") or chunk.get("object") == "error":
        raise failures.refusal(endpoint, None, chunk)
    received.usage.update(chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage") or {})
    for choice in (chunk.get("choices") or [])[:1]:  # Azure's first chunk has none, nor has the usage chunk
        if choice.get("error"):
            raise failures.refusal(endpoint, None, choice)
        delta = choice.get("delta") or choice.get("message") or {}
        thought = next(filter(None, map(delta.get, _REASONING)), None)
        deltas = [*_deltas(thought, reasoning=True), *_deltas(delta.get("content") or delta.get("refusal"))]
        for part in deltas:
            if part.text:
                (received.reasoning if part.reasoning else received.text).append(part.text)
                yield Delta(valid_text(part.text), part.reasoning)
        if not any(part.reasoning for part in deltas):
            received.scored.extend(_scored(choice.get("logprobs")))
        if delta.get("refusal"):
            received.finish = "refusal"
        _end(endpoint, choice, received)


def receive(
    endpoint: Endpoint,
    response: httpx2.Response,
    on_delta: Callable[[Delta], None],
    request: Request,
    limit: int | None,
) -> Received:
    """`limit` is the token limit that was sent. If the request set one, we hang up on a server that ignores it."""
    kind = response.headers.get("content-type", "")
    if "html" in kind:
        raise failures.not_an_api(endpoint)
    received, done = Received(), "json" in kind
    most = len(request.prefill) + _LONGEST_TOKEN * (request.max_tokens + 16) if request.max_tokens else None
    try:
        for payload in _payloads(response):
            if payload.strip() in (b"", b"[DONE]"):
                done |= bool(payload.strip())
                continue
            for part in _take(endpoint, json.loads(payload), received):
                received.size += len(part.text)
                on_delta(part)
            if received.size > _MOST_CHARACTERS:
                raise ModelError("refused", f"{endpoint.label} sent a reply without end. Set a token limit.")
            if most and not received.finish and received.size > most:
                received.finish = "length"
                break
    except (ValueError, AttributeError, TypeError, KeyError):
        raise failures.broken(endpoint, "part of it was malformed") from None
    except httpx2.HTTPError:
        if received.finish is None and not done:
            raise failures.broken(endpoint, "the connection dropped or went silent") from None
    spent = received.tokens("completion_tokens")
    if received.finish is None:
        if not done or spent is None:
            raise failures.broken(endpoint, "it ended before the model had finished")
        received.finish = "length" if limit and spent >= limit else "unreported"
    elif received.finish == "stop" and limit and spent == limit:  # some servers call every ending a stop
        received.finish, received.finish_reason = "length", "stop"
    return received
