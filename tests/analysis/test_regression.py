from math import log

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from statsmodels.discrete.discrete_model import Logit

from core.analysis.curves import bins, calibration, curve
from core.analysis.design import Formula, Term
from core.analysis.regression import Coefficient, Interval, Z, fit
from core.errors import SnowlabError
from core.views.risks.fits import sentence

TRUE = {"intercept": -1.0, "rules": 0.2, "kind=b": -0.7}
BOTH = Formula("y", ("rules", "kind"))


def simulated(n, seed=0, copies=1):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"rules": random.integers(1, 13, n), "kind": random.choice(["a", "a", "b"], n), "q": range(n)})
    table["y"] = random.random(n) < expit(-1 + 0.2 * table["rules"] - 0.7 * (table["kind"] == "b"))
    return pd.concat([table] * copies, ignore_index=True)


def test_known_coefficients_are_recovered_with_their_sign():
    result = fit(simulated(40_000), BOTH)
    assert {one.name: one.coef for one in result.coefficients} == pytest.approx(TRUE, abs=0.05)
    assert (result.method, result.notes) == ("mle", [])
    assert sentence(result.coefficients[1]).startswith("With each step of 1 in rules, the odds are multiplied by 1.2")


@pytest.mark.parametrize(
    ("copies", "cluster", "least", "most"), [(1, None, 0.93, 0.97), (5, "q", 0.93, 0.97), (5, None, 0, 0.7)]
)
def test_intervals_cover_95_in_100_unless_repeats_go_unclustered(copies, cluster, least, most):
    fits = [fit(simulated(250, seed, copies), Formula("y", BOTH.factors, cluster)) for seed in range(300)]
    covered = [abs(one.coef - TRUE[one.name]) < Z * one.se for result in fits for one in result.coefficients]
    assert least < np.mean(covered) < most


def test_errors_and_marginal_effects_agree_with_statsmodels_own():
    result = fit(simulated(500), BOTH)
    plain = Logit(result.design.y, result.design.x).fit(disp=False)
    effects = plain.get_margeff(dummy=True)
    assert [one.se for one in result.coefficients] == pytest.approx(plain.bse)
    assert [one.p for one in result.coefficients] == pytest.approx(plain.pvalues)
    assert [one.marginal.value for one in result.coefficients[1:]] == pytest.approx(effects.margeff)
    assert [one.marginal.high for one in result.coefficients[1:]] == pytest.approx(effects.conf_int()[:, 1], abs=1e-6)


def test_scales():
    table = simulated(500).assign(huge=lambda t: t["rules"] * 1e15, power=lambda t: 2.0 ** t["rules"])
    slope = fit(table, Formula("y", ("rules",))).beta[1]
    assert fit(table, Formula("y", ("huge",))).beta[1] * 1e15 == pytest.approx(slope)
    assert fit(table, Formula("y", ("power",), log=("power",))).beta[1] == pytest.approx(slope)
    assert fit(table, Formula("y", ("rules",), standardise=True)).beta[1] == pytest.approx(slope * table["rules"].std())


def two_by_two(cells, copies=1):
    rows = [(x, y) for (x, y), n in zip([(0, 0), (0, 1), (1, 0), (1, 1)], cells, strict=True) for _ in range(n)]
    return pd.concat([pd.DataFrame(rows, columns=["x", "y"]).reset_index(names="q")] * copies, ignore_index=True)


@pytest.mark.parametrize("cells", [(20, 0, 0, 15), (12, 8, 0, 15)], ids=["complete", "quasi"])
def test_separation_falls_back_to_firth_which_adds_a_half_to_each_cell(cells):
    result = fit(two_by_two(cells), Formula("y", ("x",)))
    a, b, c, d = (n + 0.5 for n in cells)
    assert (result.method, result.beta[1]) == ("firth", pytest.approx(log(a * d / (b * c)), abs=1e-4))
    assert "Firth" in result.notes[-1]


def test_clustered_separation_does_not_pass_for_certainty():
    one = fit(two_by_two((12, 8, 0, 15), copies=4), Formula("y", ("x",), "q")).coefficients[1]
    assert one.se > 1.4
    assert 1e-4 < one.p < 0.05


def test_a_strong_effect_is_no_separation():
    table = pd.DataFrame({"x": np.linspace(-10, 10, 4000)})
    table["y"] = np.random.default_rng(0).random(4000) < expit(3 * table["x"])
    assert fit(table, Formula("y", ("x",))).method == "mle"


def test_what_is_left_out_is_named():
    table = simulated(400).assign(
        one=1, twice=lambda t: 2 * t["rules"] + 3, name=lambda t: t["q"].astype(str), zero=lambda t: t["q"]
    )
    table["rules"] = table["rules"].where(table.index > 4)
    result = fit(table, Formula("y", ("rules", "one", "twice", "name", "zero"), log=()))
    assert result.notes == [
        "Rows with missing values are left out: 5 of 400 (no value of rules in 5).",
        "one is left out: it is constant (1).",
        "name is left out: it has 395 different values, and at most 20 fit.",
        "twice is left out: it is collinear with rules.",
    ]
    assert np.isfinite([[one.coef, one.se, one.p] for one in result.coefficients]).all()
    assert "Too few events for firm estimates" in fit(simulated(25), BOTH).notes[0]


@pytest.mark.parametrize(
    ("change", "formula", "words"),
    [
        ({"y": True}, BOTH, "one outcome only"),
        ({"y": lambda t: t["q"] < 2}, BOTH, "Too few events"),
        ({"y": lambda t: t["rules"]}, BOTH, "must be 0 or 1"),
        ({"rules": None}, BOTH, "No row is left"),
        ({"rules": 3, "kind": "a"}, BOTH, "No factor is left.*rules.*constant"),
        ({"q": 1}, Formula("y", ("rules",), "q"), "Too few clusters"),
        ({}, Formula("y", ("__import__('os')",)), "There is no column"),
        ({}, Formula("y", ("y",)), "is the outcome"),
    ],
)
def test_a_meaningless_fit_is_refused(change, formula, words):
    with pytest.raises(SnowlabError, match=words):
        fit(simulated(100).assign(**change), formula)


def test_curves_and_bins():
    table = simulated(5000)
    result = fit(table, BOTH)
    found, line = bins(table["rules"], table["y"]), curve(result, "rules")
    assert sorted(row for one in found for row in one.rows) == list(table.index)
    assert all(one.observed.value == pytest.approx(table["y"][one.rows].mean()) for one in found)
    assert (line[0][0], line[-1][0]) == (1, 12)
    assert line[-1][1].low < 2 / 3 * expit(1.4) + 1 / 3 * expit(0.7) < line[-1][1].high
    assert all(abs(one.at - one.observed.value) < 0.05 for one in calibration(result))


@pytest.mark.parametrize(
    ("coef", "se", "words"),
    [
        (0.3436, 0.138, "1.41 (1.08 to 1.85), about +6.9 points"),
        (-0.0015874, 0.0175, "0.998 (0.965 to 1.033), under 0.1 points"),
        (0.00002, 0.000004, "1.000020 (1.000012 to 1.000028), under 0.1 points"),
        (5, 0.5, "148 (55.7 to 395)."),
    ],
)
def test_a_sentence_has_the_digits_that_its_interval_needs(coef, se, words):
    one = Coefficient(Term("word_count"), coef, se, Interval(coef / 5, 0, 0))
    assert f"in word count, the odds are multiplied by {words}" in sentence(one)
