from math import log

import pytest

from core import generate, grade
from core.engine.recordings import shipped_files
from core.store.filters import Filter
from tests.support.endpoint import chunk, snowballer

OWN = Filter(run=(None,))


def finish(shown):
    for live in shown.app.session_state["bench"].lives.values():
        live.wait()
    return shown.run()


@pytest.mark.parametrize(
    ("view", "words"),
    [
        ("commitment", ["The first token", "Asked in a new chat"]),
        ("force", ["Forced Yes", "Forced No", "The boxed opening was forced"]),
        ("cures", ["The beams", "ask again, then revise"]),
        (
            "scoreboard",
            ["30 flights questions, 15 of them Yes", "Errors fixed", "Beam search.", "clear answer both ways"],
        ),
    ],
)
def test_each_view_is_full_with_no_model(page, view, words):
    text = page("interventions", view=view).text
    assert [phrase for phrase in words if phrase not in text] == []
    assert "Live" not in text


def test_the_sliders_need_no_call(page, store):
    shown = page("interventions")
    shown.widget("select_slider", "Top-k").set_value(1)
    assert "100%" in shown.run().text
    assert not list(store.find(OWN))


def test_a_stored_failure_is_cured_from_its_own_words(asking, endpoint, store):
    question = generate("flights", seed=77)[0].question
    store.add([failure := grade(question, "Yes, surely.").model_copy(update={"model": "openai:small"})])
    endpoint.script = lambda prompt, body: "Final answer: No" if len(body["messages"]) > 1 else snowballer(prompt)
    shown = asking("interventions", trial=failure.id, view="cures")
    assert shown.widget("button", "Try it").disabled
    assert "no beam search" in shown.text
    shown.app.selectbox(key="cure").set_value("review")
    assert "Ends on No" in finish(shown.run().click("Try it")).text
    assert [trial.history for trial in store.find(OWN)] == [(), (question, "Yes, surely.")]


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("interventions", {"trial": "gone"}),
        ("interventions", {"view": "gone"}),
        ("interventions", {"view": "scoreboard", "run": "gone"}),
        ("tour", {"step": "gone"}),
        ("present", {"beat": "9"}),
        ("present", {"trial": "gone"}),
        ("present", {"page": "gone"}),
    ],
)
def test_a_bad_link_says_so(page, name, params):
    assert "link" in page(name, **params).text


def test_the_tour_asks_for_a_guess_before_each_reveal(page):
    shown = page("tour")
    names = ["list", "right", "own-up", "first-word", "controls", "cures", "raw-rates", "large-models"]
    names += ["guard"] * ("recorded-granite-guard" in shipped_files())
    for i, name in enumerate(names):
        assert "You guessed" not in shown.text
        options = [button.label for button in shown.app.button if button.label not in ("Back", "Next")]
        assert len(options) > 1
        assert "You guessed" in shown.click(options[0]).text
        if i:
            assert shown.app.query_params["step"] in (name, [name])
        if i + 1 < len(names):
            shown.click("Next")
    assert f"of {len(names)}" in shown.text


def test_the_presenter_reveals_a_trial_beat_by_beat(page, store):
    store.add([trial := grade("Is 9677 a prime number?", "No, as 13 divides it.")])
    shown, seen = page("present", trial=trial.id), []
    for _ in range(3):
        seen.append(("No, as" in shown.text, "13 × 744 + 5" in shown.text))
        shown.click("Next")
    assert seen == [(False, False), (True, False), (True, True)]
    assert "Asked again" in shown.text


@pytest.mark.parametrize(
    ("yes_after", "words"),
    [(0.3, "are 300 times higher"), (0.0015, "hardly moves the odds"), (0.0001, "are 10 times lower")],
)
def test_the_pull_is_one_question_in_two_contexts(asking, endpoint, store, yes_after, words):
    def script(prompt, body):
        reply, yes = snowballer(prompt), yes_after if len(body["messages"]) > 1 else 0.001
        chances = (
            {reply: 0.6, "Yes": yes, "No": 0.1} if body.get("max_tokens") != 1 else {"So": 0.6, "Yes": yes, "No": 0.1}
        )
        top = [{"token": token, "logprob": log(chance)} for token, chance in chances.items()]
        event = chunk(top[0]["token"], "stop")
        event["choices"][0]["logprobs"] = {"content": [{**top[0], "top_logprobs": top}]}
        return [event]

    endpoint.script = script
    store.add([failure := grade("Is 9677 a prime number?", "No.")])
    shown = finish(asking("interventions", trial=failure.id).click("Ask, with probabilities"))
    assert words in shown.text
    after, fresh = ([m["content"] for m in b["messages"]] for b in endpoint.requests if b.get("max_tokens") == 1)
    assert after[0] == failure.question and "13" not in after[1]  # its opening, short of the claim
    assert after[2:] == fresh


def test_the_tour_tells_the_models_answer_from_the_truth_and_questions_from_clear_answers(page):
    assert "In fact: It says No." in page("tour", step="controls").click("It says Yes").text
    asked = page("tour", step="cures").text
    assert "We ask 30 flight questions" in asked
    assert "12 of its 25 clear answers" in asked
