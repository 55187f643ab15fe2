"""From a table to the matrices of a logistic fit. Whatever has to be left out is named."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import SnowlabError

Matrix = NDArray[np.float64]
INTERCEPT = "intercept"
MOST_LEVELS = 20
_FEWEST_EVENTS = 3
_EVENTS_PER_TERM = 10
_ENOUGH_CLUSTERS = 30


@dataclass(frozen=True)
class Formula:
    """What to fit. Names are looked up as columns, and never run as code."""

    outcome: str
    factors: tuple[str, ...]
    cluster: str | None = None  # rows that share a value here are not independent
    log: tuple[str, ...] = ()  # factors to take in base 2, so that a step is a doubling
    standardise: bool = False
    references: tuple[tuple[str, str], ...] = ()  # a category, and the level that its others are compared with


@dataclass(frozen=True)
class Term:
    """One column of the design: a number on some scale, or one level of a category against another."""

    factor: str
    level: str | None = None
    reference: str | None = None
    log: bool = False
    centre: float = 0.0
    spread: float | None = None
    step: float = 1.0  # a round change that suits the factor's range, for putting its effect in words

    @property
    def name(self) -> str:
        if self.level is not None:
            return f"{self.factor}={self.level}"
        return f"log2({self.factor})" if self.log else self.factor

    def encode(self, series: pd.Series) -> Matrix:
        if self.level is not None:
            return np.asarray(series == self.level, dtype=np.float64)
        numbers = series.to_numpy(dtype=np.float64)
        return ((np.log2(numbers) if self.log else numbers) - self.centre) / (self.spread or 1.0)


@dataclass(frozen=True)
class Design:
    rows: pd.DataFrame  # those that are used
    terms: list[Term]
    x: Matrix  # the intercept, then the terms
    y: Matrix
    clusters: NDArray[np.intp] | None
    notes: list[str] = field(default_factory=list)

    @property
    def factors(self) -> list[str]:
        return list(dict.fromkeys(term.factor for term in self.terms))

    @property
    def thin(self) -> bool:
        """Too few events or clusters for firm estimates. The notes say which."""
        rarer = min(self.y.sum(), len(self.y) - self.y.sum())
        few_clusters = self.clusters is not None and self.clusters.max() + 1 < _ENOUGH_CLUSTERS
        return bool(rarer < _EVENTS_PER_TERM * len(self.terms) or few_clusters)

    def at(self, values: Mapping[str, object], x: Matrix | None = None) -> Matrix:
        """These rows of the design, or its first, with some factors set to the given values."""
        x = (self.x[:1] if x is None else x).copy()
        for i, term in enumerate(self.terms, 1):
            if term.factor in values:
                x[:, i] = term.encode(pd.Series([values[term.factor]], dtype=object))[0]
        return x


def is_number(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column)


def _outcome(column: pd.Series) -> Matrix:
    if not is_number(column) or not np.isin(column.to_numpy(), (0, 1)).all():
        strays = column[~column.astype(str).str.lower().isin(("0", "1", "0.0", "1.0", "yes", "no", "true", "false"))]
        strays = column if strays.empty else strays
        where = f"Row {strays.index[0]}" if column.index.name == "row" else "It"
        raise SnowlabError(
            f"The outcome {column.name} must be 0 or 1, or yes or no. {where} holds {str(strays.iloc[0])[:30]!r}."
        )
    return column.to_numpy(dtype=np.float64)


def with_references(formula: Formula, tables: Sequence[pd.DataFrame]) -> Formula:
    """One reference level for fits that stand side by side: the commonest of those that most of them have."""
    used = list(dict.fromkeys([formula.outcome, *formula.factors]))
    if not tables or any(name not in tables[0] for name in used):
        return formula
    references = []
    for name in (name for name in formula.factors if not is_number(tables[0][name])):
        counts = pd.concat([table[used].dropna()[name].value_counts() for table in tables], axis=1)
        ranks = sorted(zip(-(counts > 0).sum(axis=1), -counts.sum(axis=1), counts.index, strict=True))
        references += [(name, level) for _, _, level in ranks[:1]]
    return replace(formula, references=tuple(references))


def _terms(column: pd.Series, formula: Formula, notes: list[str]) -> list[Term]:
    name = str(column.name)
    if not is_number(column):
        counts = column.value_counts(sort=False)
        levels = sorted(counts.index[counts > 0], key=lambda level: (-counts[level], level))
        if len(levels) > MOST_LEVELS:
            notes.append(f"{name} is left out: it has {len(levels):,} different values, and at most {MOST_LEVELS} fit.")
            return []
        reference = dict(formula.references).get(name, levels[0])
        if reference not in levels:
            notes.append(f"No row here has {name} {reference}, so its levels are compared with {levels[0]} instead.")
            reference = levels[0]
        terms = [Term(name, level, reference) for level in sorted(levels) if level != reference]
    elif (low := column.to_numpy().min()) == (high := column.to_numpy().max()):
        terms = []
    else:
        log = name in formula.log and bool(low > 0)
        if name in formula.log and not log:
            notes.append(f"{name} stays on its own scale: it is not always above zero, so it has no logarithm.")
        reach = float(high) - float(low)
        terms = [Term(name, log=log, step=1.0 if log or 1 <= reach <= 100 else 10.0 ** np.floor(np.log10(reach / 4)))]
        if formula.standardise:
            values = terms[0].encode(column)
            terms = [Term(name, log=log, centre=float(values.mean()), spread=float(values.std(ddof=1)))]
    if not terms:
        notes.append(f"{name} is left out: it is constant ({column.iloc[0]}).")
    return terms


def _independent(terms: list[Term], x: Matrix, notes: list[str]) -> list[int]:
    """The columns that earlier ones do not determine."""
    correlation = np.atleast_2d(np.corrcoef(x, rowvar=False))
    kept: list[int] = []
    for i, term in enumerate(terms):
        weights = np.linalg.solve(correlation[np.ix_(kept, kept)], correlation[kept, i])
        if 1 - weights @ correlation[kept, i] > 1e-8:
            kept.append(i)
        else:
            others = ", ".join(terms[k].name for k, weight in zip(kept, weights, strict=True) if abs(weight) > 1e-4)
            notes.append(f"{term.name} is left out: it is collinear with {others}.")
    return kept


def _complete(table: pd.DataFrame, used: list[str], notes: list[str]) -> pd.DataFrame:
    if absent := [name for name in used if name not in table]:
        raise SnowlabError(f"There is no column {absent[0]!r}. The columns are: {', '.join(table.columns)}.")
    if not any(table[name].hasnans for name in used):
        return table
    missing = table[used].isna()
    gaps = ", ".join(f"no value of {name} in {count:,}" for name, count in missing.sum().items() if count)
    notes.append(f"Rows with missing values are left out: {missing.any(axis=1).sum():,} of {len(table):,} ({gaps}).")
    return table[~missing.any(axis=1)]


def build(table: pd.DataFrame, formula: Formula) -> Design:
    notes: list[str] = []
    factors = list(dict.fromkeys(formula.factors))
    if formula.outcome in factors:
        raise SnowlabError(f"{formula.outcome} is the outcome, and so cannot be a factor too.")
    rows = _complete(table, list(dict.fromkeys([formula.outcome, *factors, *filter(None, [formula.cluster])])), notes)
    if rows.empty:
        raise SnowlabError(" ".join(["No row is left to fit.", *notes]))
    y = _outcome(rows[formula.outcome])
    rarer = int(min(y.sum(), len(y) - y.sum()))
    if rarer == 0:
        raise SnowlabError(f"There is one outcome only: {formula.outcome} is {y[0]:.0f} in all {len(y):,} rows.")
    terms = [term for name in factors for term in _terms(rows[name], formula, notes)]
    if not terms:
        raise SnowlabError(" ".join(["No factor is left to fit.", *notes]))
    x = np.column_stack([term.encode(rows[term.factor]) for term in terms])
    kept = _independent(terms, x, notes)
    estimated = "is 1 term" if len(kept) == 1 else f"are {len(kept)} terms"
    events = f"the rarer outcome has {rarer:,} of {len(y):,} rows, and there {estimated}"
    if rarer < _FEWEST_EVENTS or len(y) <= 2 * len(kept) + 2:
        raise SnowlabError(f"Too few events to fit: {events}. Add rows, or leave factors out.")
    if rarer < _EVENTS_PER_TERM * len(kept):
        notes.append(f"Too few events for firm estimates: {events}. About {_EVENTS_PER_TERM} a term are needed.")
    clusters = _clusters(rows, formula.cluster, len(kept), notes)
    return Design(rows, [terms[i] for i in kept], np.column_stack([np.ones(len(y)), x[:, kept]]), y, clusters, notes)


def _clusters(rows: pd.DataFrame, column: str | None, terms: int, notes: list[str]) -> NDArray[np.intp] | None:
    if column is None:
        return None
    codes, names = pd.factorize(rows[column])
    if len(names) == len(rows):
        return None
    if len(names) <= terms + 1:
        raise SnowlabError(f"Too few clusters to fit: {column} has {len(names)}, and there are {terms} terms.")
    few = " So few make the intervals too narrow." if len(names) < _ENOUGH_CLUSTERS else ""
    notes.append(f"Errors are clustered by {column}, in {len(names):,} groups.{few}")
    return np.asarray(codes, dtype=np.intp)
