import threading

from core.store.filters import Filter
from tests.support.endpoint import MockEndpoint, error, snowballer
from tests.support.servers import until


def ended(shown):
    until(lambda: "trials are done" in shown.run().text)
    return shown


def capped(shown):
    shown.widget("number_input", "Cap on calls").set_value(10)
    return ended(shown.click("Start"))


def test_after_a_reload_a_run_resumes_at_the_address_that_was_typed(asking, page, endpoint):
    with MockEndpoint() as typed:
        shown = asking("runs")
        shown.widget("text_input", "Address").set_value(typed.url)
        capped(shown.run())
        reloaded = page("runs")
        assert f"began at {typed.url}, so it goes on there" in reloaded.text
        assert "20 of 20 trials are done" in ended(reloaded.click("Resume")).text
        assert (len(typed.requests), endpoint.requests) == (60, [])


def test_a_run_can_follow_its_server(asking, page, endpoint):
    with MockEndpoint() as typed:
        shown = asking("runs")
        shown.widget("text_input", "Address").set_value(typed.url)
        capped(shown.run())
    ended(page("runs").click("Resume at the sidebar's address"))
    assert len(endpoint.requests) == 50


def test_a_run_that_another_tab_resumed_is_not_deleted(asking, store, endpoint):
    stale, go = capped(asking("runs")), threading.Event()
    endpoint.script = lambda prompt, _: go.wait(60) and snowballer(prompt)
    other = asking("runs").click("Resume")
    try:
        assert "Nothing was deleted" in stale.click("Delete this run").text
    finally:
        go.set()
    assert "20 of 20 trials are done" in ended(other).text
    assert len(store.matching(Filter(run=("my-run",)))) == 20


def test_a_card_counts_failed_calls_and_doubts(asking, endpoint):
    endpoint.always(error(400))
    shown = asking("runs")
    shown.widget("number_input", "Questions for each task").set_value(3)
    text = ended(shown.run().click("Start")).text
    assert "Failed calls: 3. Need review: 0." in text
    assert "After review" in text


def test_a_run_compares_efforts_and_system_prompts(asking, store):
    shown = asking("runs")
    shown.widget("number_input", "Questions for each task").set_value(1)
    shown.widget("multiselect", "Reasoning efforts").set_value(["default", "none"])
    shown.widget("text_area", "System prompt").set_value("Be brief.")
    shown.widget("toggle", "Compare it with another, or with none").set_value(True)
    assert "4 of 4 trials are done" in ended(shown.run().click("Start")).text
    asked = {(trial.effort, trial.system) for trial in store.find(Filter(run=("my-run",)))}
    assert asked == {(effort, system) for effort in (None, "none") for system in (None, "Be brief.")}
