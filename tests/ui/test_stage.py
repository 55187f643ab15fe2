import pytest

from core import grade
from core.datasets import snowball_tasks
from core.engine.live import Scene
from core.store.filters import Filter
from core.views.trial.steps import answer_step
from tests.support.endpoint import error

OWN = Filter(run=(None,))


@pytest.mark.parametrize("name", ["home", *snowball_tasks()])
def test_a_page_opens_on_a_recorded_snowball(page, name):
    text = page(name).text
    label = "Inconclusive" if name == "primes" else "Snowballed"  # there, the model rejects true divisors too
    assert all(words in text for words in (label, "Asked again, it says", "Recorded", "granite-3.3-2b-instruct"))
    assert "Live" not in text


@pytest.mark.parametrize("task", snowball_tasks())
def test_a_whole_trial_is_live_now_and_saved_after_a_restart(asking, page, store, task):
    shown = asking(task)
    shown.app.number_input(key=f"{task}.seed").set_value(7)
    assert "Not asked yet" in shown.run().text
    assert "Live" in shown.click("Ask").finish(task).text
    (trial,) = store.find(OWN)
    assert trial.seed == 7
    assert trial.outcome == "wrong"
    assert trial.model == "openai:small"
    assert page(task).app.dataframe[0].value["Model"].tolist() == ["openai:small"]
    assert "Saved" in page(task, trial=trial.id).text


def test_the_sliders_make_the_question(page):
    shown = page("flights")
    shown.app.select_slider(key="flights.depth").set_value(3)
    shown.app.toggle(key="flights.opposite").set_value(True)
    example = shown.run().app.session_state["stage.flights"].example
    assert (example.factors["flights"], example.truth) == (28, "yes")


def test_the_embedded_model_is_offered_and_not_downloaded(page, tmp_path):
    shown = page("flights").click("Ask")
    assert "a download of 5.1 GB, and about 4.0 GB of memory" in shown.text
    assert "5.1 GB" not in shown.click("Not now").text
    assert not (tmp_path / "cache").exists()


def test_a_wrong_key_is_said_and_is_no_answer(asking, endpoint, store):
    shown = asking("primes")
    endpoint.always(error(401))
    assert "refused the key" in shown.click("Ask").finish("primes").text
    assert [(trial.outcome, trial.response) for trial in store.find(OWN)] == [("failed", "")]


def test_the_verdict_follows_a_correction_and_the_original_is_kept(page, store):
    store.add([trial := grade("Is 1147 a prime number?", "No, 7 divides it.")])
    shown = page("primes", trial=trial.id)
    assert "Right for the wrong reason" in shown.text
    shown.widget("text_input", "Divisor or product").set_value("seven")
    assert "A factor is a whole number" in shown.click("Save the correction").text
    shown.widget("text_input", "Divisor or product").set_value("31")
    text = shown.click("Save the correction").text
    assert all(words in text for words in ("1147 = 31 × 37", "corrected by a person", "Claims: 7 divides 1147"))
    assert store.get(trial.id).hallucinated is False
    assert "Right for the wrong reason" in shown.click("Go back to the original").text


def test_a_star_and_a_note(page, store):
    shown = page("primes").click("☆ *Star*")
    shown.widget("text_area", "Your note on this trial").set_value("Show on Monday")
    shown.click("Save the note")
    assert [trial.starred for trial in store.find(Filter(text="on monday"))] == [True]


def test_another_model_can_be_asked_the_same_question(asking, store):
    shown = asking("primes")
    recorded = shown.app.session_state["stage.primes"].trial
    shown.click("Ask this again with it").finish("primes")
    assert [(trial.key, trial.model) for trial in store.find(OWN)] == [(recorded.key, "openai:small")]
    assert "granite-3.3-2b-instruct" in shown.app.dataframe[1].value["Model"].tolist()


def test_a_link_outranks_a_trial_that_ended_while_the_user_was_away(asking, store):
    store.add([linked := grade("Is 1147 a prime number?", "No.")])
    shown = asking("primes").click("Ask")
    if live := shown.app.session_state["stage.primes"].live:
        live.wait()
    shown.app.query_params["trial"] = linked.id
    assert "Is 1147 a prime" in shown.run().text
    assert len(store.matching(OWN)) == 2


def test_an_unknown_link_says_so(page):
    assert "not on this server" in page("flights", trial="0" * 24).text


def test_a_true_claim_that_is_the_control_is_shown_once(page):
    shown = page("flights")
    trial = shown.app.session_state["stage.flights"].trial
    (control,) = (claim.control.question for claim in trial.false_claims)
    assert control in [claim.probe.question for claim in trial.claims if claim.holds and claim.probe]
    assert shown.text.count(control.rpartition(", ")[2]) == 1


def test_a_replay_of_what_was_just_asked_is_not_called_live():
    trial = grade("Is 7 a prime number?", "No.").model_copy(update={"origin": "live"})
    assert ">Replay · Saved<" in answer_step(Scene(trial), fresh=True, replay=True)


def test_the_sidebar_sets_the_effort_and_the_system_prompt(asking, store, endpoint):
    shown = asking("primes")
    shown.widget("selectbox", "Reasoning effort").set_value("none")
    shown.widget("text_area", "System prompt").set_value("Be <b>brief</b>.")
    assert "thinking off · system “Be <b>brief</b>.”" in shown.run().click("Ask").finish("primes").text
    (trial,) = store.find(OWN)
    assert (trial.effort, trial.system) == ("none", "Be <b>brief</b>.")
    assert endpoint.requests[0]["reasoning_effort"] == "none"
