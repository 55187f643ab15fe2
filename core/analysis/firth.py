"""Firth's penalised likelihood, which stays finite where the factors separate the outcomes. statsmodels lacks it."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog
from scipy.special import expit

from ..errors import SnowlabError
from .design import Matrix

_RESAMPLES = 200


def separated(x: Matrix, y: Matrix) -> bool:
    """Whether some plane has no event on one side and no non-event on the other (Konis's linear programme)."""
    signed = np.unique(x * (2 * y - 1)[:, None], axis=0)
    result = linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1))
    return bool(result.status == 0 and -result.fun > 1e-6)


def _state(x: Matrix, y: Matrix, counts: Matrix, beta: Matrix) -> tuple[float, Matrix, Matrix]:
    eta = x @ beta
    p = expit(eta)
    information = (x.T * (counts * p * (1 - p))) @ x
    return counts @ (y * eta - np.logaddexp(0, eta)) + np.linalg.slogdet(information)[1] / 2, p, information


def firth(x: Matrix, y: Matrix, counts: Matrix, start: Matrix | None = None) -> tuple[Matrix, Matrix]:
    """Coefficients and their covariance, with each row taken `counts` times."""
    beta = np.zeros(x.shape[1]) if start is None else start
    value, p, information = _state(x, y, counts, beta)
    for _ in range(500):
        covariance = np.linalg.inv(information).astype(np.float64)
        leverage = counts * p * (1 - p) * ((x @ covariance) * x).sum(axis=1)
        step = covariance @ (x.T @ (counts * (y - p) + leverage * (0.5 - p)))
        while (tried := _state(x, y, counts, beta + step))[0] < value and np.abs(step).max() > 1e-9:
            step = step / 2
        beta, gain, (value, p, information) = beta + step, tried[0] - value, tried
        if gain < 1e-11:
            return beta, covariance
    raise SnowlabError("The fit does not settle, even by Firth's method. Leave a factor out.")


def clustered(x: Matrix, y: Matrix, clusters: NDArray[np.intp], beta: Matrix, plain: Matrix) -> Matrix:
    """The covariance from resampling whole clusters, never below the plain one.

    Under separation every resample is separated too and gives much the same estimate, which would pass for certainty.
    """
    random, count, estimates = np.random.default_rng(0), int(clusters.max()) + 1, []
    # A large run asks each question many times, so equal rows are fitted as one, with their count.
    distinct, places = np.unique(np.column_stack([x, y]), axis=0, return_inverse=True)
    x, y = np.ascontiguousarray(distinct[:, :-1]), distinct[:, -1]
    for _ in range(_RESAMPLES):
        drawn = np.bincount(random.integers(count, size=count), minlength=count)
        counts = np.bincount(places.ravel(), drawn[clusters]).astype(np.float64)
        if np.linalg.matrix_rank((x.T * counts) @ x) == x.shape[1]:  # a resample may lack a rare level
            estimates.append(firth(x, y, counts, beta)[0])
    if len(estimates) < _RESAMPLES / 10:
        raise SnowlabError("Some level occurs in too few clusters to resample. Leave that factor out.")
    root = np.linalg.cholesky(plain)
    relative = np.linalg.solve(root, np.linalg.solve(root, np.cov(estimates, rowvar=False)).T)
    ratios, axes = np.linalg.eigh(relative)
    widened: Matrix = root @ (axes * np.maximum(ratios, 1)) @ axes.T @ root.T
    return widened
