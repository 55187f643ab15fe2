import re
import threading
from urllib.parse import parse_qs

import pytest

from core.cli.main import main
from core.grading.examples import typed
from core.grading.grade import grade_reply
from core.ui.risks import choices
from tests.support.servers import until

RECORDED = "recorded-grid-ea5543c5"


@pytest.fixture
def failure(store):
    store.add([trial := grade_reply(typed("primes", "9677"), "No, it is divisible by 13.")])
    return trial


def cells(shown):
    grids = "".join(one.proto.body for one in shown.app.get("html") if 'class="sl-reruns"' in one.proto.body)
    return re.findall(r'href="\./(\w+)\?trial=(\w+)"', grids)


def test_it_leads_to_the_recorded_grid_whose_cells_open_their_trials(page, store):
    (query,) = [link.proto.query_string for link in page("why").app.get("page_link") if "grid" in link.proto.label]
    shown = page("why", **parse_qs(query))
    assert "For SmolLM2-360M-Instruct, the failure is robust: 12 of 12 reruns are wrong" in shown.text
    assert "Recorded on" in shown.text
    assert [(task, store.get(trial).repeat) for task, trial in cells(shown)] == [("flights", i) for i in range(13)]


def test_a_grid_is_started_stopped_and_resumed_and_its_link_lasts(asking, page, endpoint, failure):
    go = threading.Event()
    endpoint.script = lambda *_: go.wait(60) and "Yes."
    shown = asking("why", trial=failure.id)
    assert "It asks for 13 replies: 13 from openai:small." in shown.text
    try:
        assert "… waiting" in shown.click("Ask again with small changes").text
        shown.click("Stop")
    finally:
        go.set()
    until(lambda: "Stopped." in shown.run().text)
    shown.click("Resume")
    until(lambda: "the failure is a fluke: 0 of 12 reruns are wrong" in shown.run().text)
    assert len(cells(page("why", trial=failure.id))) == len(cells(page("why", run=f"grid-{failure.id[:8]}"))) == 13


def test_a_visitor_sees_a_grid_once_it_is_listed_and_can_start_none(page, endpoint, store, failure, monkeypatch):
    main(["grid", failure.id, "--model", "openai:PRIVATE"])
    monkeypatch.setenv("SNOWLAB_HOSTED", "true")
    assert "PRIVATE" not in page("why", trial=failure.id).text
    store.list_run(f"grid-{failure.id[:8]}", True)
    shown = page("why", trial=failure.id)
    assert "For openai:PRIVATE, the failure is robust" in shown.text
    assert not {"Ask again with small changes", "Resume"} & {button.label for button in shown.app.button}


def test_a_link_to_nothing_says_so(page):
    assert "names no trial" in page("why", trial="gone").text
    assert "There is no such grid or curve" in page("why", run="recorded-granite").text


def test_a_grid_stays_out_of_pooled_rates(page, store, monkeypatch):
    assert RECORDED in store.shipped()
    assert RECORDED not in page("results").widget("multiselect", "Runs").value
    assert RECORDED not in page("interventions", view="scoreboard").widget("selectbox", "Run").options
    monkeypatch.setattr(choices, "store", lambda: store)
    assert set(store.shipped()) - set(choices.shipped_runs()) >= {RECORDED}
