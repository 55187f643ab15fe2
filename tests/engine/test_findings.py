import json
import re

import pytest
from typer.testing import CliRunner

from core.analysis.design import Formula
from core.cli.main import app
from core.engine import studies
from core.engine.findings import find
from core.grading.examples import generate
from core.records import Run, Trial
from core.views.risks import curves, findings


def trials(task, n, event, **fields):
    """Simulated outcomes on real examples."""
    made = []
    for i, example in enumerate(generate(task, n)):
        outcome = {"hallucinated": event(i, example), "outcome": "correct", "finish": "stop", "model": "local:org/m"}
        made.append(Trial(**{**dict(example), **outcome, **fields}))
    return made


def thirds(i, _example):
    return i % 3 == 0


def usual(study, *more):
    return Formula("hallucinated", (*study.default_factors, *more), study.cluster)


@pytest.mark.parametrize(
    ("task", "factors", "offered"),
    [
        ("terms", ("frequency", "article_length"), {"other_terms", "other_terms_length"}),
        ("rules", ("rules", "facts", "arguments"), {"predicates", "depth", "worked_examples", "label"}),
        ("counterfactuals", ("likelihood_fall",), {"belief", "premises", "label"}),
    ],
)
def test_default_fits_are_the_papers(task, factors, offered):
    study = studies.of_trials(trials(task, 30, thirds))[task]
    assert study.default_factors == factors
    assert offered <= {*study.factors, *study.confounders}
    assert ("label" in study.confounders) == (task != "terms")


def test_a_fit_says_how_many_of_its_rows_need_review():
    made = [*trials("primes", 30, thirds), *trials("primes", 5, lambda i, _: [True, None][i > 2], needs_review=True)]
    study = studies.of_trials(made)["primes"]
    found = find(study, "m", Formula("hallucinated", ("size",)))
    said = "Rows that need review: 3 of the 33 fitted, and 2 more that are left out."
    assert said in found.unknown_notes and said in findings.legend([found])
    assert "needs_review" not in (*study.factors, *study.confounders)


def test_twins_are_the_baseline_and_enter_only_with_premises():
    made = trials("counterfactuals", 120, lambda i, e: i % 4 == 0 if e.recipe == "paper" else i % 20 == 1)
    study = studies.of_trials(made)["counterfactuals"]
    found = find(study, "m", usual(study))
    twins, pairs = found.baseline
    assert len(found.fit.design.y) == 60
    assert twins.counts == ((6, 60),)
    assert pairs.pairs == 60
    assert len(pairs.broken) == 24
    assert "missing" not in " ".join(found.fit.notes)
    assert "a model wrote" in found.basis
    both = find(study, "m", usual(study, "premises"))
    assert len(both.fit.design.y) == 120
    assert both.fit.design.clusters.max() == 59
    assert both.baseline is None


def test_cures_and_forced_openings_get_fits_of_their_own():
    made = [one for style in ("direct", "step_by_step", "beam:4") for one in trials("primes", 20, thirds, style=style)]
    study = studies.of_trials(made)["primes"]
    assert [(study.part(label).style, len(table)) for label, table in study.tables.items()] == [
        (None, 40),
        ("beam:4", 20),
    ]
    assert "condition" in study.default_factors


def test_a_fit_says_what_it_rests_on_and_where_outcomes_are_unknown():
    made = trials("terms", 60, lambda i, e: None if e.factors["frequency"] < 5 else i % 2 == 0, judged_by="model")
    known = [one for one in made if one.hallucinated is not None]
    made[made.index(known[0])] = known[0].model_copy(update={"judged_by": "people"})
    study = studies.of_trials(made)["terms"]
    found = find(study, "m", usual(study))
    assert found.basis == f"Rests on a model's labels ({len(known) - 1}) and people's labels (1)."
    shares = [one.observed.value for one in found.unknown["frequency"]]
    assert (shares[0], shares[-1]) == (1, 0)


def test_factors_that_are_missing_or_differ():
    made = trials("rules", 60, thirds)
    made[-1] = made[-1].model_copy(update={"factors": {"rules": 3, "depth": "deep"}})
    study = studies.of_trials(made)["rules"]
    assert "1 of 60 (no value of facts in 1, no value of arguments in 1)" in find(study, "m", usual(study)).fit.notes[0]
    assert "depth=deep" in [one.name for one in find(study, "m", Formula("hallucinated", ("depth",))).fit.coefficients]


def test_gpt4_stands_only_beside_the_same_quantities():
    study = studies.of_trials(trials("rules", 60, thirds))["rules"]

    def row(**changes):
        formula = Formula("hallucinated", study.default_factors, **changes)
        table = str(findings.paper_table([find(study, "m", formula)], study.paper))
        return re.sub(r' data-heading="[^"]*"', "", table).partition("GPT-4, in")[2][:90]

    assert "<td>43%</td><td>+0.20</td><td>+0.09</td><td>+0.12</td>" in row()
    assert "+0.20" not in row(standardise=True) + row(log=("rules",))


def test_a_tables_words_stay_text_in_the_chart():
    rows = [f"<i onclick=x>m</i>,{i % 3 == 0},<b {i % 2}>" for i in range(40)]
    study = studies.of_file("t.csv", "\n".join(["model,y,kind", *rows]).encode())
    fitted = [find(study, label, Formula("y", ("kind",))) for label in study.tables]
    drawn = curves.panels(fitted) + findings.legend(fitted) + findings.notes(fitted)
    assert "<i " not in drawn
    assert "<b 1" not in drawn
    assert "&lt;b 1&gt;" in drawn


def test_the_command_logs_terms_and_names_the_basis(store):
    store.open_run(Run(name="r"))
    store.add(trials("terms", 60, thirds, run="r", judged_by="model"))

    def fitted(*flags):
        return [
            json.loads(line) for line in CliRunner().invoke(app, ["fit", "r", "--json", *flags]).stdout.splitlines()
        ]

    rows = fitted()
    assert [row["term"] for row in rows] == ["intercept", "log2(frequency)", "log2(article_length)"]
    assert (rows[0]["rests_on"], rows[0]["style"]) == ({"model": 60}, None)
    assert fitted("--log", "")[1]["term"] == "frequency"
