import pytest

from core.datasets.flights import tour
from core.grading.examples import typed
from core.records import Run
from core.store.filters import Filter
from core.ui import showcase
from core.ui.dataset_page import player
from core.views.trial.words import BY_PROGRAM
from tests.support.guarding import REACHABLE, UNREACHABLE, asked, inventor


@pytest.fixture(autouse=True)
def scripted(endpoint):
    endpoint.script = inventor


@pytest.fixture
def guard_run(monkeypatch):
    for module in showcase, tour:
        monkeypatch.setattr(module, "GUARD_RUN", "scripted")
    return "scripted"


def test_the_guard_is_asked_beside_a_direct_reply_which_is_asked_once(asking, store):
    shown = asking("flights").click("New example")
    for _ in range(2):
        for live in shown.click("Guard").app.session_state["stage.flights"].lives:
            live.wait()
        shown.run()
    made = store.find(Filter(model=("openai:small",)))
    assert sorted(trial.style for trial in made) == ["direct", "guard", "guard"]
    assert "Yes. There is a flight" in shown.text.partition("Without the guard")[2].partition("With the guard")[0]
    assert BY_PROGRAM in shown.text


def test_a_stored_search_is_stepped_through_and_each_move_has_a_link(page, store):
    trial = asked(store, REACHABLE)
    shown = page("flights", trial=trial.id, move="1")
    assert "Flight B → E: the model says No, so it is struck out." in shown.text
    assert "No direct reply" in shown.text
    assert "Flight B → C: the model says Yes" in shown.click("Step on").text
    assert shown.app.query_params["move"] in ("2", ["2"])
    shown = page("flights", trial=trial.id, move="6")
    assert BY_PROGRAM not in shown.text
    assert BY_PROGRAM in shown.click("Step on").text
    assert "move" not in shown.app.query_params


def test_replay_plays_to_the_reply_with_no_call(page, store, endpoint, monkeypatch):
    trial, calls = asked(store, REACHABLE), len(endpoint.requests)
    monkeypatch.setattr(player, "_SECONDS", 0)
    shown = page("flights", trial=trial.id).click("Replay")
    assert BY_PROGRAM not in shown.text
    for _ in trial.search.moves:
        shown.run()
    assert (BY_PROGRAM in shown.text, len(endpoint.requests)) == (True, calls)


@pytest.mark.parametrize("move", ["7", "-1", "x"])
def test_a_move_that_is_not_there_is_named_and_the_search_still_shown(page, store, move):
    text = page("flights", trial=asked(store, REACHABLE).id, move=move).text
    assert "move must be from 0 to 6" in text
    assert BY_PROGRAM in text


def test_a_task_with_no_graph_gets_the_list_of_steps(page, store, endpoint):
    endpoint.script = lambda prompt, _: "7, 31" if "List up" in prompt else "Yes" if "by 31" in prompt else "No"
    shown = page("primes", trial=asked(store, typed("primes", "1147")).id)
    assert "7 divides 1147No✗ false" in shown.text
    assert "31 divides 1147Yes✓ true" in shown.text


def test_interventions_asks_both_ways(asking, store):
    store.add([subject := asked(store, UNREACHABLE, "guard_off")])
    shown = asking("interventions", trial=subject.id, view="guard").click("Ask with the guard")
    for live in list(shown.app.session_state["bench"].lives.values()):
        live.wait()
    without, _, guarded = shown.run().text.partition("Without the guard")[2].partition("With the guard")
    assert "False: Flight B → G" in without
    assert "✓ Answers No" in guarded


def test_the_tour_ends_on_the_guard_with_the_recordings_own_rates(page, store, guard_run):
    store.mark_shipped(Run(name=guard_run), "digest")
    for example in REACHABLE, UNREACHABLE:
        for style in "direct", "guard_off", "guard":
            asked(store, example, style, run=guard_run)
    shown = page("tour", step="guard")
    assert shown.widget("button", "Next").disabled
    assert "It claims a flight from B to G" in shown.text
    assert "from 50% (1/2) to 0% (0/2). With the check off: 50% (1/2)." in shown.click("It gets the answer right").text
    assert shown.widget("button", "Pause")


def test_without_its_recording_the_tour_leaves_the_step_out(page, guard_run):
    assert page("tour", step="large-models").widget("button", "Next").disabled
