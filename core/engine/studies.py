"""What there is to regress on, whatever its source: trials, FActScore's facts, or a table."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from ..analysis.design import Formula, is_number, with_references
from ..analysis.series import short_name, with_verifier
from ..conditions import label_of
from ..datasets import DATASETS, brought_task
from ..datasets.base import Dataset, Twins
from ..datasets.papers import PublishedFit
from ..errors import SnowlabError
from ..files.cells import listed
from ..files.fetch import FACTS, sources
from ..files.questions.factors import unusable
from ..files.tables import factscore_facts, read_table
from ..grading.examples import question_of
from ..records import Basis, Example, Trial, condition_name
from ..steering import DEFAULT, system_name

TRIAL_OUTCOMES = ("hallucinated", "wrong", "snowballed")
_POOLED = ("direct", "step_by_step")  # in one fit, with the condition as a term. Every other style has its own fit
_CONFOUNDERS = ("label", "prompt_length", "condition")
_MOST_OWN_LEVELS = 10  # in a table's column that is fitted without being asked for
_UNSTEERED = {"effort": DEFAULT, "system": "(none)"}  # factors only where some trial has one


class Part(NamedTuple):
    """Whose replies a table holds."""

    model: str
    short: str
    style: str | None = None  # a mitigation or a forced opening
    verifier: str | None = None
    beside_others: bool = False  # the same replies' model has a table with another verifier, or with none

    @property
    def name(self) -> str:
        """Stable, for links."""
        return "|".join(filter(None, [self.model, self.style, self.verifier if self.beside_others else None]))


@dataclass(frozen=True, eq=False)
class Study:
    tables: dict[str, pd.DataFrame]  # each gets its own fit
    outcomes: tuple[str, ...]
    factors: tuple[str, ...]
    confounders: tuple[str, ...] = ()
    cluster: str | None = None
    task: str | None = None
    basis: str = ""  # what its outcomes rest on, where that is the same for every row
    faults: dict[str, str] = field(default_factory=dict)  # columns that cannot be used, and why
    parts: dict[str, Part] = field(default_factory=dict)
    judged_by: Basis | None = None  # for rows that are no trials
    failed: dict[tuple[str, str], int] = field(default_factory=dict)  # trials with no reply, by model and style
    notes: tuple[str, ...] = ()  # what was left out or recoded in reading a file
    sheets: tuple[str, ...] = ()  # a workbook's tables, with the one that was read first

    def part(self, label: str) -> Part:
        return self.parts.get(label) or Part(label, label)

    def failed_note(self, label: str) -> str:
        """The failed calls of this table, and those of any model or style that got no reply at all."""
        part, fitted = self.part(label), {(one.model, one.style or "") for one in self.parts.values()}
        own = self.failed.get((part.model, part.style or ""))
        notes = [f"Failed calls, which are left out: {own:,}."] if own else []
        for (model, style), count in self.failed.items():
            if (model, style) not in fitted:
                whose = ", ".join(filter(None, [short_name(model), style and label_of(style)]))
                notes.append(f"{whose} has no fit, since its calls all failed: {count:,}.")
        return " ".join(notes)

    @property
    def dataset(self) -> Dataset[Any] | None:
        return DATASETS.get(self.task) if self.task else None

    @property
    def twins(self) -> Twins | None:
        return self.dataset.twins if self.dataset else None

    @property
    def paper(self) -> PublishedFit | None:
        return self.dataset.published_fit if self.dataset else None

    @cached_property
    def default_factors(self) -> tuple[str, ...]:
        """Du et al.'s own on its tasks. On Zhang et al.'s, all that vary, with the label: it would confound the rest.

        A category with many levels is left for the user to add: it needs more events than most runs have.
        """
        if self.task is None:
            return self.factors
        tables = list(self.tables.values())
        rows = pd.concat(tables)
        varied = [name for name in (*self.factors, *self.confounders) if rows[name].nunique() > 1]
        steering = [name for name in _UNSTEERED if name in self.confounders]
        plain = [
            name
            for name in varied
            if name not in (*_CONFOUNDERS[1:], *steering) and (is_number(rows[name]) or rows[name].nunique() <= 4)
        ]
        if self.dataset and self.dataset.brought:
            plain = self._own_factors(rows) or ["prompt_length"]
        if self.paper:
            numbers = [name for name in plain if is_number(rows[name])]
            plain = [name for name in self.paper.factors if name in varied] or numbers[:1] or plain[:1]
        implied = self.dataset.implied if self.dataset else ()
        mixed = [
            name
            for name in (*implied, "condition", *steering)
            if any(name in t and t[name].nunique() > 1 for t in tables)
        ]
        return tuple(dict.fromkeys([*plain, *mixed]))

    def _own_factors(self, rows: pd.DataFrame) -> list[str]:
        """A column that is mostly blank is left for the user to add, since it would take most rows out of the fit."""
        usable = [name for name in self.factors if name not in self.faults and rows[name].count() > len(rows) / 2]
        return [name for name in usable if is_number(rows[name]) or rows[name].nunique() <= _MOST_OWN_LEVELS]

    def rows(self, label: str, formula: Formula) -> pd.DataFrame:
        """Twins are the baseline, and enter a fit only with the factor that tells them from their items."""
        table, twins = self.tables[label], self.twins
        if twins is None:
            return table
        is_twin = table[twins.factor] == twins.twin
        if twins.factor not in formula.factors:
            return table[~is_twin]
        return table.assign(**{name: table[name].mask(is_twin, 0.0) for name in twins.zeroed if name in table})

    def checked(self, formula: Formula) -> Formula:
        """Refuses a column that cannot be used, and gives every model the same reference levels."""
        for name in formula.outcome, *formula.factors, formula.cluster:
            if name in self.faults:
                raise SnowlabError(self.faults[name])
        plain = [label for label in self.tables if not self.part(label).style] or self.tables
        return with_references(formula, [self.rows(label, formula) for label in plain])


def _by_model(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {str(model): rows for model, rows in table.groupby("model", observed=True)}


def factors_of(example: Example) -> dict[str, object]:
    """As a study's columns have them."""
    dataset = DATASETS.get(example.task)
    implied, categorical = (dataset.implied, dataset.categorical_factors) if dataset else ({}, ())
    own = {name: str(value) if name in categorical else value for name, value in example.factors.items()}
    return {**implied, **own, "label": example.truth}


def _question(trial: Trial) -> str:
    """Twins are one question, since they share most of their words."""
    dataset = DATASETS.get(trial.task)
    return dataset.pair_key(question_of(trial)) if dataset and dataset.twins else trial.key


def _style(trial: Trial) -> str:
    return "" if trial.style in _POOLED else trial.style


def _row(trial: Trial) -> dict[str, object]:
    outcomes = trial.hallucinated, {"wrong": True, "correct": False}.get(trial.outcome), trial.snowballed
    return {
        **factors_of(trial),
        "id": trial.id,
        "model": trial.model,
        "style": _style(trial),
        "verifier": trial.verifier or "",
        "question": _question(trial),
        "judged_by": trial.judged_by,
        "needs_review": "yes" if trial.needs_review else "no",
        **{name: None if value is None else float(value) for name, value in zip(TRIAL_OUTCOMES, outcomes, strict=True)},
        "prompt_length": len(trial.prompt),
        "condition": condition_name(trial.style, trial.temperature),
        **{name: value for name, value in (("effort", trial.effort), ("system", system_name(trial.system))) if value},
    }


def _unusable(table: pd.DataFrame, factors: Iterable[str]) -> dict[str, str]:
    values = {name: table[["question", name]].drop_duplicates()[name].dropna() for name in factors}
    return {name: why for name in values if (why := unusable(name, list(values[name])))}


def _of_rows(
    task: str, rows: list[dict[str, object]], factors: Iterable[str], failed: Counter[tuple[str, str]]
) -> Study:
    table = pd.DataFrame(rows).astype(dict.fromkeys(TRIAL_OUTCOMES, float))
    steering = {name: unset for name, unset in _UNSTEERED.items() if name in table and name not in factors}
    table = table.fillna(steering)
    for name in table.columns.drop("id"):
        if not is_number(table[name]):  # also where only some trials give a number
            table[name] = table[name].map(str, na_action="ignore").astype("category")
    models = list(table["model"].unique())
    shorten = short_name if len(set(map(short_name, models))) == len(models) else str
    tables, parts = {}, {}
    verifiers = table.groupby("model", observed=True)["verifier"].nunique()
    for (model, style, verifier), held in table.groupby(["model", "style", "verifier"], observed=True):
        beside_others = bool(verifiers[str(model)] > 1)
        part = Part(str(model), shorten(str(model)), str(style) or None, str(verifier) or None, beside_others)
        label = f"{part.short}, {label_of(part.style)}" if part.style else part.short
        label = with_verifier(label, part.verifier if beside_others else None)
        label += f" ({part.verifier})" if label in tables else ""
        tables[label], parts[label] = held, part
    confounders = tuple(name for name in (*_CONFOUNDERS, *steering) if table[name].notna().any())
    own = tuple(name for name in factors if name not in confounders)
    faults = _unusable(table, own) if task == brought_task() else {}
    return Study(
        tables, TRIAL_OUTCOMES, own, confounders, "question", task, faults=faults, parts=parts, failed=dict(failed)
    )


def of_trials(trials: Iterable[Trial]) -> dict[str, Study]:
    """A study for each task. Failed calls are no evidence either way. A factor that a trial lacks is missing there."""
    rows: dict[str, list[dict[str, object]]] = {}
    factors: dict[str, dict[str, object]] = {}
    failed: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for trial in trials:
        if trial.answered:
            rows.setdefault(trial.task, []).append(_row(trial))
            factors.setdefault(trial.task, {}).update(trial.factors)
        else:
            failed[trial.task][trial.model, _style(trial)] += 1
    return {task: _of_rows(task, rows[task], factors[task], failed[task]) for task in sorted(rows)}


def of_factscore() -> Study:
    basis = f"Each row is a fact that people labelled; band 1 is the rarest subjects. {sources()[FACTS].terms}"
    factors, confounders = ("frequency_band", "sentence"), ("region", "reply_length")
    return Study(
        _by_model(factscore_facts()),
        ("hallucinated",),
        factors,
        confounders,
        "biography",
        basis=basis,
        judged_by="people",
    )


def of_file(name: str, content: bytes, sheet: str | None = None) -> Study:
    """A column named `model` splits the table. Numbers are factors by default, and categories are on offer."""
    read = read_table(name, content, sheet)
    table, notes = read.rows, read.notes
    binary = [column for column in table if is_number(table[column]) and table[column].dropna().isin((0, 1)).all()]
    outcomes = sorted(binary, key=lambda column: column not in (*TRIAL_OUTCOMES, "outcome", "y"))
    others = [str(column) for column in table if column not in ("model", *TRIAL_OUTCOMES)]
    numbers = [column for column in others if is_number(table[column]) and column not in read.identifiers]
    if "model" in table and table["model"].hasnans:
        notes.append(f"Rows that name no model are left out: {listed(table.index[table['model'].isna()])}.")
    return Study(
        _by_model(table) if "model" in table else {name: table},
        tuple(map(str, outcomes)),
        (*numbers, *read.faults),
        tuple(column for column in others if column not in numbers),
        "question" if "question" in table else None,
        basis="The outcomes are the table's own, and nothing here has checked them.",
        faults=read.faults,
        notes=tuple(notes),
        sheets=read.sheets,
    )
