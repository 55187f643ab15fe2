"""Conditions that change how the reply's tokens are chosen."""

from collections import Counter
from dataclasses import replace

from ..records import Exchange, Style
from ..request import Request
from .base import Asking, Condition, Parameter


class _Temperature(Condition):
    def decoding(self, style: Style, temperature: float) -> tuple[Style, float]:
        """A temperature alone is the direct prompt, as in Zhang et al.'s table 10."""
        return "direct", float(style.partition(":")[2])


class _TopK(Condition):
    def reply(self, asking: Asking, value: str) -> Request:
        return replace(asking.first, top_k=int(value))


class _TopP(Condition):
    def reply(self, asking: Asking, value: str) -> Request:
        return replace(asking.first, top_p=float(value))


class _BeamSearch(Condition):
    def reply(self, asking: Asking, value: str) -> Request:
        return replace(asking.first, beams=int(value))

    def decoding(self, style: Style, temperature: float) -> tuple[Style, float]:
        return style, 0


class _Vote(Condition):
    def reply(self, asking: Asking, value: str) -> Exchange:
        """The first sample that gives the commonest answer. A tie goes to the answer that came first."""
        seed = asking.first.seed or 0
        samples = asking.call([replace(asking.first, seed=seed + i) for i in range(int(value))])
        answers = [asking.answer_of(sample) for sample in samples]
        votes = Counter(filter(None, answers))
        return samples[answers.index(votes.most_common(1)[0][0]) if votes else 0]

    def calls(self, value: str) -> int:
        return int(value)


temperature = _Temperature(
    "temperature",
    "temperature {}",
    "Samples each token.",
    parameter=Parameter("Temperature", 0.9, 0.01, 2, whole=False),
    order=10,
)
top_k = _TopK(
    "top_k",
    "top-k {}",
    "Samples among the k likeliest tokens.",
    needs="top_k",
    parameter=Parameter("k", 5, 1, 1000),
    temperature=1.0,
    order=11,
)
top_p = _TopP(
    "top_p",
    "top-p {}",
    "Samples among the likeliest tokens that add up to p.",
    needs="top_p",
    parameter=Parameter("p", 0.9, 0.01, 1, whole=False),
    temperature=1.0,
    order=12,
)
beam = _BeamSearch(
    "beam",
    "beam search, width {}",
    "Keeps several replies going, and returns the likeliest.",
    needs="beams",
    parameter=Parameter("Width", 4, 1, 8),
    order=13,
)
vote = _Vote(
    "vote",
    "vote of {}",
    "Samples several replies, and takes the commonest answer.",
    parameter=Parameter("Samples", 5, 1, 25),
    temperature=0.7,
    order=14,
)
