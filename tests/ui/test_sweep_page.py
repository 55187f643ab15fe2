import threading

from core.cli.main import main
from tests.support.breaking import KNOWN, breaks_from
from tests.support.servers import until


def test_it_opens_on_the_recorded_sweep_and_the_failures_where_it_breaks(page):
    shown = page("sweep")
    assert "SmolLM2-360M-Instruct breaks at digits = 2" in shown.text
    assert "Recorded: local:" in shown.text
    assert "31 × 18 = 518" in set(shown.app.dataframe[0].value["Reply"])


def test_a_sweep_is_started_stopped_and_resumed(asking, page, endpoint):
    go, script = threading.Event(), breaks_from(KNOWN)
    endpoint.script = lambda *sent: go.wait(60) and script(*sent)
    shown = asking("sweep")
    shown.widget("selectbox", "Task").set_value("primes")
    assert "At most 100 calls to openai:small" in shown.run().text
    try:
        shown.click("Start").click("Stop")
    finally:
        go.set()
    until(lambda: "Stopped." in shown.run().text)
    shown.click("Resume")
    until(lambda: "small breaks at size = 2,000,000,000" in shown.run().text)
    assert set(shown.app.dataframe[0].value["Reply"]) == {"Yes.", "No, it is divisible by 13."}
    assert "No answer at this level was wrong" in page("sweep", run="sweep-primes-openai-small", level="2000000").text
    assert "asked nothing at the level '7'" in page("sweep", run="sweep-primes-openai-small", level="7").text
    assert "sweep-primes-openai-small" in page("runs").text


def test_a_visitor_sees_a_sweep_once_it_is_listed_and_can_start_none(page, endpoint, store, monkeypatch):
    endpoint.script = breaks_from(KNOWN)
    main(["sweep", "primes", "--model", "openai:PRIVATE", "--name", "mine", "--calls", "6"])
    monkeypatch.setenv("SNOWLAB_HOSTED", "true")
    hidden = page("sweep", run="mine").text
    assert ("no sweep named 'mine' that visitors can see" in hidden, "PRIVATE" in hidden) == (True, False)
    store.list_run("mine", True)
    shown = page("sweep", run="mine")
    assert "too few to tell where openai:PRIVATE breaks" in shown.text
    assert not {"Start", "Resume"} & {button.label for button in shown.app.button}
