"""A reload is a new session at the same address. A restart also empties what the server holds in memory."""

import threading

import pytest

from core import generate, grade
from core.records import Run
from core.store.filters import Filter
from core.ui.site import underway
from tests.engine.test_findings import thirds, trials
from tests.support.endpoint import chunk, snowballer
from tests.ui.test_interventions import finish
from tests.ui.test_risks import copied, words

OWN = Filter(run=(None,))


def address(shown):
    return dict(shown.app.query_params)


def restart():
    underway._lives.clear()
    underway._questions.clear()


@pytest.fixture
def go_on(endpoint):
    """Until this is set, the first reply stays unfinished."""
    event, first = threading.Event(), iter([True])

    def halting():
        yield chunk("No,")
        event.wait(120)
        yield chunk(" as 13 divides it.", finish="stop")

    endpoint.script = lambda prompt, _: halting() if next(first, False) else snowballer(prompt)
    yield event
    event.set()


def test_an_unasked_question_outlasts_a_reload_and_its_loss_is_told(page):
    shown = page("rules").click("New example")
    example = shown.app.session_state["stage.rules"].example
    assert page("rules", **address(shown)).app.session_state["stage.rules"].example == example
    restart()
    assert underway.QUESTION_GONE in page("rules", **address(shown)).text


def test_a_stream_is_taken_up_after_a_reload(page, asking, go_on, store):
    at = address(asking("primes").click("Ask"))
    again = page("primes", **at)
    assert again.widget("button", "Stop")
    go_on.set()
    again.finish("primes")
    (trial,) = store.find(OWN)
    for shown in again, page("primes", **at):
        assert shown.app.session_state["stage.primes"].trial == trial
        assert list(address(shown)) == ["trial"]


@pytest.mark.parametrize(
    ("name", "params", "button"), [("primes", {}, "Ask"), ("interventions", {"view": "cures"}, "")]
)
def test_a_stream_is_no_other_visitors_and_its_loss_is_told(page, asking, go_on, monkeypatch, name, params, button):
    shown = asking(name, **params, **({} if button else {"cure": "reason_first"})).click(button or "Try it")
    monkeypatch.setenv("SNOWLAB_HOSTED", "true")
    other = page(name, **address(shown))
    assert underway.ELSEWHERE in other.text and "Stop" not in [one.label for one in other.app.button]
    live = next(live for _, live in underway._lives.values() if live.running)
    restart()
    assert underway.BROKEN_OFF in page(name, **address(shown)).text
    go_on.set()
    live.wait()


def test_a_restart_between_reply_and_probes_is_told(page, store):
    store.add([trial := grade("Is 9677 a prime number?", "No, as 13 divides it.")])
    text = page("primes", asking=trial.id).text
    assert "The reply was saved, but the work on it broke off" in text and "13 × 744 + 5" in text


@pytest.mark.parametrize("asks", ["", " Let's think step-by-step."])
def test_a_pasted_failure_and_its_cures_stay_together(page, asking, endpoint, store, asks):
    endpoint.script = lambda *_: "Yes."
    store.add([failure := grade(f"Is 9677 a prime number?{asks}", "No, by my own sums.")])
    shown = asking("interventions", trial=failure.id, view="cures")
    assert "by my own sums" in shown.text
    shown.app.selectbox(key="cure").set_value("review")
    finish(shown.run().click("Try it"))
    again = page("interventions", **address(shown))
    assert again.app.selectbox(key="cure").value == "review"
    for one in again, page("interventions", **copied(shown)), page("interventions", trial=failure.id, view="cures"):
        assert "by my own sums" in one.text
        assert one.app.session_state["bench"].held["review"].model == "openai:small"


def test_a_step_by_step_recording_is_shown_and_linked(page, store):
    trial = next(store.find(Filter(style=("step_by_step",), outcome=("wrong",))))
    shown = page("interventions", trial=trial.id)
    assert (trial.response[:40] in shown.text, copied(shown)["trial"]) == (True, [trial.id])


def test_a_new_example_and_its_trials_outlast_a_restart(page, asking, store):
    shown = finish(asking("interventions", view="cures").click("New example").click("Ask it directly"))
    restart()
    assert page("interventions", **address(shown)).app.session_state["bench"].held == {"direct": next(store.find(OWN))}


def test_interventions_takes_up_a_stream(page, asking, go_on, store):
    store.add([failure := grade(generate("primes")[0].question, "No.")])
    shown = asking("interventions", trial=failure.id, view="cures", cure="reason_first").click("Try it")
    again = page("interventions", **address(shown))
    assert again.widget("button", "Stop")
    go_on.set()
    assert "as 13 divides it" in finish(again).text


@pytest.mark.parametrize("params", [{"cure": "gone"}, {"setting.beam": "99"}, {"setting.beam": "nan"}])
def test_a_bad_cure_is_named(page, params):
    shown = page("interventions", view="cures", **params)
    assert any('role="alert"' in element.proto.body for element in shown.app.get("html"))


def test_the_settings_of_a_fit_outlast_a_reload(page):
    shown = page("risks")
    shown.widget("toggle", "Standardised scale").set_value(True)
    assert copied(page("risks", **address(shown.run())))["task"] == ["rules"]
    shown.widget("selectbox", "Task").set_value("primes")
    shown.run().widget("slider", "Size").set_range(3000, 19000)
    shown.run()  # draws only the fit
    shown.run().widget("selectbox", "Outcome").set_value("wrong")
    again = page("risks", **address(shown.run()))
    assert (copied(again), words(again)) == (copied(shown), words(shown))
    assert (copied(again)["range.size"], copied(again)["outcome"]) == (["3000:19000"], ["wrong"])


def test_other_runs_outdate_a_task_with_no_complaint(page, store):
    store.open_run(Run(name="r"))
    store.add(trials("primes", 60, thirds, run="r"))
    shown = page("risks", task="rules", factor="rules", sample="50")
    shown.widget("multiselect", "Runs").set_value(["r"])
    for one in shown.run(), page("risks", **address(shown)):
        assert "in 20 of 60" in words(one) and "cannot be" not in words(one)


def test_the_list_keeps_its_page_and_a_trial_leads_back_to_it(page, store):
    shown = page("failures")
    shown.widget("number_input", "Page").set_value(2)
    again = page("failures", **address(shown.run()))
    assert again.widget("number_input", "Page").value == 2
    listed = store.matching(Filter(run=tuple(run.name for run in store.runs() if run.pooled)))
    trial = next(store.at(listed[100:101]))
    links = page(trial.task, trial=trial.id, browse="yes").app.get("page_link")
    assert [link.proto.query_string for link in links if link.proto.label == "Back to the list"] == ["page=2"]
    assert "page cannot be '0'" in page("failures", page="0").text


def test_the_list_of_snowballs_says_how_many_are_inconclusive(page, store):
    count = sum(trial.inconclusive == "control" for trial in store.find(Filter(snowballed=(True,))))
    assert f"{count} of these are marked Inconclusive" in page("failures", snowballed="yes").text
    assert "marked Inconclusive" not in page("failures", snowballed="yes", inconclusive="").text
