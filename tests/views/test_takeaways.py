"""The sentences that lead Risk factors and Results."""

import html
import re

import pytest

from core.analysis.design import Formula
from core.analysis.rates import cells
from core.engine import studies
from core.engine.findings import find
from core.views.results import takeaway as of_results
from core.views.risks.takeaway import takeaway
from tests.engine.test_findings import thirds, trials


def text(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", markup))


def two_groups(model, low, high, events, n=100):
    return [f"{model},{int(i < k)},{x}" for x, k in zip((low, high), events, strict=True) for i in range(n)]


def of_table(rows, **formula):
    study = studies.of_file("t.csv", "\n".join(["model,failed,x", *rows]).encode())
    return takeaway([find(study, label, study.checked(Formula("failed", ("x",), **formula))) for label in study.tables])


@pytest.mark.parametrize(
    ("low", "high", "formula", "said"),
    [
        (2, 3, {}, "each rise of 1 in x multiplies the odds of “failed” by 4.00 (95% interval: 2.14 to 7.49)."),
        (3, 2, {}, "each rise of 1 in x multiplies the odds of “failed” by 0.250"),
        (2, 8, {"log": ("x",)}, "each doubling of x multiplies the odds of “failed” by 2.00"),
        (0, 2, {"log": ("x",)}, "each rise of 1 in x multiplies the odds of “failed” by 2.00"),
        (0, 400, {}, "each rise of 100 in x multiplies the odds of “failed” by 1.41"),
        (2, 8, {"log": ("x",), "standardise": True}, "standard deviation in the logarithm of x multiplies"),
        ("cat", "dog", {}, "changing x from “cat” to “dog” multiplies the odds of “failed” by 4.00"),
    ],
)
def test_each_kind_of_factor_has_its_own_step(low, high, formula, said):
    words = text(of_table(two_groups("m", low, high, (20, 50)), **formula))
    assert said in words and "association" in words and "rough" not in words


def test_the_odds_are_also_given_as_risks():
    assert "A risk of 35% would become 68%." in text(of_table(two_groups("m", 2, 3, (20, 50))))


def test_every_model_has_its_line_and_the_clearest_leads():
    groups = {"a": (30, 32), "b": (20, 50), "<i>c</i>": (0, 0), "d": (0, 5)}
    drawn = of_table([row for model, events in groups.items() for row in two_groups(model, 2, 3, events)])
    words = text(drawn)
    assert words[2:].startswith("For b, each rise") and "clearest of 3 effects" in words
    assert "For a, the data cannot tell whether each rise of 1 in x raises or lowers" in words
    assert "For <i>c</i>, there is no fit." in words and "<i>" not in drawn
    assert words.count("this is rough") == 1


def test_no_effect_is_claimed_without_evidence():
    unclear = text(of_table(two_groups("m", 2, 3, (30, 32))))
    assert "cannot tell" in unclear and "multiplies" not in unclear and "would become" not in unclear
    assert "give no fit" in of_table(two_groups("m", 2, 3, (0, 0)))


def test_a_task_names_its_unit_and_says_when_conditions_share_a_fit():
    def many(i, example):
        return example.factors["rules"] + i % 4 > 6

    made = [*trials("rules", 100, many), *trials("rules", 40, many, style="step_by_step")]
    study = studies.of_trials([*made, *trials("rules", 40, thirds, style="guard")])["rules"]
    adjusted, pooled = (
        text(takeaway([find(study, "m", Formula("hallucinated", factors))]))
        for factors in (("rules", "condition"), ("rules",))
    )
    assert "each extra rule multiplies the odds of a hallucination" in adjusted
    assert "which the fit allows for" in adjusted and "may not allow" in pooled
    assert len(study.tables["m"]) == 140


def test_results_lead_with_a_models_own_direct_replies(store):
    def run(name, n, wrong, **fields):
        made = trials("primes", n, thirds, run=name, **fields)
        return [one.model_copy(update={"outcome": "wrong"}) if i < wrong else one for i, one in enumerate(made)]

    store.add([*run("small", 4, 4), *run("main", 10, 6), *run("guarded", 30, 0, style="guard")])
    store.add([*run("steered", 20, 1, effort="high"), *run("steps", 20, 2, style="step_by_step")])
    found = cells(store.counts())
    assert [cell.series.run for cell in of_results.plainest(found)] == ["main"]
    assert "On Primes, m was wrong in 6 of 10 clear answers (60%)." in of_results.of_snowballs(found)
    assert "m hallucinated in 4 of 10 replies" in of_results.of_hallucinations(found)
    compared = of_results.of_conditions([cell for cell in found if cell.series.style != "guard"])
    assert "2 of 20 clear answers (10%) with “step by step”; 6 of 10 clear answers (60%) asked directly" in compared
