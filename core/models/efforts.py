"""A reasoning effort at an endpoint: what is sent for it, and the signs that it was not honoured."""

import re
from collections.abc import Mapping

from ..steering import OFF
from .base import ModelError
from .chunks import Received
from .failures import Refusal
from .presets import Endpoint

_SPOKEN_OF = re.compile(r"reasoning|thinking|effort", re.I)
_MAY_SKIP_THINKING = ("minimal", "low")


class Effort:
    """One level, on one model."""

    def __init__(self, endpoint: Endpoint, level: str) -> None:
        self._endpoint, self._level = endpoint, level
        self._heeded = endpoint.vets_effort

    @property
    def sent(self) -> Mapping[str, object]:
        levels = self._endpoint.quirks.efforts
        if self._level not in levels:
            words = f"{self._endpoint.label} has no effort {self._level!r}. Choose from {', '.join(levels)}."
            raise ModelError("unable", words)
        return levels[self._level]

    def is_refused_by(self, refusal: Refusal, named: str | None) -> bool:
        """`named` is the parameter that the refusal points at, if any."""
        return named in self.sent if named else bool(_SPOKEN_OF.search(refusal.said))

    def refusal(self, refusal: Refusal) -> ModelError:
        return ModelError("unable", f"This model does not take the effort {self._level!r}. {refusal}")

    def check(self, received: Received) -> None:
        """A model that has thought once at this level is free not to on another question."""
        if self._level == OFF:
            if received.surely_thought:
                raise self._ignored("the model reasoned all the same")
            return
        skipped = received.reasoning_tokens == 0 and self._level in _MAY_SKIP_THINKING
        self._heeded |= received.thought
        if not (self._heeded or skipped):
            raise self._ignored("the reply shows no reasoning and counts none")

    def _ignored(self, how: str) -> ModelError:
        words = f"{self._endpoint.label} took the effort {self._level!r}, but {how}, so the reply is not kept."
        return ModelError("unable", f"{words} Leave out the effort, or choose another model.")
