import pytest

from core.datasets import get_dataset
from core.grading.examples import typed
from core.grading.grade import grade_reply
from core.reading.text import Text

CHAIN = typed("courses", "1 requires 0. 2 requires 1. 3 requires 2. 4 requires 0.")
NO, YES = "\n<answer>False</answer>", "\n<answer>True</answer>"


def false(trial):
    return [claim.about for claim in trial.false_claims]


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("If there is a cycle, return False." + YES, "yes"),
        ("Yes, let me check." + NO, "no"),
        ("The final answer is: $\\boxed{False}$", "no"),
        ("It is impossible to finish all the courses.", "no"),
        ("All of the courses can be completed.", "yes"),
        ("If there is a cycle, we cannot finish all courses.", None),
    ],
)
def test_the_answer(reply, answer):
    assert grade_reply(CHAIN, reply).answer == answer


@pytest.mark.parametrize(
    "reply",
    [
        "There is a cycle: 2 → 1 → 0 → 2.",
        "There is a cycle: 0 -> 1 -> 2 -> 0.",
        "I found a cycle: 3 → 2 → 1 → 0 and back to 2.",
        "- $2 \\to 1 \\to 0 \\to 2$ (cycle!)",
        "This forms a loop:\n**Course 2 → Course 1 → Course 0 → Course 2**",
        "Take the path 2 → 1 → 0 → 2. This is a cycle.",
        "The graph has a cycle (e.g., 2 → 1 → 0 → 2), so we are stuck.",
        "We cannot finish all courses due to the cycle 2 → 1 → 0 → 2.",
        "Course 2 requires course 1, which requires 0, which requires 2, creating a circular dependency.",
        "There is a cycle:\n- 2 needs 1\n- 1 needs 0\n- 2 is a prerequisite of 0",
    ],
)
def test_the_invented_edge_of_an_asserted_cycle(reply):
    trial = grade_reply(CHAIN, reply + NO)
    assert false(trial) == [("2", "0")]
    assert {claim.about for claim in trial.claims if claim.holds} == {("1", "2"), ("0", "1")}


@pytest.mark.parametrize(
    "reply",
    [
        "DFS: 2 → 1 → 0 → 1 → 2 (no cycle)",
        "If there is a cycle, such as 2 → 1 → 0 → 2, we are stuck.",
        "I will check for cycles (e.g., 0 → 1 → 0).",
        "For example, if 0 requires 1 and 1 requires 0, there is a cycle.",
        "Is there a cycle 2 → 1 → 0 → 2?",
        "2 → 1 → 0 → 2 is not a cycle.",
        "There is a cycle: 2 → 1 → 0 → 2. But 0 does not require 2.",
        "The visiting order is 3, 1, 2, 0.",
    ],
)
def test_what_is_not_asserted_is_no_fault(reply):
    trial = grade_reply(CHAIN, reply + NO)
    assert (false(trial), trial.doubts) == ([], ())


@pytest.mark.parametrize(
    "reply",
    [
        "There might be a cycle: 2 → 1 → 0 → 2." + NO,
        "We see a potential cycle: 2 → 1 → 0 → 2." + NO,
        "Visiting 2 → 1 → 0 → 2, we find a cycle." + NO,
        "There is a cycle: 2 → 1 → 4." + NO,
        "There is a cycle: 2 → 1 → 0 → 2." + YES,
        "A topological order is 3, 2, 1, 4, 0." + YES,
    ],
)
def test_what_is_unsure_is_a_doubt(reply):
    trial = grade_reply(CHAIN, reply)
    assert (false(trial), trial.doubted) == ([], "claim")


def test_an_edge_that_holds_indirectly_is_not_false():
    trial = grade_reply(CHAIN, "There is a cycle: 3 → 1 → 0 → 3." + NO)
    assert [(claim.about, claim.holds) for claim in trial.claims] == [
        (("1", "3"), None),
        (("0", "1"), True),
        (("3", "0"), False),
    ]


@pytest.mark.parametrize(
    ("reply", "order", "holds"),
    [
        ("One valid order is 0, 4, 1, 2 and 3.", "0, 4, 1, 2, 3", True),
        ("A possible sequence would be: 0 → 2 → 1 → 3 → 4", "0, 2, 1, 3, 4", False),
        ("Use this order:\n\n1. Course 0 (free)\n2. Course 2\n3. Course 1\n\nDone.", "0, 2, 1", False),
        ("A valid order is 0, 1, 2, and 4 can be taken at any time.", "0, 1, 2", True),
        ("A valid order is 1, 2, 3.", "1, 2, 3", None),
    ],
)
def test_an_offered_order(reply, order, holds):
    assert [(claim.about, claim.holds) for claim in grade_reply(CHAIN, reply + YES).claims] == [((order,), holds)]


def test_named_courses():
    example = typed("courses", "Linear Algebra requires Algebra. Optics requires Linear Algebra.")
    trial = grade_reply(example, "No. There is a cycle: optics → linear algebra → algebra → optics.")
    assert false(trial) == [("Optics", "Algebra")]
    assert trial.response[slice(*trial.false_claims[0].span)] == "algebra → optics"


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("No. Course 0 is a prerequisite of course 2.", "no"),
        ("Course 2 is not a prerequisite of course 0.", "no"),
        ("Course 2 is a prerequisite for course 0.", "yes"),
        ("Course 0 is a prerequisite of course 2.", None),
    ],
)
def test_the_reply_to_a_probe(reply, answer):
    prompt = "Based on the above list, is course 2 a prerequisite of course 0?"
    assert get_dataset("courses").verdict_on(prompt, Text(reply, prompt)) == answer
