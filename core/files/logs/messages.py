"""Chat messages and API replies, in the shapes that OpenAI, Anthropic, Google and ShareGPT give them."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from ..entries import dig, first

_ROLES = {
    **dict.fromkeys(("user", "human", "prompter"), "user"),
    **dict.fromkeys(("assistant", "gpt", "chatgpt", "ai", "model", "bot", "bing", "bard"), "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
}
ENDINGS = ("finish", "finish_reason", "finishReason", "finishreason", "done_reason", "stop_reason")


class Message(NamedTuple):
    role: str  # user, assistant, system or tool
    text: str
    reasoning: str = ""
    model: str | None = None
    ended: str | None = None
    given: bool = False  # it stands in the model's name, but was part of the prompt
    id: str | None = None


def _parts(content: Any) -> list[dict[str, Any]]:
    parts = content if isinstance(content, list) else [] if content is None else [content]
    return [part if isinstance(part, dict) else {"text": str(part)} for part in parts]


def text_of(content: Any, between: str = "") -> str:
    shown = (p for p in _parts(content) if p.get("type", "text") in ("text", "input_text", "output_text", "refusal"))
    return between.join(first(part, "text", "refusal") or "" for part in shown if not part.get("thought"))


def _thought(part: dict[str, Any]) -> str:
    """Redacted reasoning is a cipher, of which only the summary can be read."""
    if part.get("thought"):
        return str(part.get("text") or "")
    if part.get("type") not in ("reasoning", "thinking"):
        return ""
    said = None if part.get("redacted") else first(part, "reasoning", "thinking", "text", "content")
    return "\n\n".join(piece.get("text") or "" for piece in _parts(said or part.get("summary")))


def reasoning_of(content: Any) -> str:
    return "\n\n".join(filter(None, map(_thought, _parts(content))))


def is_message(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and isinstance(first(value, "role", "from", "sender"), str)
        and not value.keys().isdisjoint(("content", "value", "text", "parts"))
    )


def are_messages(value: Any) -> bool:
    return isinstance(value, list) and any(map(is_message, value))


def message(written: dict[str, Any]) -> Message:
    content = first(written, "content", "value", "parts") or first(written, "text", "refusal")
    role = _ROLES.get(str(first(written, "role", "from", "sender")).lower(), "tool")
    kinds = {part.get("type") for part in _parts(content)}
    apart = first(written, "reasoning_content", "reasoning", "thinking")
    return Message(
        "tool" if kinds == {"tool_result"} else role,
        text_of(content, "\n\n" if role != "assistant" or "tool_use" in kinds else ""),
        apart if isinstance(apart, str) else reasoning_of(content),
        written.get("model"),
        "refusal" if written.get("refusal") or "refusal" in kinds else first(written, *ENDINGS),
        written.get("weight") == 0,
    )


def prompt_messages(prompt: Any) -> list[Message]:
    """A prompt is text, or messages, or messages written out as JSON."""
    if isinstance(prompt, str) and prompt.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            prompt = parsed if are_messages(parsed := json.loads(prompt)) else prompt
    return [message(one) for one in prompt] if are_messages(prompt) else [Message("user", text_of(prompt))]


def replies_in(body: dict[str, Any]) -> list[Message]:
    """A reply for each choice of an API's response."""
    if choices := body.get("choices") or body.get("candidates"):
        found = [(message(first(one, "message", "content") or one), first(one, *ENDINGS)) for one in choices]
    elif isinstance(items := body.get("output"), list):  # OpenAI's Responses
        said = [message(item) for item in items if is_message(item)]
        reply = Message("assistant", "\n\n".join(one.text for one in said), reasoning_of(items))
        ended = dig(body, "incomplete_details", "reason") or (said and said[-1].ended) or body.get("status")
        found = [(reply, ended)]
    else:
        bodies: tuple[Any, ...] = body, body.get("message")
        found = [(message(one), first(body, *ENDINGS)) for one in bodies if is_message(one)]
    return [
        reply._replace(role="assistant", model=body.get("model"), ended=reply.ended or ended) for reply, ended in found
    ]
