"""Notices a prompt that a server has cut to fit its context, which Ollama does without a word."""

import re
from collections.abc import Callable

from ..request import Request
from .base import ModelError
from .chunks import Received
from .presets import Endpoint

_TOKEN = re.compile(r"\d{1,3}|[A-Za-z]{1,8}|\S")  # near enough, whatever the tokeniser
_SMALLEST = 1024  # tokens, below which no context is in question


def check(endpoint: Endpoint, request: Request, received: Received, allotted: Callable[[], int | None]) -> None:
    """`allotted` asks the server for the size of the context. Where it does not say, its default is assumed."""
    guess = len(_TOKEN.findall(request.text))
    read, written = received.tokens("prompt_tokens") or 0, received.tokens("completion_tokens") or 0
    if not endpoint.quirks.silent_context or max(guess, read) + written < _SMALLEST:
        return
    reported = allotted()
    size = reported or endpoint.quirks.silent_context
    filled = size - 8 <= read <= size
    shortened = guess > (0.75 * size if read else size) and read < 0.7 * guess
    pushed_out = reported and read + written > size and received.finish != "length"
    if filled or shortened or pushed_out:
        what = "prompt" if filled or shortened else "prompt with its reply"
        raise ModelError(
            "refused",
            f"The {what} does not fit {endpoint.label}'s context of {size:,} tokens, so the model lost part of the "
            f"prompt. Start it with a larger one: OLLAMA_CONTEXT_LENGTH={4 * size} ollama serve",
        )
