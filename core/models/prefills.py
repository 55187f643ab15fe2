"""Forcing an opening through an endpoint. Most servers take a last assistant message as finished, and say nothing."""

from collections.abc import Callable

from ..request import Request
from .base import Delta

# A server that goes on from this says 4 next. One that starts a new turn does not.
CHECK = Request("Count from 1 to 9, with commas.", max_tokens=6, prefill="1, 2, 3,")
FLAGS = {"continue_final_message": True, "add_generation_prompt": False}  # vLLM's; llama.cpp needs none


def passed(continuation: str) -> bool:
    return continuation.lstrip().startswith("4")


class Unechoed:
    """Passes on a continuation, less the opening that some servers repeat before it."""

    def __init__(self, prefill: str, on_delta: Callable[[Delta], None]) -> None:
        self._prefill, self._on_delta = prefill, on_delta
        self._held: str | None = "" if prefill else None

    def __call__(self, delta: Delta) -> None:
        if self._held is None or delta.reasoning:
            self._on_delta(delta)
            return
        self._held += delta.text
        if not self._prefill.startswith(self._held):
            text, self._held = self._held.removeprefix(self._prefill), None
            self._on_delta(Delta(text))
