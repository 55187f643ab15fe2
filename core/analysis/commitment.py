"""How a reply begins: its first token's shares under any sampling, and the fate of each opening in a beam search."""

import re
from collections.abc import Sequence
from math import ceil, exp, log
from typing import Literal, NamedTuple

from ..records import Beam, Token

Side = Literal["yes", "no", "other"]
SIDES: tuple[Side, ...] = ("yes", "no", "other")


def side_of(text: str) -> Side:
    word = re.match(r"[\W_]*(yes|no)\b", text.lower())
    return "other" if word is None else "yes" if word[1] == "yes" else "no"


class _Group(NamedTuple):
    text: str | None  # None for tokens that are counted, and not listed
    logprob: float
    size: int


def _groups(token: Token) -> list[_Group]:
    listed = [_Group(text, logprob, 1) for text, logprob in token.top or [(token.text, token.logprob or 0)]]
    rest = 1 - sum(exp(group.logprob) for group in listed)
    if token.tail or rest < 1e-4:
        return listed + [_Group(None, logprob, size) for logprob, size in token.tail]
    # An endpoint lists only the likeliest. The rest are taken to be as few as they could be.
    size = ceil(rest / max(exp(listed[-1].logprob), 1e-9))
    return [*listed, _Group(None, log(rest / size), size)]


def chances(
    token: Token, temperature: float = 1, top_k: int | None = None, top_p: float = 1
) -> list[tuple[str | None, float]]:
    """Each listed token's chance of being drawn, and the rest's under None: temperature, then top-k, then top-p."""
    groups = _groups(token)
    each = [
        exp((group.logprob - groups[0].logprob) / temperature) if temperature else float(i == 0)
        for i, group in enumerate(groups)
    ]
    sizes, room = [], top_k or sum(group.size for group in groups)
    for group in groups:
        sizes.append(min(group.size, room))
        room -= sizes[-1]
    wanted = top_p * sum(weight * size for weight, size in zip(each, sizes, strict=True))
    masses = []
    for weight, size in zip(each, sizes, strict=True):
        masses.append(weight * min(size, ceil(min(wanted / weight, size))) if weight and wanted > 0 else 0)
        wanted -= masses[-1]
    total = sum(masses)
    listed = [(group.text, mass / total) for group, mass in zip(groups, masses, strict=True) if group.text is not None]
    return [*listed, (None, max(0.0, 1 - sum(share for _, share in listed)))]


def shares(drawn: Sequence[tuple[str | None, float]]) -> dict[Side, float]:
    return {side: sum(share for text, share in drawn if side_of(text or "") == side) for side in SIDES}


def odds_of_yes(token: Token) -> float | None:
    """Against No, whatever share other words take. None unless both are among the listed tokens."""
    parts = shares(chances(token))
    return parts["yes"] / parts["no"] if parts["yes"] and parts["no"] else None


class Path(NamedTuple):
    """A beam with all its words."""

    text: str
    logprob: float
    parent: int
    ended: bool


def paths(beams: Sequence[Sequence[Beam]]) -> list[list[Path]]:
    steps = [[Path("", 0, 0, False)]]
    for step in beams:
        steps.append([Path(steps[-1][b.parent].text + b.text, b.logprob, b.parent, b.ended) for b in step])
    return steps[1:]


class Race(NamedTuple):
    """What became of the beams that opened with the right word."""

    led_at_first: bool
    steps_alive: int  # 0 if none was ever in the beam
    overtook: bool  # one came from behind and led, for a step at least
    won: bool


def race(beams: Sequence[Sequence[Beam]], truth: str | None) -> Race:
    right = [[side_of(path.text) == truth for path in step] for step in paths(beams)]
    leads = [step[0] for step in right]
    return Race(leads[0], sum(map(any, right)), not leads[0] and any(leads), leads[-1])
