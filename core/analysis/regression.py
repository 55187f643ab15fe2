"""Du et al.'s logistic model (2023, equation 2), with the usual sign: a positive coefficient raises risk."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from math import exp, sqrt
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtr
from statsmodels.discrete.discrete_model import Logit

from . import firth
from .design import INTERCEPT, Design, Formula, Matrix, Term, build

Z = 1.959964
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "·"))


class Interval(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Coefficient:
    term: Term | None  # None for the intercept
    coef: float
    se: float
    marginal: Interval | None  # the average change in probability for one step

    @property
    def name(self) -> str:
        return self.term.name if self.term else INTERCEPT

    @property
    def p(self) -> float:
        return float(2 * ndtr(-abs(self.coef) / self.se))

    @property
    def stars(self) -> str:
        return next((stars for level, stars in _STARS if self.p < level), "")

    def odds_ratio(self, step: float = 1) -> Interval | None:
        """None where the ratio is beyond any float, as for an intercept far outside the data."""
        ends = [step * (self.coef + side * Z * self.se) for side in (0, -1, 1)]
        return Interval(*map(exp, ends)) if all(abs(end) < 700 for end in ends) else None


@dataclass(frozen=True)
class Fit:
    design: Design
    beta: Matrix
    covariance: Matrix
    method: Literal["mle", "firth"]

    @property
    def notes(self) -> list[str]:
        separation = "The factors separate the outcomes, so this is Firth's penalised fit, with Wald intervals."
        return [*self.design.notes, *[separation] * (self.method == "firth")]

    @cached_property
    def fitted(self) -> Matrix:
        return np.asarray(expit(self.design.x @ self.beta))

    def _mean_and_gradient(self, x: Matrix) -> tuple[float, Matrix]:
        p = expit(x @ self.beta)
        return float(p.mean()), (p * (1 - p)) @ x / len(x)

    def _error(self, gradient: Matrix) -> float:
        return sqrt(max(0.0, float(gradient @ self.covariance @ gradient)))

    def risks(self, stack: Matrix) -> list[Interval]:
        """The mean risk of each set of rows. Intervals are made on the logit scale, and so stay within 0 and 1."""
        p = expit(stack @ self.beta)
        gradients = ((p * (1 - p))[:, None] @ stack)[:, 0] / stack.shape[1]
        errors = np.sqrt(np.maximum(0, ((gradients @ self.covariance) * gradients).sum(axis=1)))
        mean = np.clip(p.mean(axis=1), 1e-12, 1 - 1e-12)
        centre, reach = logit(mean), Z * errors / (mean * (1 - mean))
        return list(map(Interval, mean.tolist(), expit(centre - reach).tolist(), expit(centre + reach).tolist()))

    def risk(self, x: Matrix) -> Interval:
        return self.risks(x[None])[0]

    def _marginal(self, i: int, term: Term) -> Interval:
        design, p = self.design, self.fitted
        if term.level is None:
            slope = p * (1 - p)
            effect = float(self.beta[i] * slope.mean())
            gradient = self.beta[i] * (slope * (1 - 2 * p)) @ design.x / len(p)
            gradient[i] += slope.mean()
        else:
            sides = (design.at({term.factor: level}, design.x) for level in (term.level, term.reference))
            (with_it, up), (without, down) = map(self._mean_and_gradient, sides)
            effect, gradient = with_it - without, up - down
        return Interval(effect, effect - Z * self._error(gradient), effect + Z * self._error(gradient))

    @cached_property
    def coefficients(self) -> list[Coefficient]:
        errors = np.sqrt(np.diag(self.covariance))
        return [
            Coefficient(term, float(self.beta[i]), float(errors[i]), self._marginal(i, term) if term else None)
            for i, term in enumerate([None, *self.design.terms])
        ]


def _maximum_likelihood(x: Matrix, design: Design) -> tuple[Matrix, Matrix] | None:
    """None under separation, which statsmodels answers with huge coefficients and no error."""
    grouping = {} if design.clusters is None else {"cov_type": "cluster", "cov_kwds": {"groups": design.clusters}}
    try:
        with warnings.catch_warnings(action="ignore"):
            model = Logit(design.y, x, hasconst=True, check_rank=False)
            # The default callback predicts every row at every step, only to warn of separation.
            result = model.fit(disp=False, callback=lambda _: None, **grouping)
    except np.linalg.LinAlgError:
        return None
    covariance = np.asarray(result.cov_params())
    usable = result.mle_retvals["converged"] and np.isfinite(covariance).all() and np.diag(covariance).min() > 0
    # The exact test is slow, and separation always drives some fitted risk to 0 or 1.
    if not usable or (np.abs(x @ result.params).max() > 12 and firth.separated(x, design.y)):
        return None
    return np.asarray(result.params), covariance


def fit(table: pd.DataFrame, formula: Formula) -> Fit:
    design = build(table, formula)
    # Fitted on standardised columns, so that a factor's unit cannot upset the arithmetic, and then put back.
    mean, spread = design.x[:, 1:].mean(axis=0), design.x[:, 1:].std(axis=0)
    back = np.diag([1.0, *(1 / spread)])
    back[0, 1:] = -mean / spread
    x = design.x @ back
    plain = _maximum_likelihood(x, design)
    beta, covariance = plain or firth.firth(x, design.y, np.ones(len(x)))
    if not plain and design.clusters is not None:
        covariance = firth.clustered(x, design.y, design.clusters, beta, covariance)
    return Fit(design, back @ beta, back @ covariance @ back.T, "mle" if plain else "firth")
