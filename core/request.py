"""What is sent to a model."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from .steering import OFF

Feature = Literal["logprobs", "prefill", "beams", "top_k", "top_p", "effort", "system", "thinking_with_system"]


@dataclass(frozen=True)
class Request:
    """One user message, in a context that holds nothing else but `system` and `history`."""

    prompt: str
    temperature: float = 0.0
    max_tokens: int | None = None
    seed: int | None = None
    settled: Callable[[str], bool] | None = None  # true once the text so far is all that is needed
    stop: threading.Event = field(default_factory=threading.Event)
    history: tuple[str, ...] = ()  # earlier turns: the user's, the model's, and so on
    prefill: str = ""  # the reply's opening, which the model must go on from
    top_k: int | None = None
    top_p: float | None = None
    logprobs: bool = False  # wanted, where the model has them
    beams: int | None = None
    effort: str | None = None  # a level of core.steering
    system: str | None = None

    @property
    def thinking(self) -> bool:
        return self.effort not in (None, OFF)

    @property
    def thinking_with_system(self) -> bool:
        return self.thinking and bool(self.system)

    @property
    def needs(self) -> list[Feature]:
        """What a reply would be a sham without."""
        features: tuple[Feature, ...] = (
            "prefill",
            "beams",
            "top_k",
            "top_p",
            "effort",
            "system",
            "thinking_with_system",
        )
        return [feature for feature in features if getattr(self, feature)]

    @property
    def text(self) -> str:
        """All that the model is given to read."""
        return "\n".join([*filter(None, [self.system]), *self.history, self.prompt, self.prefill])

    @property
    def messages(self) -> list[dict[str, str]]:
        turns = [*self.history, self.prompt]
        said = [{"role": "assistant" if i % 2 else "user", "content": turn} for i, turn in enumerate(turns)]
        return [{"role": "system", "content": self.system}, *said] if self.system else said
