"""A fit beside what was observed: along one factor, and along the fitted risk itself."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from .design import is_number
from .estimates import Estimate, rate
from .regression import Fit, Interval

_BINS, _POINTS, _ROWS_AVERAGED = 8, 25, 500


class Bin(NamedTuple):
    at: float | str
    observed: Estimate
    rows: "pd.Index[int]"


def bins(along: pd.Series, outcome: pd.Series) -> list[Bin]:
    """A bin for each value where there are few, and otherwise bins of about equal size."""
    if is_number(along):
        values = along.to_numpy(dtype=float)
        edges = np.unique(values)
        if len(edges) > _BINS:
            edges = np.unique(np.quantile(values, np.linspace(0, 1, _BINS + 1)[1:]))
        codes = np.searchsorted(edges, values)
    else:
        codes, levels = pd.factorize(along, sort=True)
    events, found = outcome.to_numpy(dtype=float), []
    for code in np.flatnonzero(np.bincount(codes)):
        inside = codes == code
        at = float(values[inside].mean()) if is_number(along) else str(levels[int(code)])
        found.append(Bin(at, rate(int(events[inside].sum()), int(inside.sum())), along.index[inside]))
    return found


def curve(fit: Fit, factor: str) -> list[tuple[float | str, Interval]]:
    """The risk at each value of a factor, averaged over the other factors as they occur."""
    design = fit.design
    column = design.rows[factor]
    grid: list[float] | list[str]
    if is_number(column):
        logged = any(term.log for term in design.terms if term.factor == factor)
        grid = (np.geomspace if logged else np.linspace)(column.min(), column.max(), _POINTS).tolist()
    else:
        grid = sorted(column.unique())
    rows = design.x
    if len(rows) > _ROWS_AVERAGED:
        rows = rows[np.random.default_rng(0).choice(len(rows), _ROWS_AVERAGED, replace=False)]
    return [(value, fit.risk(design.at({factor: value}, rows))) for value in grid]


def calibration(fit: Fit) -> list[Bin]:
    index = fit.design.rows.index
    return bins(pd.Series(fit.fitted, index), pd.Series(fit.design.y, index))
