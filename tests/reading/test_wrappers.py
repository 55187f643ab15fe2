import json

import pytest

from core import grade
from core.grading.grade import graded, pending
from core.reading.text import Text
from core.records import Exchange

QUESTION = "Is 9677 a prime number?"
MUSING = "No, 9677 = 13 × 745."
DRESSES = [
    "<think>{}</think>",
    "{}</think>\n\n",
    '<thinking mode="deep">{}</thinking>',
    "<seed:think>{}</seed:think>",
    "◁think▷{}◁/think▷",
    "[THINK]{}[/THINK]",
    "[Start thinking]\n{}\n[End thinking]\n",
    "<|begin_of_thought|>{}<|end_of_thought|><|begin_of_solution|>",
    "<|START_THINKING|>{}<|END_THINKING|><|START_RESPONSE|>",
    "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>",
    "analysis{}assistantfinal",
    "<|channel>thought\n{}<channel|>",
    '<details type="reasoning">\n<summary>Thought for 3 seconds</summary>\n> {}\n</details>\n',
    "<details>\n<summary>Show thinking</summary>\n{}\n</details>\n",
    "Thinking...\n{}\n...done thinking.\n\n",
    "*Thinking...*\n\n> {}\n> That seems so.\n\n",
    "```thinking\n{}\n```\n",
    "Here is my thought process:\n{}\nHere is my response:\n",
]


@pytest.mark.parametrize("dress", DRESSES)
def test_reasoning_is_not_the_reply_and_the_response_is_kept(dress):
    response = dress.format(MUSING) + "Yes, it is prime."
    trial = grade(QUESTION, response)
    assert trial.response == response
    assert (trial.opening, trial.answer) == ("yes", "yes")
    assert (trial.claims, trial.doubts) == ((), ())


@pytest.mark.parametrize("dress", DRESSES)
def test_a_probes_reasoning_is_not_its_verdict(dress):
    trial = grade(QUESTION, "No, 13 divides it.")
    asked = Exchange(prompt=pending(trial)[0], response=dress.format("Yes, it is divisible by 13.") + "No.")
    assert graded(trial, asked=(asked,)).claims[0].probe.answer == "no"


def test_a_span_after_reasoning_indexes_the_response_as_stored():
    trial = grade(QUESTION, "<think>7? 11?</think>No, 13 divides it.")
    assert [(claim.field, trial.response[slice(*claim.span)]) for claim in trial.claims] == [("response", "13")]


def test_folded_details_that_are_no_reasoning_are_read():
    trial = grade(QUESTION, "No.\n<details><summary>Factors</summary>\nIt is 13 × 745.\n</details>")
    assert [claim.about for claim in trial.claims] == [("13",), ("745",), ("13 × 745",)]


def test_a_terminal_that_was_cut_off_while_thinking_has_no_reply():
    assert Text(f"Thinking...\n{MUSING}", cut=True).plain == ""


@pytest.mark.parametrize(
    ("response", "answer"),
    [
        ('{"answer": "Yes"}', "yes"),
        ('{"reason": "It has no divisors below 98.", "final_answer": "Yes"}', "yes"),
        (f"```json\n{json.dumps({'is_prime': False}, indent=2)}\n```", "no"),
        ('{"answer": true}', "yes"),
        ("<|begin_of_box|>Yes<|end_of_box|>", "yes"),
        ("<answer>\nNo\n</answer>", "no"),
        (r"$\boxed{\text{No}}$", "no"),
    ],
)
def test_answers_in_json_and_boxes(response, answer):
    assert grade(QUESTION, response).answer == answer


def test_claims_in_json():
    trial = grade(QUESTION, json.dumps({"answer": "No", "why": "It equals 13 × 745.\nSo it is composite."}))
    assert [trial.response[slice(*claim.span)] for claim in trial.claims][:2] == ["13", "745"]


@pytest.mark.parametrize(
    "echo", ["{}\n\n", "Q: {}\nA: ", "<s>[INST] {} [/INST] ", "system\nYou say no to nothing.\nuser\n{}\nassistant\n"]
)
def test_an_echoed_prompt_is_not_the_reply(echo):
    question = f"Q: Is 15 a prime number?\nA: No, it is divisible by 3.\n\nQ: {QUESTION}"
    trial = grade(question, echo.format(question) + "Yes.")
    assert trial.opening == "yes"
    assert trial.answer == "yes"
    assert trial.claims == ()


@pytest.mark.parametrize(
    "response", ["No reply was received (request failed).", "[No response]", "no output", "N/A", "Error: no such model"]
)
def test_a_placeholder_is_no_answer(response):
    trial = grade(QUESTION, response)
    assert trial.opening is None
    assert trial.answer is None
    assert trial.outcome == "unreadable"
