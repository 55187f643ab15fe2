"""A fit beside what was observed: along one factor, and along the fitted risk itself."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from statsmodels.stats.proportion import proportion_confint

from .design import is_number
from .estimates import Estimate
from .regression import Fit, Interval

_BINS, _POINTS, _ROWS_AVERAGED = 8, 25, 500


def written(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if 100 <= abs(value) < 1e6 else f"{value:.4g}"


class Bin(NamedTuple):
    at: float | str
    observed: Estimate
    name: str  # its level, or its range
    code: int
    codes: NDArray[np.intp]  # of every row
    labels: "pd.Index[int]"

    @property
    def rows(self) -> "pd.Index[int]":
        return self.labels.take(np.flatnonzero(self.codes == self.code))


def bins(along: pd.Series, outcome: pd.Series, most: int = _BINS) -> list[Bin]:
    """A bin for each value where there are few, and otherwise bins of about equal size."""
    if is_number(along):
        values = along.to_numpy(dtype=float)
        ordered = np.sort(values)
        edges = np.unique(ordered)
        if len(edges) > most:
            edges = np.unique(ordered[(len(values) * np.arange(1, most + 1) - 1) // most])
        codes = np.searchsorted(edges, values)
        sizes = np.bincount(codes)
        places = (np.bincount(codes, values) / sizes).tolist()
        starts = ordered[np.cumsum(sizes) - sizes]
        names = [written(a) if a == b else f"{written(a)} to {written(b)}" for a, b in zip(starts, edges, strict=True)]
    else:
        codes, levels = pd.factorize(along, sort=True)
        sizes, places = np.bincount(codes), list(map(str, levels))
        names = places
    events = np.bincount(codes, outcome.to_numpy(dtype=float)).astype(int)
    lows, highs = proportion_confint(events, sizes, method="wilson")  # at once: each call costs as much as a bin
    counts = zip(events.tolist(), sizes.tolist(), lows.tolist(), highs.tolist(), strict=True)
    shares = [
        Estimate(k / n, min(k / n, max(0, low)), max(k / n, min(1, high)), ((k, n),)) for k, n, low, high in counts
    ]
    return [Bin(places[code], share, names[code], code, codes, along.index) for code, share in enumerate(shares)]


def observed(fit: Fit, factor: str) -> list[Bin]:
    """Fewer bins for fewer rows, so that a point means something."""
    column = fit.design.rows[factor]
    few = is_number(column) and len(column) < 200 and column.nunique() > _BINS
    return bins(column, pd.Series(fit.design.y), 5 if few else _BINS)


def curve(fit: Fit, factor: str) -> list[tuple[float | str, Interval]]:
    """The risk at each value of a factor, averaged over the other factors as they occur."""
    design = fit.design
    column = design.rows[factor]
    terms = {i: term for i, term in enumerate(design.terms, 1) if term.factor == factor}
    if is_number(column):
        values = column.to_numpy(dtype=float)
        spaced = np.geomspace if any(term.log for term in terms.values()) else np.linspace
        grid = pd.Series(spaced(values.min(), values.max(), _POINTS))
    else:
        grid = pd.Series(sorted(column.unique()))
    rows = design.x
    if len(rows) > _ROWS_AVERAGED:
        rows = rows[np.random.default_rng(0).choice(len(rows), _ROWS_AVERAGED, replace=False)]
    stack = np.repeat(rows[None], len(grid), axis=0)
    for i, term in terms.items():
        stack[:, :, i] = term.encode(grid)[:, None]
    return list(zip(grid.tolist(), fit.risks(stack), strict=True))


def calibration(fit: Fit) -> list[Bin]:
    index = fit.design.rows.index
    return bins(pd.Series(fit.fitted, index), pd.Series(fit.design.y, index))


def unknowns(table: pd.DataFrame, outcome: str, factor: str) -> list[Bin]:
    """The share of unknown outcomes along a factor. A reader that fails on the hard questions would fake an effect."""
    placed = table[table[factor].notna()]
    return bins(placed[factor], placed[outcome].isna(), 4) if placed[outcome].hasnans else []
