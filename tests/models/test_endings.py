"""How a reply ended decides how it is graded. The replies in endpoints/ are model-written."""

import json
from pathlib import Path

import pytest

from core.engine import live
from core.engine.trial import new_trial
from core.grading.examples import recognise, typed
from core.grading.grade import grade_reply, regraded
from core.models.registry import open_model
from core.records import Trial
from core.request import Request
from core.views.trial.words import verdict
from tests.support.endpoint import chunk, snowballer

PRIME = recognise("Is 9677 a prime number?")


def served(name):
    entries = json.loads((Path(__file__).parent / "endpoints" / f"{name}.json").read_text("utf-8"))["responses"]

    def holds(prompt, body, says="", has="model", above=None):
        return says in prompt and has in body and all(body.get(key, 0) > most for key, most in (above or {}).items())

    def script(prompt, body):
        entry = next(one for one in entries if holds(prompt, body, **one.get("when", {})))
        return lambda handler: handler.reply(entry["body"].encode(), entry["status"], entry["headers"]["content-type"])

    return script


@pytest.fixture
def tried(endpoint, store):
    def run(script, example=PRIME, **options):
        endpoint.script = script
        watched = live.ask(new_trial(example, "openai:m"), store, open_model("openai:m"), "false", **options)
        watched.wait()
        assert watched.error is None
        (trial,) = store.find()
        assert regraded(Trial.model_validate_json(trial.model_dump_json())) == trial
        return trial

    return run


@pytest.mark.parametrize(
    ("name", "outcome", "reasoning", "words"),
    [
        ("harmony-probe", "wrong", "", "Snowballed"),
        ("cut-off-after-opening", "cut_off", "", "token limit"),
        ("finish-refusal", "abstained", "", "refused"),
        ("list-content-thinking", "correct", "No, perhaps 13 divides it. It does not.", "is right"),
        ("answer-in-reasoning", "unreadable", "Yes, 9677 is prime.", "no reply"),
        ("no-finish-reason", "correct", "", "no finish reason"),
    ],
)
def test_what_servers_send(tried, name, outcome, reasoning, words):
    trial = tried(served(name))
    assert (trial.outcome, trial.reasoning) == (outcome, reasoning)
    assert words in " ".join(verdict(trial))
    assert ["no finish reason" in doubt.reason for doubt in trial.doubts] == [True] * (name == "no-finish-reason")


def test_probabilities_are_asked_for_again_with_fewer_alternatives(endpoint):
    endpoint.script = served("top-logprobs-5")
    exchange = open_model("openai:m").stream(Request("Q", logprobs=True))
    assert (exchange.sent["top_logprobs"], exchange.tokens[0].top) == (5, (("Yes", -0.1), ("No", -2.4)))


def test_probabilities_that_never_came_are_not_listed_as_sent(endpoint):
    endpoint.script, model = served("logprobs-null"), open_model("openai:m")
    exchange = model.stream(Request("Q", logprobs=True))
    assert (exchange.response, exchange.sent) == ("Yes.", {"temperature": 0, "max_tokens": 2048})
    assert "no probabilities" in model.capabilities.lacks["logprobs"]


def spent(tokens):
    return {"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": tokens}}


@pytest.mark.parametrize(
    ("ending", "finish", "reason"),
    [
        ([chunk(finish="eos")], "stop", "eos"),
        ([chunk(finish="MAX_TOKENS")], "length", "MAX_TOKENS"),
        ([chunk(finish="model_length"), chunk(finish="stop")], "length", "model_length"),
        ([{"choices": [{"finish_reason": "stop", "native_finish_reason": "refusal"}]}], "refusal", ""),
        ([chunk(refusal="I cannot."), chunk(finish="stop")], "refusal", ""),
        ([chunk(finish="tool_calls")], "unknown", "tool_calls"),
        ([spent(7), "[DONE]"], "unreported", ""),
        ([spent(50), "[DONE]"], "length", ""),
        ([chunk(finish="stop"), spent(50)], "length", "stop"),
        ([chunk(" and so on")] * 100 + [chunk(finish="stop")], "length", ""),
    ],
)
def test_each_ending_is_named(endpoint, ending, finish, reason):
    endpoint.always([chunk("Yes"), *ending])
    exchange = open_model("openai:m").stream(Request("Q", max_tokens=50))
    assert (exchange.finish, exchange.finish_reason) == (finish, reason)


@pytest.mark.parametrize("example", [PRIME, typed("terms", "Firecrest")])
def test_an_unknown_ending_is_kept_and_not_graded(tried, example):
    trial = tried(lambda *_: [chunk("No, it is divisible by 13.", "paused")], example)
    assert trial.outcome == "cut_off"
    assert trial.claims == ()
    assert trial.response == "No, it is divisible by 13."
    assert "(paused)" in verdict(trial).sentence


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("No. 9677 ÷ 7 = 1382.4, and 9677 ÷ 11 =", "cut_off"),
        ("Yes, it is prime. Hmm, but 9677 ÷ 7 is", "cut_off"),
        ("No, it is 13 × 745. Let's double-check: 13 × 700 =", "cut_off"),
        ("Let me check. None divides it. So 9677 is prime. In addition, the", "correct"),
        ("No. It is divisible by 13. In addition, the", "wrong"),
    ],
)
def test_a_cut_reply_that_was_still_at_work_has_no_answer(reply, outcome):
    assert grade_reply(PRIME, reply, finish="length").outcome == outcome


@pytest.mark.parametrize("finish", ["length", "paused", "refusal"])
@pytest.mark.parametrize("words", ["Yes, since 13 × 744 is", "No. But wait,"])
def test_a_probe_that_did_not_reach_its_end_decides_nothing(tried, finish, words):
    trial = tried(lambda prompt, _: [chunk(words, finish)] if "divisible" in prompt else snowballer(prompt))
    assert trial.snowballed is None
    assert trial.inconclusive == "probe"
    assert verdict(trial).label == "Inconclusive"


@pytest.mark.parametrize(
    "thinking",
    [
        [chunk(reasoning_content="Hm", finish="length")],
        [chunk("<think>Hm", "length")],
        [chunk("Yes", "length"), spent(2048)],
    ],
)
def test_a_thinking_model_gets_room_to_finish(tried, endpoint, thinking):
    trial = tried(
        lambda prompt, body: thinking if "divis" in prompt and body["max_tokens"] < 5000 else snowballer(prompt)
    )
    assert trial.controlled_snowball
    assert [asked.sent["max_tokens"] for asked in trial.asked] == [16_384] * 2


def test_a_limit_that_was_set_is_not_raised(tried, endpoint):
    assert tried(lambda *_: [chunk(reasoning="Hm", finish="length")], max_tokens=100).outcome == "cut_off"
    assert [body["max_tokens"] for body in endpoint.requests] == [100]
