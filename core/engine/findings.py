"""A fit with all that must be said beside it: what it rests on, where outcomes are unknown, and its baseline."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..analysis import regression
from ..analysis.curves import Bin, unknowns
from ..analysis.design import Formula
from ..analysis.estimates import Estimate, rate
from ..analysis.paired import Comparison, compare
from ..analysis.rates import BASES
from ..analysis.regression import Fit
from ..analysis.series import cross_check_note
from ..datasets import get_dataset
from ..errors import SnowlabError
from .studies import Study

Ranges = Mapping[str, tuple[float, float]]


@dataclass(frozen=True)
class Finding:
    study: Study
    label: str
    formula: Formula
    table: pd.DataFrame  # within the ranges, and sampled
    fit: Fit | None = None
    error: str | None = None  # why there is no fit

    @property
    def result(self) -> Fit:
        assert self.fit is not None
        return self.fit

    @cached_property
    def rests_on(self) -> dict[str, int]:
        """How many of the outcomes rest on truth, on a model's labels and on people's. Empty for a user's table."""
        rows = self.result.design.rows
        if self.study.task is None:
            return {self.study.judged_by: len(rows)} if self.study.judged_by else {}
        if self.formula.outcome != "hallucinated" and get_dataset(self.study.task).answers:  # labels change no answer
            return {"truth": len(rows)}
        return {str(basis): int(count) for basis, count in rows["judged_by"].value_counts().items() if count}

    @cached_property
    def review_note(self) -> str:
        """How many rows a person's or a second reader's review could change."""
        if self.study.task is None or not (doubted := int((self.table["needs_review"] == "yes").sum())):
            return ""
        rows = self.result.design.rows
        fitted = int((rows["needs_review"] == "yes").sum())
        left_out = f", and {doubted - fitted:,} more that are left out" if doubted > fitted else ""
        return f"Rows that need review: {fitted:,} of the {len(rows):,} fitted{left_out}."

    @cached_property
    def left_out_note(self) -> str:
        """Trials that the fit lacks for want of a call."""
        notes = [self.study.failed_note(self.label)]
        if self.study.task and self.formula.outcome == "snowballed":
            unknown = int(((self.table["wrong"] == 1) & self.table["snowballed"].isna()).sum())
            biased = (
                f"Wrong answers with no verdict on being asked again are left out, so this is biased low: {unknown:,}."
            )
            notes.append(biased if unknown else "")
            if verifier := self.study.part(self.label).verifier:
                notes.append(cross_check_note(verifier))
        return " ".join(filter(None, notes))

    @property
    def basis(self) -> str:
        if self.study.task is None:
            return self.study.basis
        words = dict(BASES)
        if self.study.dataset and self.study.dataset.truth_source:
            words["truth"] = self.study.dataset.truth_source
        several = len(self.rests_on) > 1
        parts = [words[basis] + f" ({count:,})" * several for basis, count in self.rests_on.items()]
        return f"Rests on {' and '.join(parts)}." if parts else ""

    @cached_property
    def unknown(self) -> dict[str, list[Bin]]:
        outcome = self.formula.outcome
        if outcome not in self.table or not self.table[outcome].hasnans:
            return {}
        spread = {name: unknowns(self.table, outcome, name) for name in self.formula.factors if name in self.table}
        return {name: found for name, found in spread.items() if 0 < len(found) <= 20}

    @property
    def unknown_notes(self) -> list[str]:
        """What is not known about the outcomes."""
        spread = [
            f"Unknown outcomes by {name}: {'; '.join(f'{one.observed.fraction} at {one.name}' for one in found)}."
            for name, found in self.unknown.items()
        ]
        return [*spread, *filter(None, [self.review_note, self.left_out_note])]

    @cached_property
    def baseline(self) -> tuple[Estimate, Comparison] | None:
        """The rate on the twins of these rows, and the two compared pair by pair."""
        outcome, whole, pairing = self.formula.outcome, self.study.tables[self.label], self.study.twins
        if pairing is None or pairing.factor in self.formula.factors or outcome not in self.study.outcomes:
            return None
        ours = self.fit.design.rows if self.fit else self.table
        twins = whole[
            (whole[pairing.factor] == pairing.twin) & whole["question"].isin(ours["question"]) & whole[outcome].notna()
        ]
        if twins.empty:
            return None

        def paired(rows: pd.DataFrame) -> list[dict[str, object]]:
            alike = [name for name in ("question", "condition", "effort", "system") if name in rows]
            columns = (rows[name].tolist() for name in ("id", outcome, *alike))
            return [
                {"id": id_, "key": tuple(key), "outcome": {0: "correct", 1: "wrong"}.get(event)}
                for id_, event, *key in zip(*columns, strict=True)
            ]

        return rate(int(twins[outcome].sum()), len(twins)), compare(paired(twins), paired(ours))

    @property
    def baseline_note(self) -> str:
        if self.baseline is None or (pairing := self.study.twins) is None:
            return ""
        twins, pairs = self.baseline
        note = f"Baseline, on the {pairing.twin} twins: {twins}."
        if not pairs.pairs:
            return note
        return f"{note} On {pairs.pairs:,} pairs, {pairing.item} {pairing.factor} move the rate by {pairs.movement}."


@lru_cache(maxsize=16)
def _shuffle(count: int) -> NDArray[np.int64]:
    """One fixed shuffle, so that a larger sample holds the smaller one."""
    return np.random.default_rng(0).permutation(count)


def find(study: Study, label: str, formula: Formula, ranges: Ranges | None = None, size: int | None = None) -> Finding:
    """A row with no value for a factor stays within its range, so that it is counted as missing."""
    table = study.rows(label, formula)
    for factor, (low, high) in (ranges or {}).items():
        values = table[factor].to_numpy(dtype=float)
        if (outside := (values < low) | (values > high)).any():
            table = table[~outside]
    if size is not None and size < len(table):
        table = table[_shuffle(len(table)) < size]
    try:
        return Finding(study, label, formula, table, regression.fit(table, formula))
    except SnowlabError as error:
        return Finding(study, label, formula, table, error=str(error))
