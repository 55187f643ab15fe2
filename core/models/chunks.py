"""Reads a chat completion off the wire, streamed or whole."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import httpx2

from ..records import Finish, Token, valid_text
from . import failures
from .base import ModelError, Piece
from .presets import Endpoint

_MOST_CHARACTERS = 2_000_000  # a server that never stops must not fill the memory


@dataclass
class Received:
    text: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    finish: Finish | None = None
    usage: dict[str, Any] = field(default_factory=dict)
    size: int = 0
    scored: list[Token] = field(default_factory=list)

    def joined(self, *, reasoning: bool = False) -> str:
        return valid_text("".join(self.reasoning if reasoning else self.text))

    def tokens(self, name: str) -> int | None:
        count = self.usage.get(name)
        return count if isinstance(count, int) else None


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


def _take(endpoint: Endpoint, chunk: dict[str, Any], received: Received) -> Iterator[Piece]:
    if chunk.get("error"):
        raise failures.refusal(endpoint, None, chunk)
    received.usage.update(chunk.get("usage") or {})
    for choice in (chunk.get("choices") or [])[:1]:  # Azure's first chunk has none, nor has the usage chunk
        if choice.get("error"):
            raise failures.refusal(endpoint, None, choice)
        delta = choice.get("delta") or choice.get("message") or {}
        if isinstance(thought := delta.get("reasoning") or delta.get("reasoning_content"), str):
            received.reasoning.append(thought)
            yield Piece(valid_text(thought), reasoning=True)
        content = delta.get("content") or delta.get("refusal") or ""
        if text := content if isinstance(content, str) else "".join(part.get("text", "") for part in content):
            received.text.append(text)
            yield Piece(valid_text(text))
        if not thought:
            received.scored.extend(_scored(choice.get("logprobs")))
        match choice.get("finish_reason"):
            case None | "":
                pass
            case "content_filter":
                raise ModelError("refused", f"{endpoint.label}'s content filter held the reply back.")
            case "error" | "abort":
                raise failures.broken(endpoint, "the server gave up")
            case reason:
                received.finish = "length" if reason in ("length", "max_tokens") else "stop"


def receive(endpoint: Endpoint, response: httpx2.Response, on_piece: Callable[[Piece], None]) -> Received:
    if "html" in response.headers.get("content-type", ""):
        raise failures.not_an_api(endpoint)
    received = Received()
    try:
        for payload in _payloads(response):
            if payload.strip() in (b"", b"[DONE]"):
                continue
            for piece in _take(endpoint, json.loads(payload), received):
                received.size += len(piece.text)
                on_piece(piece)
            if received.size > _MOST_CHARACTERS:
                raise ModelError("refused", f"{endpoint.label} sent a reply without end. Set a token limit.")
    except (ValueError, AttributeError, TypeError, KeyError):
        raise failures.broken(endpoint, "part of it was malformed") from None
    except httpx2.HTTPError:
        if received.finish is None:
            raise failures.broken(endpoint, "the connection dropped or went silent") from None
    if received.finish is None:
        raise failures.broken(endpoint, "it ended before the model had finished")
    return received
