"""What there is to regress on, whatever its source: trials, FActScore's facts, or a table."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from ..analysis.design import Formula, is_number
from ..analysis.rates import short_name
from ..errors import SnowlabError
from ..exchange.fetch import FACTS, sources
from ..exchange.tables import factscore_facts, read_table
from ..records import Trial

TRIAL_OUTCOMES = ("hallucinated", "wrong", "snowballed")
_CATEGORIES = ("last_digit",)  # written as a number, and no quantity


@dataclass(frozen=True, eq=False)
class Study:
    tables: dict[str, pd.DataFrame]  # one for each model, since each gets its own fit
    outcomes: tuple[str, ...]
    factors: tuple[str, ...]
    confounders: tuple[str, ...] = ()
    cluster: str | None = None
    task: str | None = None
    basis: str = ""  # what its outcomes rest on
    faults: dict[str, str] = field(default_factory=dict)  # columns that cannot be used, and why

    @cached_property
    def default_factors(self) -> tuple[str, ...]:
        """For trials, the label and the condition too where they vary, since either would confound the rest.

        A category with many levels is left for the user to add: it needs more events than most runs have.
        """
        if self.task is None:
            return self.factors
        rows = pd.concat(self.tables.values())
        levels = {name: rows[name].nunique() for name in (*self.factors, "label", "condition")}
        return tuple(name for name, count in levels.items() if count > 1 and (is_number(rows[name]) or count <= 4))

    def checked(self, formula: Formula) -> Formula:
        for name in formula.outcome, *formula.factors, formula.cluster:
            if name in self.faults:
                raise SnowlabError(self.faults[name])
        return formula


def _by_model(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {str(model): rows for model, rows in table.groupby("model", observed=True)}


def _row(trial: Trial) -> dict[str, object]:
    outcomes = trial.hallucinated, {"wrong": True, "correct": False}.get(trial.outcome), trial.snowballed
    return {
        "id": trial.id,
        "model": trial.model,
        "question": trial.key,
        **{name: None if value is None else float(value) for name, value in zip(TRIAL_OUTCOMES, outcomes, strict=True)},
        **{name: str(value) if name in _CATEGORIES else value for name, value in trial.factors.items()},
        "label": trial.truth,
        "prompt_length": len(trial.prompt),
        "condition": trial.condition,
    }


def of_trials(trials: Iterable[Trial]) -> dict[str, Study]:
    """A study for each task. Failed calls are no evidence either way."""
    rows: dict[str, list[dict[str, object]]] = {}
    factors: dict[str, tuple[str, ...]] = {}
    for trial in trials:
        if trial.answered:
            rows.setdefault(trial.task, []).append(_row(trial))
            factors[trial.task] = tuple(trial.factors)
    studies = {}
    for task in sorted(rows):
        table = pd.DataFrame(rows[task]).astype(dict.fromkeys(TRIAL_OUTCOMES, float))
        table = table.astype({name: "category" for name in table if name != "id" and not is_number(table[name])})
        tables = _by_model(table)
        if len(set(map(short_name, tables))) == len(tables):
            tables = {short_name(model): part for model, part in tables.items()}
        confounders = "label", "prompt_length", "condition"
        basis = "Outcomes rest on ground truth, and on people's corrections where there are any."
        studies[task] = Study(tables, TRIAL_OUTCOMES, factors[task], confounders, "question", task, basis)
    return studies


def of_factscore() -> Study:
    basis = f"Each row is a fact that people labelled; band 1 is the rarest subjects. {sources()[FACTS].terms}"
    factors, confounders = ("frequency_band", "sentence"), ("region", "reply_length")
    return Study(_by_model(factscore_facts()), ("hallucinated",), factors, confounders, "biography", basis=basis)


def of_file(name: str, content: bytes) -> Study:
    """A column named `model` splits the table. Numbers are factors by default, and categories are on offer."""
    table, faults = read_table(name, content)
    binary = [column for column in table if is_number(table[column]) and table[column].dropna().isin((0, 1)).all()]
    outcomes = sorted(binary, key=lambda column: column not in (*TRIAL_OUTCOMES, "outcome", "y"))
    others = [str(column) for column in table if column not in ("model", "id", *TRIAL_OUTCOMES)]
    split = "model" in table and table["model"].notna().all()
    return Study(
        _by_model(table) if split else {name: table},
        tuple(map(str, outcomes)),
        tuple(column for column in others if is_number(table[column])) + tuple(faults),
        tuple(column for column in others if not is_number(table[column])),
        "question" if "question" in table else None,
        faults=faults,
    )
