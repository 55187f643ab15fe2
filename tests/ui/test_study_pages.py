import pytest

from core.store.filters import Filter
from tests.support.doubts import SECOND_READER, doubt
from tests.support.endpoint import snowballer
from tests.support.servers import until


@pytest.mark.parametrize(
    ("view", "charts", "words"),
    [
        ("overview", 1, "that it rejected when asked again"),
        ("figure2", 3, "rejects true claims too"),
        ("figure3", 3, "GPT-4's alone"),
        ("figure4", 3, "the figure for 0.9"),
        ("tables", 6, "needs 105/153"),
        ("rates", 0, "Discernment"),
        ("compare", 0, "McNemar"),
        ("nonsense", 3, "cannot be 'nonsense'"),
    ],
)
def test_results_are_full_on_first_start(page, view, charts, words):
    shown = page("results", view=view)
    assert (len(shown.app.get("plotly_chart")), words in shown.text) == (charts, True)


def test_results_open_on_one_chart_and_an_older_link_keeps_its_figure(page):
    shown = page("results")
    assert len(shown.app.get("plotly_chart")) == 1
    shown.app.multiselect(key="results.runs").set_value(["recorded-granite-rules"])
    assert "On Rules, granite-3.3-2b-instruct at temperature 1 hallucinated in" in shown.run().text
    assert set(shown.app.query_params) == {"run", "view"}
    assert len(page("results", run="recorded-granite").app.get("plotly_chart")) == 3


def test_failures_keeps_its_filters_in_the_address(page, store):
    shown = page("failures", task="primes", snowballed="yes")
    count = len(store.matching(Filter(task=("primes",), snowballed=(True,))))
    assert f"{count} trials" in shown.text
    outcomes = {label.partition(" · ")[0] for label in shown.app.dataframe[0].value["Outcome"]}
    assert outcomes - {"Needs review"} == {"Inconclusive"}  # on primes, the controls were rejected too
    shown.app.multiselect(key="filter.kind").select("flight")
    assert "No trial fits" in shown.run().text
    assert set(shown.app.query_params) == {"task", "snowballed", "kind"}


def test_a_bad_filter_in_a_link_is_named(page):
    assert "snowballed cannot be 'maybe'" in page("failures", snowballed="maybe").text


def test_a_run_is_forecast_capped_and_resumed_from_another_tab(asking, store, endpoint):
    from core.ui.runs.jobs import job_named

    shown = asking("runs")
    assert "20 calls to make" in shown.text
    shown.widget("number_input", "Cap on calls").set_value(10)
    shown.click("Start")
    until(lambda: not job_named("my-run").running)
    assert "The cap of 10 calls was reached" in shown.run().text

    later = asking("runs").click("Resume")
    until(lambda: not job_named("my-run").running)
    assert "20 of 20 trials are done" in later.run().text
    assert len(endpoint.requests) == 60
    later.widget("number_input", "Seed").set_value(3)
    assert "seed was 0 and is now 3" in later.run().text
    assert "20 calls to make" in later.click("Delete this run").text
    assert (store.matching(Filter(run=("my-run",))), len(store.matching()) > 0) == ([], True)


def test_a_run_can_have_a_second_reader(asking, store, endpoint, monkeypatch):
    doubt(monkeypatch, "flights", "Fly", topic="answer")
    endpoint.script = lambda prompt, _: 'Yes\n"Yes"' if prompt.startswith(SECOND_READER) else snowballer(prompt)
    shown = asking("runs")
    reader = shown.widget("selectbox", "Who settles doubts")
    reader.set_value(reader.options[0])
    assert "Each doubt in a new reply adds a call" in shown.run().text
    shown.click("Start")
    until(lambda: "20 of 20 trials are done" in shown.run().text)
    assert [trial.read_by for trial in store.find(Filter(run=("my-run",)))] == ["model"] * 20


def test_the_data_page_gives_credit_before_any_download(page):
    text = page("data").text
    assert ("No licence is stated" in text, "Licence: Apache-2.0" in text) == (True, True)
