"""From logits to tokens: sampling, a step of beam search, and guesses at what comes next."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .weights import Floats

_GUESSED = 3  # four tokens cost about as much as one, since a lone row waits on memory
_TAIL_STEP = 0.25


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    logprobs: Floats = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return logprobs


def likeliest(scores: Floats, count: int) -> NDArray[np.intp]:
    """Best first. Of equals, the lower token comes first, as with argmax."""
    count = min(count, len(scores))
    best = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return best[np.argsort(-scores[best], kind="stable")][:count]


def sample(
    logits: Floats, temperature: float, top_k: int | None, top_p: float | None, random: np.random.Generator
) -> int:
    """Temperature first, then top-k, then top-p, as transformers has it."""
    if not temperature:
        return int(logits.argmax())
    scores = logits / temperature
    kept = likeliest(scores, top_k or len(scores)) if top_k or top_p else np.arange(len(scores))
    if top_p:
        kept = kept[: np.searchsorted(np.cumsum(np.exp(log_softmax(scores[kept]))), top_p) + 1]
    return int(kept[(scores[kept] + random.gumbel(size=len(kept))).argmax()])  # Gumbel-max samples the softmax


def tail(logprobs: Floats, listed: NDArray[np.intp]) -> tuple[tuple[float, int], ...]:
    """The tokens that are not listed, as a histogram: enough to work out their share at any temperature."""
    steps, counts = np.unique(np.rint(np.delete(logprobs, listed) / _TAIL_STEP), return_counts=True)
    return tuple((float(step) * _TAIL_STEP, int(count)) for step, count in zip(steps, counts, strict=True))[::-1]


class Candidate(NamedTuple):
    tokens: tuple[int, ...] = ()
    logprob: float = 0.0
    ended: bool = False
    parent: int = 0  # its place in the beam before


def extend(beam: Sequence[Candidate], logprobs: Floats, width: int, ends: Collection[int | None]) -> list[Candidate]:
    """The next beam, best first. `logprobs` has a row for each open candidate; an ended one competes as it is.

    Scores are plain sums, so the search is for the likeliest reply, and is over once an ended candidate leads.
    """
    rows, pool = iter(logprobs), []
    for place, held in enumerate(beam):
        if held.ended:
            pool.append(held._replace(parent=place))
            continue
        row = next(rows)
        for token in likeliest(row, width).tolist():
            tokens = held.tokens if token in ends else (*held.tokens, token)
            pool.append(Candidate(tokens, held.logprob + float(row[token]), token in ends, place))
    return sorted(pool, key=lambda candidate: -candidate.logprob)[:width]


def guess(tokens: list[int]) -> list[int]:
    """What followed the last tokens when they stood earlier (prompt lookup). A wrong guess changes no reply."""
    places = [i + 1 for i, token in enumerate(tokens[:-1]) if token == tokens[-1]]
    for reach in 4, 3, 2, 1:
        if found := [end for end in places if tokens[max(0, end - reach) : end] == tokens[-reach:]]:
            return tokens[found[-1] : found[-1] + _GUESSED]
    return []
