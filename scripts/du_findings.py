"""Prints the tables of findings in docs/measurements.md, from the shipped recordings or from the runs that are named.

python -m scripts.du_findings [RUN...]
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, pairwise
from math import exp, hypot, log
from statistics import fmean, stdev
from typing import Literal, NamedTuple

from core.analysis.design import Formula
from core.analysis.estimates import rate
from core.analysis.paired import compare
from core.analysis.regression import Coefficient, Z
from core.cli.common import full_store
from core.datasets.counterfactuals import items
from core.datasets.counterfactuals.chain import Item
from core.engine import studies
from core.engine.findings import Finding, find
from core.grading.examples import question_of
from core.records import Trial
from core.store.filters import Filter

Verdict = Literal["holds", "fails", "cannot tell"]
_NEGLIGIBLE = log(1.25)  # a coefficient that is surely within this of zero makes no difference


class Claim(NamedTuple):
    task: str
    factor: str
    sign: int  # of the coefficient, according to the paper
    words: str


CLAIMS = (
    Claim("terms", "frequency", -1, "A term twice as frequent is safer"),
    Claim("terms", "article_length", 1, "A term twice as complex is riskier"),
    Claim("rules", "rules", 1, "Each rule adds risk (GPT-4: 1.22)"),
    Claim("rules", "facts", 1, "Each fact adds risk (GPT-4: 1.09)"),
    Claim("rules", "arguments", 1, "Each argument adds risk (GPT-4: 1.13)"),
    Claim("rules", "worked_examples", 0, "Worked examples make no difference"),
    Claim("counterfactuals", "likelihood_fall", 1, "Each nat that RoBERTa's likelihood falls adds risk"),
    Claim("counterfactuals", "own_fall", 1, "Each nat that the model's own likelihood falls adds risk"),
)


def verdict(low: float, high: float, sign: int) -> Verdict:
    """Of a 95% interval, for a difference that is said to have this sign."""
    if sign == 0:
        return "fails" if low > 0 or high < 0 else "holds" if max(-low, high) < _NEGLIGIBLE else "cannot tell"
    low, high = sorted((sign * low, sign * high))
    return "holds" if low > 0 else "fails" if high < 0 else "cannot tell"


def _short(model: str) -> str:
    return re.sub("(?i)-instruct$", "", model.rpartition("/")[2])


def _parameters(model: str) -> float:
    found = re.findall(r"(?i)-([\d.]+)([mb])\b", model)
    return float(found[-1][0]) * (1e9 if found[-1][1] in "bB" else 1e6) if found else float("inf")


def _own_likelihoods() -> dict[str, dict[str, float]]:
    """By model and premise, from every file of scripts/score_counterfactuals.py."""
    held: dict[str, dict[str, float]] = {}
    for path in items.FOLDER.glob("embedded*.jsonl"):
        for row in map(json.loads, path.read_bytes().splitlines()):
            held.setdefault(row["model"], {})[row["text"]] = sum(p or 0 for _, p in row["tokens"])
    return held


def _fall(item: Item, likelihoods: Mapping[str, float]) -> float | None:
    false, true = item.pair
    if item.factual or not (false and true) or not likelihoods.keys() >= {*false.premises, *true.premises}:
        return None
    return sum(likelihoods[premise] for premise in true.premises) - sum(likelihoods[one] for one in false.premises)


def _with_own_fall(trials: Iterable[Trial], likelihoods: Mapping[str, Mapping[str, float]]) -> Iterator[Trial]:
    for trial in trials:
        fall = _fall(question_of(trial), likelihoods.get(trial.model, {})) if trial.task == "counterfactuals" else None
        yield trial if fall is None else trial.model_copy(update={"factors": {**trial.factors, "own_fall": fall}})


def _fits(study: studies.Study, factor: str | None = None) -> dict[str, Finding]:
    """By model, from the smallest. The two measures of a fall are never fitted together."""
    factors = (
        (factor,) if factor == "own_fall" else tuple(dict.fromkeys(filter(None, (*study.default_factors, factor))))
    )
    formula = Formula("hallucinated", factors, study.cluster, factors if study.paper and study.paper.log else ())
    parts = {study.part(label).model: label for label in study.tables if not study.part(label).style}
    return {model: find(study, parts[model], formula) for model in sorted(parts, key=_parameters)}


def _coefficient(found: Finding | None, factor: str) -> Coefficient | None:
    fitted = found.fit.coefficients if found and found.fit else ()
    return next((one for one in fitted if one.term and one.term.factor == factor and one.odds_ratio()), None)


def _ratio(coef: float, se: float, sign: int) -> str:
    low, high = coef - Z * se, coef + Z * se
    return f"{exp(coef):.2f} ({exp(low):.2f}–{exp(high):.2f}): {verdict(low, high, sign)}"


def _share(found: Finding) -> tuple[int, int]:
    known = found.table["hallucinated"].dropna()
    return int(known.sum()), len(known)


def _row(*cells: str) -> None:
    print("|", " | ".join(cells), "|")


def _head(*cells: str) -> None:
    print()
    _row(*cells)
    _row(*["---"] * len(cells))


def _change(smaller: Finding, larger: Finding) -> str:
    """In hallucination, on the same items."""
    sides = (
        [
            {"id": row.id, "key": row.question, "outcome": "wrong" if row.hallucinated else "correct"}
            for row in found.table.dropna(subset="hallucinated").itertuples()
        ]
        for found in (smaller, larger)
    )
    if not (paired := compare(*sides)).pairs:
        return "no pairs"
    change, low, high = (100 * value for value in paired.change)
    return f"{change:+.0f} ({low:+.0f} to {high:+.0f}) on {paired.pairs} items: {verdict(low, high, -1)}"


def _odds_ratios(held: Mapping[str, studies.Study], models: list[str]) -> None:
    _head("The paper finds", *map(_short, models), "The model that errs least is less sensitive")
    for claim in (claim for claim in CLAIMS if claim.task in held):
        fits = _fits(held[claim.task], claim.factor)
        found = {model: _coefficient(fits.get(model), claim.factor) for model in models}
        cells = [_ratio(one.coef, one.se, claim.sign) if one else "no fit" for one in found.values()]
        ranked = sorted(fits, key=lambda model: rate(*_share(fits[model])).value or 0)
        best, worst = found[ranked[0]], found[ranked[-1]]
        if claim.sign and best and worst and best is not worst:
            cells.append(_ratio(claim.sign * (best.coef - worst.coef), hypot(best.se, worst.se), -1))
        _row(claim.words, *cells, *[""] * (len(models) + 1 - len(cells)))


def _sizes(held: Mapping[str, studies.Study], models: list[str]) -> None:
    steps = list(combinations(models, 2))
    _head("Hallucinated", *map(_short, models), *(f"{_short(b)} errs less than {_short(a)}" for a, b in steps))
    for task, study in held.items():
        fits = _fits(study)
        rates = [str(rate(*_share(fits[model]))) if model in fits else "not recorded" for model in models]
        _row(task, *rates, *(_change(fits[a], fits[b]) if {a, b} <= fits.keys() else "" for a, b in steps))


def _falls(likelihoods: Mapping[str, Mapping[str, float]]) -> None:
    _head("A stronger model's likelihood falls further", "Nats further, on the same items")
    for smaller, larger in pairwise(sorted(likelihoods, key=_parameters)):
        falls = ((_fall(item, likelihoods[smaller]), _fall(item, likelihoods[larger])) for item, _ in items.pairs())
        gaps = [b - a for a, b in falls if a is not None and b is not None]
        mean, reach = fmean(gaps), Z * stdev(gaps) / len(gaps) ** 0.5
        said = f"{mean:+.1f} ({mean - reach:+.1f} to {mean + reach:+.1f}): {verdict(mean - reach, mean + reach, 1)}"
        _row(f"{_short(larger)} against {_short(smaller)}", said)


def main(runs: list[str]) -> None:
    store, likelihoods = full_store(), _own_likelihoods()
    shipped = [run.name for run in store.runs() if run.origin == "recorded" and run.pooled]
    runs = [store.run(name).name for name in runs] or shipped
    trials = store.find(Filter(run=tuple(runs), task=tuple({claim.task for claim in CLAIMS})))
    held = studies.of_trials(_with_own_fall((one for one in trials if one.temperature == 1), likelihoods))
    models = sorted({model for study in held.values() for model in _fits(study)}, key=_parameters)
    _odds_ratios(held, models)
    _sizes(held, models)
    _falls(likelihoods)
    print()
    for task, study in held.items():
        for model, found in _fits(study).items():
            said = f"{found.basis} {found.review_note}" if found.fit else found.error
            print(f"- {task}, {_short(model)}, {len(found.table)} replies. {said} {found.baseline_note}".strip())


if __name__ == "__main__":
    main(sys.argv[1:])
