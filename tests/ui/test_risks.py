import html
import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest

from core.engine.studies import of_trials
from core.records import Run
from core.store.filters import Filter
from core.views.risks.factors import meaning
from tests.engine.test_findings import thirds, trials


def components(shown):
    return [json.loads(element.proto.json) for element in shown.app.get("bidi_component")]


def words(shown):
    charts = "".join(data.get("html", "") for data in components(shown))
    return shown.text + html.unescape(re.sub(r"<[^>]+>", "", charts))


def copied(shown):
    url = next(data["url"] for data in components(shown) if "url" in data)
    return parse_qs(urlsplit(url).query, keep_blank_values=True)


@pytest.mark.parametrize(
    ("view", "charts", "said"),
    [
        ("curves", 0, "the odds are multiplied by"),
        ("coefficients", 2, "*** p < 0.001"),
        ("calibration", 1, "diagonal"),
        ("what_if", 0, "Predicted risk"),
        ("toy", 0, "made-up numbers"),
    ],
)
def test_each_view_is_full_on_first_start(page, view, charts, said):
    shown = page("risks", view=view)
    assert (len(shown.app.get("plotly_chart")), said in words(shown)) == (charts, True)


def test_sliders_refit(page):
    shown = page("risks", task="primes")
    before = words(shown)
    shown.widget("slider", "Size").set_range(5000, 15000)
    assert words(shown.run()) != before
    assert not shown.app.slider  # only the fit was drawn again
    shown.run().widget("slider", "Size").set_range(5000, 5001)
    assert "No row is left" in words(shown.run())


def test_a_link_holds_every_setting_and_gives_the_same_fit(page):
    shown = page("risks", task="primes")
    shown.widget("slider", "Size").set_range(3000, 19000)
    shown.widget("toggle", "Log scale").set_value(True)
    params = copied(shown.run())
    assert {"view", "data", "run", "task", "model", "outcome", "factor", "standardise", "sample"} < params.keys()
    assert (params["range.size"], params["log"]) == (["3000:19000"], ["yes"])
    again = page("risks", **params)
    assert (words(again), copied(again)) == (words(shown), params)


def test_a_bad_link_says_so(page):
    bad = {"outcome": "**x**", "factor": "colour", "range.size": "9:nan", "sample": "-1", "log": "2", "view": "pie"}
    said = words(page("risks", task="primes", **bad))
    assert all(f"This link's {name} cannot be {value!r}" in said for name, value in bad.items())
    assert "the odds are multiplied by" in said


def test_a_guards_run_stays_out_of_the_default_fit(page, store):
    before = words(page("risks"))
    store.open_run(Run(name="g", origin="recorded", settings={"styles": ["direct", "guard:9"]}))
    model = next(store.find(Filter(run=("recorded-granite-rules",)))).model
    for style in "direct", "guard:9":
        store.add(trials("rules", 20, thirds, run="g", model=model, style=style))
    assert words(page("risks")) == before
    assert "in 7 of 20" in words(page("risks", run="g", task="rules"))


def test_a_visitor_never_gets_the_owners_fit(page, store, monkeypatch):
    store.open_run(Run(name="private"))
    store.add(trials("rules", 40, thirds, run="private", model="secret-model"))
    assert "secret-model" in words(page("risks", run="private", task="rules"))
    monkeypatch.setenv("SNOWLAB_HOSTED", "true")
    said = words(page("risks", run="private", task="rules"))
    assert ("secret-model" in said, "This link's run cannot be" in said) == (False, True)


def test_the_toys_raw_rates_swap_places(page):
    shown = page("risks", view="toy")
    assert "Model A42%10%50%Model B30%20%70%" in shown.text
    shown.widget("slider", "Hard questions in Model A's test").set_value(20)
    assert "Model A18%10%50%Model B30%20%70%" in shown.run().text


def test_make_one_like_this(page):
    shown = page("risks", task="primes", view="what_if", **{"at.label": "no", "at.size": "15000"})
    example = shown.click("Make one like this").app.session_state["stage.primes"].example
    assert (example.truth, example.factors["size"]) == ("no", pytest.approx(15_000, rel=0.05))


@pytest.mark.parametrize(
    ("task", "wanted"),
    [
        ("counterfactuals", {"likelihood_fall": 12}),
        ("rules", {"rules": 6, "arguments": 3}),
        ("terms", {"frequency": 6}),
    ],
)
def test_make_one_like_this_on_paper_2s_pages(page, store, task, wanted):
    store.open_run(Run(name="r"))
    store.add(trials(task, 80, thirds, run="r"))
    at = {f"at.{name}": str(value) for name, value in wanted.items()}
    shown = page("risks", run="r", task=task, view="what_if", factor=list(wanted), **at)
    example = shown.click("Make one like this").app.session_state[f"stage.{task}"].example
    assert {name: example.factors[name] for name in wanted} == pytest.approx(wanted, abs=0.5)


@pytest.mark.parametrize(("params", "task"), [({}, "rules"), ({"factor": "likelihood_fall"}, "counterfactuals")])
def test_the_page_opens_on_rules_and_an_older_link_keeps_its_task(page, params, task):
    shown = page("risks", **params)
    assert (copied(shown)["task"], "cannot be" in words(shown)) == ([task], False)


def test_each_shipped_factor_is_explained(page, store):
    studies = of_trials(store.find(Filter()))
    named = [(task, name) for task, study in studies.items() for name in (*study.factors, *study.confounders)]
    assert len(studies) >= 9 and [pair for pair in named if not meaning(*pair)] == []
    assert "Likelihood fallHow much less likely" in words(page("risks", task="counterfactuals"))
    assert meaning(None, "label") == ""  # in a table of one's own, it could be anything
