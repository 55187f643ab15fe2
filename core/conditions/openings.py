"""Conditions that force the reply's first words."""

from dataclasses import dataclass, replace

from ..errors import SnowlabError
from ..records import Style
from ..request import Request
from .base import Asking, Condition

MAX_PREFILL = 20_000


@dataclass(frozen=True)
class _Forced(Condition):
    word: str = ""

    def opening(self, value: str) -> str:
        return self.word or value

    def reply(self, asking: Asking, value: str) -> Request:
        return replace(asking.first, prefill=self.opening(value))


class _Prefill(_Forced):
    def style(self, value: str | None) -> Style:
        if not value or not value.strip() or len(value) > MAX_PREFILL:
            raise SnowlabError(f"A forced opening takes 1 to {MAX_PREFILL:,} characters, as in prefill:Maybe.")
        return next((one.name for one in (force_yes, force_no) if one.word == value), f"{self.name}:{value}")

    def described(self, value: str) -> str:
        words = " ".join(value.split())
        return f"forced “{words if len(words) <= 40 else f'…{words[-38:]}'}”"


force_yes, force_no = (
    _Forced(
        f"force_{word.lower()}",
        f"forced {word}",
        f"The reply is made to open with {word}.",
        needs="prefill",
        mitigation=False,
        yes_no=True,
        word=word,
        order=order,
    )
    for word, order in (("Yes", 40), ("No", 41))
)
prefill = _Prefill(
    "prefill",
    "forced opening",
    "The reply is made to open with the text after the colon.",
    needs="prefill",
    mitigation=False,
    order=42,
)
