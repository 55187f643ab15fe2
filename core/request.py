"""What is sent to a model."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

Feature = Literal["logprobs", "prefill", "beams", "top_k", "top_p"]


@dataclass(frozen=True)
class Request:
    """One user message, in a context that holds nothing else but `history`."""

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

    @property
    def needs(self) -> list[Feature]:
        """What a reply would be a sham without."""
        features: tuple[Feature, ...] = ("prefill", "beams", "top_k", "top_p")
        return [feature for feature in features if getattr(self, feature)]

    @property
    def text(self) -> str:
        """All that the model is given to read."""
        return "\n".join([*self.history, self.prompt, self.prefill])

    @property
    def messages(self) -> list[dict[str, str]]:
        turns = [*self.history, self.prompt]
        return [{"role": "assistant" if i % 2 else "user", "content": turn} for i, turn in enumerate(turns)]
