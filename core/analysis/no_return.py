"""Where along a reply its failure was decided, from how the continuations of each cut ended."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from .estimates import difference, rate

# "start": lost at the first cut. "at": lost in one step. "by": lost from there on, by no step that stands out.
Finding = Literal["start", "at", "by", "undecided"]


class Endings(NamedTuple):
    wrong: int
    right: int
    ungraded: int

    @property
    def lost(self) -> bool:
        """Whether most continuations surely end wrong, even if all those without a grade are right."""
        return (rate(self.wrong, sum(self)).low or 0) > 0.5


def decided(cuts: Sequence[Endings]) -> tuple[Finding, int | None]:
    """The point of no return is the first cut from which every cut is lost."""
    place = max((i + 1 for i, cut in enumerate(cuts) if not cut.lost), default=0)
    if place == len(cuts):
        return "undecided", None
    if place == 0:
        return "start", 0
    here, before = cuts[place], cuts[place - 1]
    rise = difference((here.wrong, sum(here)), (before.wrong + before.ungraded, sum(before)))
    return "at" if (rise.low or 0) > 0 else "by", place
