"""How well two judges agree. Cohen's kappa is withheld wherever its value would say nothing about them."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from .estimates import Estimate, rate

FEWEST = 10  # replies that both have judged
Verdicts = Mapping[str, bool | None]  # whether each reply is clean, by its id; None where the judge cannot tell


class Agreement(NamedTuple):
    both_clean: int
    only_first_clean: int
    only_second_clean: int
    both_faulty: int
    unsure: int  # both labelled it, and at least one cannot tell: left out of all else
    kappa: float | None = None
    interval: tuple[float, float] | None = None  # 95%, by the large-sample variance
    withheld: str | None = None  # why there is no kappa

    @property
    def n(self) -> int:
        return self.agreed + self.only_first_clean + self.only_second_clean

    @property
    def agreed(self) -> int:
        return self.both_clean + self.both_faulty

    @property
    def share(self) -> Estimate | None:
        return rate(self.agreed, self.n) if self.n else None


def agreement(first: Verdicts, second: Verdicts) -> Agreement:
    pairs = Counter((first[key], second[key]) for key in first.keys() & second.keys())
    table = [[pairs[a, b] for b in (True, False)] for a in (True, False)]
    unsure = sum(count for pair, count in pairs.items() if None in pair)
    counted = Agreement(table[0][0], table[0][1], table[1][0], table[1][1], unsure)
    if counted.n < FEWEST:
        return counted._replace(withheld=f"Kappa needs {FEWEST} replies that both have judged.")
    if 0 in (*map(sum, table), *map(sum, zip(*table, strict=True))):
        return counted._replace(withheld="No kappa: a judge gave every one of these replies the same label.")
    import numpy as np
    from statsmodels.stats.inter_rater import cohens_kappa

    with np.errstate(all="ignore"):
        found = cohens_kappa(np.array(table))
    # With no disagreement, or nothing else, the variance is zero and the interval would claim certainty.
    bounded = 0 < counted.agreed < counted.n
    interval = (max(-1.0, float(found.kappa_low)), min(1.0, float(found.kappa_upp))) if bounded else None
    return counted._replace(kappa=float(found.kappa), interval=interval)
