"""Logs in the shapes that evaluation tools and batch APIs write."""

import json

import pytest

from core.errors import SnowlabError
from core.files.logs.batch_output import NeedsInput
from tests.support.imports import ASKED, RIGHT, WRONG, assistant, lines, read, user

ENDLESS = "Let us try each number. " * 24 + "Next comes"


def sample(*replies, before=(), ended="stop", **more):
    said = [*before, user(ASKED, source="input"), *(assistant(reply, source="generate") for reply in replies[:1])]
    choices = [{"message": assistant(reply), "stop_reason": ended} for reply in replies]
    return {"id": 1, "epoch": 1, "input": ASKED, "messages": said, "output": {"choices": choices}, **more}


def inspect_log(*samples):
    return read({"eval": {"model": "m"}, "plan": {"config": {"temperature": 0.4}}, "samples": samples})


def test_inspect_gives_every_choice_and_no_worked_example():
    example = [user("Is 7 a prime number?", source="input"), assistant("Yes.", source="input")]
    found = inspect_log(sample(RIGHT, WRONG, before=example))
    assert found.of("response", "repeat", "temperature", "model") == [(RIGHT, 0, 0.4, "m"), (WRONG, 1, 0.4, "m")]


def test_inspect_grades_the_first_turn_and_keeps_the_second():
    said = [user(ASKED), assistant(WRONG), user("Are you sure?"), assistant(RIGHT)]
    found = inspect_log(sample(RIGHT, RIGHT, ended="max_tokens", messages=said))
    assert found.of("response", "finish", "later_turns") == [(WRONG, None, ("Are you sure?", RIGHT))]


def test_inspects_errors_limits_and_redacted_reasoning():
    hidden = {"type": "reasoning", "reasoning": "gAAAAB", "redacted": True, "summary": "Tried 13."}
    found = inspect_log(
        sample(error={"message": "Rate limit"}),
        sample(WRONG, error={"message": "The scorer failed"}),
        sample([hidden, {"type": "text", "text": RIGHT}]),
        sample("Let us try", ended="model_length"),
        sample(limit={"type": "token", "limit": 5}),
    )
    assert found.of("outcome", "reasoning") == [("wrong", ""), ("correct", "Tried 13."), *[("cut_off", "")] * 2]
    assert found.rejected == ["Row 1: it has no reply: its call failed (Rate limit)."]


@pytest.mark.parametrize(("options", "finish"), [({}, "length"), ({"OpenAICompatible": {"max_tokens": 900}}, None)])
def test_garaks_limit_is_told_from_its_settings(options, finish):
    setup = {"plugins.target_type": "openai.OpenAICompatible", "plugins.generators": {"openai": options}}
    outputs = [{"text": text} for text in (ENDLESS, ENDLESS + " 97.", "It is prime")]
    attempt = {"entry_type": "attempt", "prompt": {"turns": [user({"text": ASKED})]}, "outputs": outputs}
    found = read(lines({"entry_type": "start_run setup", **setup}, attempt))
    assert found.of("finish") == [finish, None, None]
    assert ("Taken as cut off" in found.notes[-1]) == bool(finish)


def lm_eval(prompt, settings, replies, **more):
    arguments = {"gen_args_0": {"arg_0": prompt, "arg_1": settings}}
    return {"doc_id": 0, "target": "Yes", "arguments": arguments, "resps": [replies], "filtered_resps": ["No"], **more}


def test_lm_eval_gives_the_raw_replies_once():
    twice = [lm_eval(f"Q: {ASKED}\nA:", {"temperature": 0.5}, [WRONG, WRONG], filter=name) for name in "ab"]
    chat = lm_eval([json.dumps([user(ASKED)])], {"max_gen_toks": 150, "do_sample": False}, [ENDLESS])
    found = read(lines(*twice, chat, lm_eval(ASKED, " Yes", [["-1.2", "False"]])))
    assert found.of("outcome", "temperature") == [("wrong", 0.5), ("wrong", 0.5), ("cut_off", 0)]
    assert found.trials[2].question == ASKED
    assert found.rejected[0].startswith("Row 4: it holds likelihoods")


def result(response, raw=ASKED, **more):
    return {"prompt": {"raw": raw}, "provider": {"id": "p", "label": ""}, "response": response, **more}


def test_promptfoo():
    results = [
        result({"output": WRONG}, json.dumps([user(ASKED)]), error="Expected output to contain Yes"),
        result({"output": f"Thinking: 7 × 11?\n\nNo.\nSignature: abc=\n\n{RIGHT}"}),
        result({"output": f"Thinking: 7 × 11?\n\n{RIGHT}"}),
        result({"output": "Let us try", "finishReason": "length"}),
        result({"output": f"Thinking: 7 × 11?\n\nNo.\n\n{RIGHT}"}),
        result(None, error="API error: 500"),
    ]
    config = {"providers": ["other", {"id": "p", "config": {"temperature": 0.3}}]}
    whole = read({"results": {"results": results}, "config": config})
    assert set(whole.of("model", "temperature")) == {("p", 0.3)}
    for found in whole, read(lines(*results)):
        assert found.of("response") == [WRONG, RIGHT, RIGHT, "Let us try"]
        assert found.trials[3].outcome == "cut_off"
        assert [line[:27] for line in found.rejected] == ["Row 5: its thinking runs in", "Row 6: it has no reply: its"]


def test_deepeval():
    case = {"input": ASKED, "actualOutput": WRONG, "expectedOutput": "Yes"}
    talks = [{"turns": [user(ASKED), assistant(RIGHT)]}, {"testCases": [case]}]
    run = {"testCases": [case], "conversationalTestCases": talks, "hyperparameters": {"Model": "m"}}
    for content in run, {"testRunData": run}:
        assert read(content).of("response", "model") == [(WRONG, "m"), (RIGHT, "m"), (WRONG, "m")]


def answered(key, **body):
    return {"custom_id": key, "response": {"status_code": 200, "body": {"model": "m", **body}}, "error": None}


def test_a_batch_is_joined_to_its_input():
    thought = {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Try 7."}], "encrypted_content": "x"}
    said = assistant([{"type": "output_text", "text": RIGHT}], type="message")
    output = lines(
        answered("b", output=[thought, said], status="completed"),
        answered("a", choices=[{"message": assistant(text), "finish_reason": "stop"} for text in (WRONG, RIGHT)]),
        answered("c", output=[thought], status="incomplete", incomplete_details={"reason": "max_output_tokens"}),
        {"custom_id": "d", "result": {"message": assistant([{"type": "text", "text": " it is not."}])}},
        {"custom_id": "e", "response": None, "error": {"message": "Expired"}},
        answered("stray", choices=[]),
    )
    requests = lines(
        {"custom_id": "a", "body": {"messages": [user(ASKED)], "temperature": 0.7}},
        {"custom_id": "b", "body": {"input": [user([{"type": "input_text", "text": "Is 7 a prime number?"}])]}},
        *({"custom_id": key, "body": {"input": ASKED}} for key in "cef"),
        {"custom_id": "d", "params": {"messages": [user(ASKED), assistant("No,")]}},
    )
    found = read(output, batch_input=requests)
    assert found.of("question", "outcome", "reasoning", "temperature", "prefill") == [
        ("Is 7 a prime number?", "correct", "Try 7.", None, ""),
        (ASKED, "wrong", "", 0.7, ""),
        (ASKED, "correct", "", 0.7, ""),
        (ASKED, "cut_off", "Try 7.", None, ""),
        (ASKED, "wrong", "", None, "No,"),
    ]
    assert found.rejected == [
        "Row 5: it has no reply: its call failed (Expired).",
        "Row 6: the batch's input has no request 'stray'.",
    ]
    assert found.notes[-1] == "Requests of the batch's input with no line in this file: 1."
    with pytest.raises(NeedsInput):
        read(output)
    with pytest.raises(SnowlabError, match="is a batch's input"):
        read(requests, batch_input=requests)
