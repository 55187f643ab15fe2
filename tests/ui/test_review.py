import pytest

from core import grade
from core.grading.grade import graded, pending
from core.records import Exchange
from tests.support import doubting
from tests.support.doubting import MAYBE_13, NO_ANSWER, PRIME, RIGHT, SUPPOSED, trial_of
from tests.support.endpoint import error


@pytest.fixture
def stored(store, monkeypatch):
    doubting.script(monkeypatch)

    def add(reply):
        store.add([trial := trial_of(reply).model_copy(update={"model": "openai:small"})])
        return trial

    return add


def shown_trial(shown):
    return shown.app.session_state["stage.primes"].trial


def test_one_click_makes_a_claim_that_can_be_asked_again_and_undone(asking, stored, store):
    trial = stored(MAYBE_13)
    shown = asking("primes", trial=trial.id)
    assert all(words in shown.text for words in ("needs review", SUPPOSED, "Is this a claim?"))
    assert "9677 = 13 × 744 + 5" in shown.click("Yes").text
    assert "Snowballed · needs review" in shown.click("Ask its claims again").finish("primes").text
    assert "needs review" not in shown.click("No").text
    assert "doubts settled by a person" in shown.text
    shown.click("Undo").click("Undo")
    assert (store.get(trial.id).doubts, store.get(trial.id).resolutions) == (trial.doubts, ())


def test_words_that_could_not_be_read_ask_for_the_claims_parts(page, stored):
    shown = page("primes", trial=stored(MAYBE_13).id)
    assert "A factor claim needs its divisor" in shown.click("Add the claim").text
    shown.widget("text_input", "Divisor or product").set_value("7")
    assert "Read by a person as a claim: 7 divides 9677" in shown.click("Add the claim").text


def test_an_unread_answer_offers_the_tasks_answers(page, stored):
    shown = page("primes", trial=stored(NO_ANSWER).id)
    assert {"Yes", "No", "No clear answer"} < {button.label for button in shown.app.button}
    assert "Read by a person as the answer Yes" in shown.click("Yes").text
    assert shown_trial(shown).outcome == "correct"


@pytest.mark.parametrize(("dropped", "false"), [(True, 0), (False, 1)])
def test_a_whole_correction_settles_the_doubts(page, stored, dropped, false):
    shown = page("primes", trial=stored(MAYBE_13).id)
    assert shown.widget("checkbox", "Drop").value
    shown.widget("checkbox", "Drop").set_value(dropped)
    assert "Doubts: 2." in shown.click("Save the correction").text
    assert (shown_trial(shown).needs_review, len(shown_trial(shown).false_claims)) == (False, false)
    assert "2 open doubts" in shown.click("Go back to the original").text


@pytest.mark.usefixtures("hosted")
def test_a_visitor_settles_a_doubt_on_a_copy(page, stored, store):
    trial = stored(RIGHT)
    shown = page("primes", trial=trial.id)
    assert "a copy of your own" in shown.text
    copy = shown_trial(shown.click("No"))
    assert store.get(trial.id) == trial
    assert copy.id != trial.id
    assert copy.needs_review is False
    assert shown_trial(shown.click("Undo")).id == copy.id


@pytest.mark.parametrize("visitor", [False, True])
def test_a_probes_reading_is_corrected_and_restored(page, store, request, visitor):
    if visitor:
        request.getfixturevalue("hosted")
    trial = grade(PRIME, "No, it is divisible by 13.")
    asked = (
        Exchange(prompt=prompt, response=reply) for prompt, reply in zip(pending(trial), ("Hmm", "Yes"), strict=True)
    )
    store.add([trial := graded(trial, asked=tuple(asked))])
    shown = page("primes", trial=trial.id)
    assert "Inconclusive" in shown.text

    def press(label):
        shown.app.session_state["probes"] = True
        shown.run().app.session_state["probes"] = True
        return shown.click(label).text

    text = press("It rejects it")
    assert all(words in text for words in ("Snowballed", "Our reading was “Unclear”"))
    assert (store.get(trial.id) == trial) == visitor
    assert "Inconclusive" in press("Undo the correction")


def test_the_presenter_holds_doubts_back_with_the_claims(page, stored):
    trial = stored(RIGHT)
    second, third, last = (page("present", trial=trial.id, beat=beat) for beat in "234")
    assert not any('<mark class="sl-doubt"' in element.proto.body for element in second.app.get("html"))
    assert (SUPPOSED in third.text, "Needs review" in last.text) == (True, True)


def test_the_sidebars_model_settles_what_it_can_and_a_person_overrules_it(asking, stored, endpoint):
    shown, label = asking("primes", trial=stored(MAYBE_13).id), "Have the model settle the doubts"
    endpoint.always(error(401))
    assert "refused the key" in shown.click(label).text + shown.finish("primes").text
    endpoint.always("Yes.")
    text = shown.click(label).finish("primes").text
    assert all(words in text for words in ("Read by openai:small as a claim: 13 divides", "its reply decides nothing"))
    assert shown.widget("button", label).disabled
    assert "Overruled. Read by openai:small" in shown.click("No").text
    assert shown_trial(shown).false_claims == []
