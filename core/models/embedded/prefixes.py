"""Attention caches of recent prompts. Only an identical run of tokens is reused, so a context stays fresh."""

from .weights import Floats

_BYTES_A_ROW = 64_000_000
_WORTH_KEEPING = 16  # a prompt that adds fewer tokens to a held one is not held too


def shared_length(first: list[int], second: list[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((i for i, (a, b) in pairs if a != b), min(len(first), len(second)))


class Prefixes:
    def __init__(self, opening: tuple[list[int], Floats] | None = None) -> None:
        # Least recently used first. All that comes later is built on the opening, and so keeps it.
        self._held: list[tuple[list[int], Floats]] = [opening] if opening else []
        self.rows = 8  # of the batch: a larger one has more prompts in play

    def longest(self, tokens: list[int]) -> Floats | None:
        """The cache of as many opening tokens as are held, short of the last: its logits are needed."""
        lengths = ((shared_length(held, tokens[:-1]), i) for i, (held, _) in enumerate(self._held))
        length, index = max(lengths, default=(0, 0))
        if not length:
            return None
        self._held.append(self._held.pop(index))
        return self._held[-1][1][:, :, :length]

    def offer(self, tokens: list[int], state: Floats) -> None:
        known = max((shared_length(held, tokens) for held, _ in self._held), default=0)
        if known and len(tokens) - known < _WORTH_KEEPING:
            return
        self._held = [(held, cache) for held, cache in self._held if held != tokens[: len(held)]]
        self._held.append((tokens, state.copy()))
        while len(self._held) > 1 and sum(state.nbytes for _, state in self._held) > self.rows * _BYTES_A_ROW:
            self._held.pop(0)
