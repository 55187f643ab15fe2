import pytest

from core import grade
from core.engine.pasting import to_copy
from core.grading.examples import first_example
from core.grading.grade import grade_reply, graded, pending
from core.records import Exchange, Run
from core.store.filters import Filter
from tests.support.endpoint import snowballer
from tests.support.servers import until


@pytest.fixture
def pasted(store):
    store.add([trial := grade("Is 9677 a prime number?", "No, it is divisible by 13.")])
    return trial


def paste(shown, *replies):
    for number, reply in enumerate(replies, 1):
        shown.widget("text_area", f"Its reply to message {number}").set_value(reply)
    return shown.click("Save the replies")


def copied(shown):
    return [code.value for code in shown.app.code]


def test_pasted_probes_give_a_verdict_that_outlasts_a_reload(page, pasted):
    shown = page("primes", trial=pasted.id)
    first, second = copied(shown)
    assert {first, second} == {*pending(pasted)}
    assert "Messages to copy into new chats: 2." in shown.text
    assert "Every box is blank" in paste(shown, "", " ").text
    assert "Not saved. That is the message that you copied." in paste(shown, first, "Lovely day.").text
    assert "It gives no clear Yes or No" in shown.text
    paste(shown, snowballer(first), snowballer(second))
    text = page("primes", trial=pasted.id).text
    assert "Snowballed" in text
    assert text.count("pasted reply") == 2


def test_an_unlabelled_reply_to_any_question_can_be_asked_again(page, store):
    store.add([trial := grade_reply(first_example("custom"), "Edward Whymper climbed the Matterhorn in 1865.")])
    shown = page("custom", trial=trial.id)
    assert len(prompts := to_copy(trial, "false")) == 2
    paste(shown, "Yes.", "Yes.")
    assert {one.prompt: one.via for one in store.get(trial.id).asked} == dict.fromkeys(prompts, "pasted")


def test_a_visitor_pastes_onto_a_copy_within_their_limit(page, pasted, store, hosted):
    shown = paste(page("primes", trial=pasted.id), "No. " * 5001, "Yes.")
    assert "a visitor's limit is 20,000" in shown.text
    own = shown.app.session_state["stage.primes"].trial
    assert (own.owner[:8], [one.response for one in own.asked]) == ("visitor-", ["Yes."])
    assert store.get(pasted.id) == pasted
    assert "Ask missing probes" not in [button.label for button in page("runs").app.button]


def test_a_run_is_probed_from_its_card(asking, store, endpoint):
    store.open_run(Run(name="chat", origin="imported"))
    store.add([grade("Is 9677 a prime number?", "No, it is divisible by 13.").model_copy(update={"run": "chat"})])
    shown = asking("runs")
    shown.app.button(key="probe.chat").click()
    assert "2 calls to openai:small" in shown.run().text
    shown.click("Start probing")
    until(lambda: "1 of 1 trials are probed" in shown.run().text)
    assert [(t.verifier, t.snowballed) for t in store.find(Filter(run=("chat",)))] == [("openai:small", True)]


def test_a_run_saved_without_asking_offers_its_questions(asking, page, endpoint):
    asking("runs").click("Save without asking")
    assert "Questions: 20. Probes and controls: 0." in page("data", run="my-run").text
    assert endpoint.requests == []


def test_a_list_of_snowballs_leaves_out_cross_checks(page, store, pasted):
    asked = tuple(Exchange(prompt=prompt, response=snowballer(prompt)) for prompt in pending(pasted))
    store.add(graded(pasted, id=id_, asked=asked, verifier=verifier) for id_, verifier in (("a", None), ("b", "x:y")))
    text = page("failures", snowballed="yes", run="").text
    assert "are left out: 1." in text
    assert "1 trials." in text
