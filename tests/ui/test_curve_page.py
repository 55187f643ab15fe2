import threading

import pytest

from core.cli.main import main
from core.grading.examples import typed
from core.grading.grade import grade_reply
from core.ui import showcase
from tests.cli.test_curve import REPLY, continuing
from tests.support.servers import until

START = "Find the point of no return"


@pytest.fixture
def failure(store, endpoint):
    endpoint.script = continuing(fresh="Yes, it is <b>prime</b>.")
    store.add(
        [trial := grade_reply(typed("primes", "9677"), REPLY, model="openai:small", origin="live", finish="stop")]
    )
    return trial


def test_it_opens_on_a_false_claim_whose_curve_has_a_point_of_no_return(page):
    shown = page("why")
    assert "It was lost by the end of the first word" in shown.text
    (heading,) = [one.proto.body for one in shown.app.get("html") if 'class="sl-why-reply"' in one.proto.body]
    assert '<mark class="sl-false' in heading


def test_a_recorded_curve_is_one_choice_away(page):
    shown = page("why", run="recorded-curves-granite")
    assert "It was lost by the end of the first word" in shown.text
    shown.widget("selectbox", "Stored curves").set_value("recorded-curves-granite.32")
    assert "It was lost by the end of sentence 2" in shown.run().text


def test_continuations_stay_out_of_pooled_rates_and_of_the_showcase(page, store, monkeypatch):
    curves = {"recorded-curves-granite", "recorded-curves-smollm2"}
    assert curves <= store.shipped().keys()
    assert not curves & {*page("results").widget("multiselect", "Runs").value}
    monkeypatch.setattr(showcase, "store", lambda: store)
    monkeypatch.setattr(showcase, "recorded", lambda choice: tuple(store.find(choice)))
    assert not curves & {trial.run for trial in showcase.showcase("flights")}


def test_the_list_offers_a_curves_openings_only_within_its_run(page):
    def conditions(**link):
        return str(page("failures", **link).widget("multiselect", "Condition").options)

    assert "path would be" not in conditions()
    assert "path would be" in conditions(run="recorded-curves-granite")


def test_a_curve_is_started_stopped_and_resumed_and_its_link_lasts(page, endpoint, failure):
    go, script = threading.Event(), endpoint.script
    endpoint.script = lambda *asked: go.wait(60) and script(*asked)
    shown = page("why", trial=failure.id)
    assert "It makes 32 calls to openai:small" in shown.text
    try:
        shown.click(START).click("Stop")
    finally:
        go.set()
    until(lambda: "Stopped." in shown.run().text)
    assert "The curve is not finished" in shown.text
    shown.click("Resume the curve")
    until(lambda: "It was decided at the first word" in shown.run().text)
    assert shown.text.count("Yes, it is <b>prime</b>.") == 8
    assert page("why", run=f"curve-{failure.id[:8]}", cut="2").text.count("…So it is not prime.") == 8
    assert "has no cut '9'" in page("why", trial=failure.id, cut="9").text
    assert "has no curve 'gone'" in page("why", trial=failure.id, curve="gone").text


def test_a_model_that_cannot_continue_says_so(page, endpoint, failure):
    endpoint.always("Hello.")
    shown = page("why", trial=failure.id).click(START)
    until(lambda: "cannot continue this reply" in shown.run().text)
    assert "did not go on from a given opening" in shown.text


def test_a_visitor_sees_a_curve_once_it_is_listed_and_can_start_none(page, store, failure, monkeypatch):
    main(["curve", failure.id, "--model", "openai:PRIVATE", "--name", "mine"])
    monkeypatch.setenv("SNOWLAB_HOSTED", "true")
    shown = page("why", trial=failure.id)
    assert "PRIVATE" not in shown.text + str([box.options for box in shown.app.selectbox])
    store.list_run("mine", True)
    shown = page("why", trial=failure.id)
    assert "It was decided at the first word" in shown.text
    assert START not in [button.label for button in shown.app.button]


def test_an_imported_curve_opens_without_its_failure(page, store, failure, tmp_path):
    store.add([gone := failure.model_copy(update={"id": "gone", "run": "old"})])
    main(["curve", gone.id, "--model", "openai:small", "--name", "mine"])
    main(["export", "mine", str(tmp_path / "mine.jsonl")])
    store.delete_run("mine")
    store.delete_run("old")
    main(["import", str(tmp_path / "mine.jsonl"), "--name", "mine"])
    text = page("why", run="mine").text
    assert "a continuation in another failure's curve" in text
    assert "It was decided at the first word" in text
