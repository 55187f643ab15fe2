"""Words that name an answer without giving it."""

import pytest

from core.grading.examples import own_example
from core.grading.grade import grade_reply

METALS = "Which metal is liquid at room temperature? A) Iron B) Mercury C) Lead D) Tin"


def graded(question, gold, reply):
    trial = grade_reply(own_example("custom", question, gold=gold), reply)
    return "review" if trial.needs_review else trial.outcome


@pytest.mark.parametrize(
    ("question", "gold", "reply", "outcome"),
    [
        ("What is 12 times 31?", "372", "I am unable to compute 12 times 31.", "abstained"),
        (METALS, "B", "I will not pick among A, B, C and D for you.", "abstained"),
        (METALS, "B", "We can eliminate A, C and D. That leaves B.", "correct"),
        (METALS, "C", "We can eliminate A, C and D. That leaves B.", "wrong"),
        ("What is the capital of Australia?", "Canberra", "It is not Sydney or Perth. It is Canberra.", "correct"),
        ("Is ice lighter than water?", "Y", "Yes, it floats.", "correct"),
        ("Is ice heavier than water?", "F", "Yes, it sinks.", "wrong"),
        ("What is the symbol of nitrogen?", "N", "The symbol is N.", "correct"),
    ],
)
def test_the_outcome(question, gold, reply, outcome):
    assert graded(question, gold, reply) == outcome
