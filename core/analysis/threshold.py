"""Where a model breaks: the first level of difficulty at which it gets at least half of the answers wrong.

The only assumption is that the error rate crosses one half once. Below the threshold each level's rate is uniform under
one half, and from it on uniform over one half, so the posterior of the threshold is exact and needs no curve.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, betaln, softmax

Finding = Literal["breaks", "never", "easiest", "undecided"]
Column = NDArray[np.float64]  # a number for each level
_AT_AN_END = 0.2  # the prior that it is broken at the easiest level, and again that it never breaks
_CURIOSITY = 0.02  # sends some questions to settled levels, the nearest most, so that a curve can be drawn


class Tally(NamedTuple):
    """Of one level."""

    wrong: int
    right: int
    asked: int  # with the unclear, and with repeats of a question
    unclear: int = 0


@dataclass(frozen=True)
class Threshold:
    """Places among the levels: the posterior's median and 95% interval. One past the hardest level means never."""

    place: int
    low: int
    high: int
    levels: int

    @property
    def finding(self) -> Finding:
        if self.high == 0:
            return "easiest"
        if self.low == self.levels:
            return "never"
        return "breaks" if self.low > 0 and self.high < self.levels else "undecided"


def _broken(wrong: Column, right: Column, guessable: bool) -> Column:
    """For each level, the probability that the threshold is at it or below it."""
    under, over = 2 * betainc(wrong + 1, right + 1, 0.5), 2 * betainc(right + 1, wrong + 1, 0.5)
    if guessable:  # a broken model is as likely to guess, and be wrong exactly half of the time, as to do worse
        over = (over + np.exp((wrong + right) * np.log(0.5) - betaln(wrong + 1, right + 1))) / 2
    holds = np.log(np.maximum(under, 1e-300)) - np.log(np.maximum(over, 1e-300))
    inner = 1 / np.arange(2, len(wrong) + 1)  # the step from 2 to 4 is as likely to break it as that from 10 to 20
    prior = np.array([_AT_AN_END, *(1 - 2 * _AT_AN_END) * inner / inner.sum(), _AT_AN_END])
    return np.cumsum(softmax(np.log(prior) + np.cumsum([0, *holds])), dtype=np.float64)[:-1]


def threshold(tallies: Sequence[Tally], *, guessable: bool) -> Threshold:
    """`guessable` says that the questions are two-way."""
    wrong, right, _, _ = np.array(tallies, dtype=np.float64).T
    place, low, high = map(int, np.searchsorted(_broken(wrong, right, guessable), (0.5, 0.025, 0.975)))
    if right[-1] <= wrong[-1]:  # "never" must rest on the hardest level itself, however little the prior gives to it
        low = min(low, len(tallies) - 1)
    return Threshold(place, low, high, len(tallies))


def most_telling(tallies: Sequence[Tally], *, guessable: bool) -> int:
    """The place of the level to ask next: it is in doubt, has been asked little, and gets clear answers.

    Replies that are cut off or refused grow with difficulty, so they send the search down, as wrong ones do.
    """
    wrong, right, asked, unclear = np.array(tallies, dtype=np.float64).T
    broken = _broken(wrong + unclear, right, guessable)
    distance = np.abs(np.arange(len(tallies)) + 0.5 - np.searchsorted(broken, 0.5))
    worth = (broken * (1 - broken) + _CURIOSITY / (1 + distance)) / (asked + 2) * (wrong + right + 1) / (asked + 1)
    return int(np.argmax(worth.round(12)))  # a tie goes to the easier level on every machine
