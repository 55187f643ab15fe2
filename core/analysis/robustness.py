"""Whether a failure comes back when its question is asked again with small changes."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from .estimates import Estimate, rate

Finding = Literal["robust", "fluke", "undecided"]
_LEVEL = 0.05


class Reruns(NamedTuple):
    wrong: int = 0
    right: int = 0
    open: int = 0  # unclear, failed or not yet asked

    @property
    def errors(self) -> Estimate:
        return rate(self.wrong, self.wrong + self.right)

    @property
    def finding(self) -> Finding:
        """Wilson's interval must be clear of one half, however the open reruns would fall."""
        if (rate(self.wrong, sum(self)).low or 0) > 0.5:
            return "robust"
        return "fluke" if (rate(self.right, sum(self)).low or 0) > 0.5 else "undecided"


def pooled(kinds: Iterable[Reruns]) -> Reruns:
    return Reruns(*map(sum, zip(*kinds, strict=True)))


def others(kinds: Mapping[str, Reruns], kind: str) -> Reruns:
    return pooled(reruns for name, reruns in kinds.items() if name != kind)


def mattered(kinds: Mapping[str, Reruns]) -> str | None:
    """The kind whose share of wrong replies differs most surely from that of the others, if any does.

    The test is Fisher's exact one, with Bonferroni's correction. Two kinds make one comparison, and the first is named.
    """
    from scipy.stats import fisher_exact

    compared = list(kinds) if len(kinds) > 2 else list(kinds)[:-1]
    p_values = {kind: fisher_exact([kinds[kind][:2], others(kinds, kind)[:2]]).pvalue for kind in compared}
    clear = [kind for kind in compared if p_values[kind] < _LEVEL / len(compared)]
    return min(clear, key=p_values.__getitem__, default=None)
