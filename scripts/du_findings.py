"""Prints the table of findings in docs/measurements.md, from the shipped recordings or from the runs that are named.

python -m scripts.du_findings [RUN...]
"""

import sys
from collections.abc import Iterator
from typing import NamedTuple

from core.analysis.design import Formula
from core.analysis.estimates import rate
from core.cli.common import full_store
from core.engine import studies
from core.engine.findings import Finding, find
from core.store.filters import Filter


class Claim(NamedTuple):
    task: str
    factor: str
    sign: int  # of the coefficient, according to the paper
    words: str


CLAIMS = (
    Claim("terms", "frequency", -1, "A more frequent term is safer (a doubling)"),
    Claim("terms", "article_length", 1, "A more complex term is riskier (a doubling)"),
    Claim("rules", "rules", 1, "Each rule adds risk (GPT-4: 1.22)"),
    Claim("rules", "facts", 1, "Each fact adds risk (GPT-4: 1.09)"),
    Claim("rules", "arguments", 1, "Each argument adds risk (GPT-4: 1.13)"),
    Claim("rules", "worked_examples", 0, "Worked examples make no difference"),
    Claim("counterfactuals", "likelihood_fall", 1, "A greater fall in likelihood is riskier (a nat)"),
)


def _verdict(claim: Claim, found: Finding) -> str:
    one = next((c for c in found.result.coefficients if c.term and c.term.factor == claim.factor), None)
    if one is None or (ratio := one.odds_ratio()) is None:
        return "no estimate"
    seen = 0 if one.p >= 0.05 else 1 if one.coef > 0 else -1
    if claim.sign == 0:
        verdict = "does not hold" if seen else "no effect seen"
    else:
        verdict = {1: "holds", 0: "not shown", -1: "reversed"}[seen * claim.sign]
    return f"{ratio.value:.2f} ({ratio.low:.2f} to {ratio.high:.2f}): {verdict}"


def _fits(study: studies.Study, *more: str) -> Iterator[Finding]:
    factors = tuple(dict.fromkeys((*study.default_factors, *more)))
    formula = Formula("hallucinated", factors, study.cluster, factors if study.paper and study.paper.log else ())
    return (find(study, label, formula) for label in study.tables if not study.part(label).style)


def main(runs: list[str]) -> None:
    store = full_store()
    runs = [store.run(name).name for name in runs] or [
        run.name for run in store.runs() if run.origin == "recorded" and run.pooled
    ]
    held = studies.of_trials(store.find(Filter(run=tuple(runs), task=tuple({claim.task for claim in CLAIMS}))))
    models = sorted({found.label for study in held.values() for found in _fits(study)}, key=str.casefold)
    print("| Du et al. find |", " | ".join(models), "|\n|" + " --- |" * (len(models) + 1))
    for claim in (claim for claim in CLAIMS if claim.task in held):
        cells = {f.label: _verdict(claim, f) if f.fit else "no fit" for f in _fits(held[claim.task], claim.factor)}
        print(f"| {claim.words} |", " | ".join(cells.get(model, "not recorded") for model in models), "|")
    print()
    for task, study in held.items():
        for found in _fits(study):
            known = found.table["hallucinated"].dropna()
            share = f"hallucinated {rate(int(known.sum()), len(known))}, of {len(found.table)} replies."
            said = found.basis if found.fit else found.error
            print(f"- {task}, {found.label}: {share} {said} {found.baseline_note}".strip())


if __name__ == "__main__":
    main(sys.argv[1:])
