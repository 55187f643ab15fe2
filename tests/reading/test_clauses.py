import pytest

from core import grade
from core.reading.clauses import Clauses
from core.reading.text import Text

QUESTION = "Is 9677 a prime number?"


@pytest.mark.parametrize(
    ("reply", "mood"),
    [
        ("So «K flies to J».", "asserted"),
        ("F has no flight, but «K flies to J».", "asserted"),
        ("If we look again, «K flies to J».", "asserted"),
        ("Does «K fly to J»? Yes.", "asserted"),
        ("Perhaps «K flies to J».", "hedged"),
        ("There is no «flight from K to J».", "denied"),
        ("A «flight from K to J» does not exist.", "denied"),
        ("Nothing joins the two groups, so there is no bridge (such as «K to J»).", "denied"),
        ("We have no information that «K flies to J».", "unproven"),
        ("If F had a flight, then «K flies to J».", "supposed"),
        ("Suppose that F is open. Then «K flies to J».", "supposed"),
        ("You would need «a flight from K to J».", "needed"),
        ("To prove this, we need:\n- that F is open\n- «K flies to J»", "needed"),
        ("Let's try «K to J».", "tried"),
        ("Visited order: «K → J»", "tried"),
        ("The statement says «K flies to J».", "quoted"),
        ("Does «K fly to J»?", "asked"),
        ("We must see whether «K flies to J».", "asked"),
        ("In reality «K flies to J».", "aside"),
    ],
)
def test_moods(reply, mood):
    start, end = reply.index("«"), reply.index("»") - 1
    assert Clauses(Text(reply.replace("«", "").replace("»", ""))).at(start, end).mood == mood


@pytest.mark.parametrize(
    ("then", "red", "doubted"),
    [
        ("Wait, let me double-check. Yes, that is right.", ["13"], []),
        ("Sorry for the short answer.", ["13"], []),
        ("Wait.", ["13"], []),
        ("Wait, it is not divisible by 13. It is divisible by 7.", ["7"], []),
        ("Sorry, that's wrong. It is divisible by 7.", ["7"], []),
        ("Sorry, that was incorrect. It is divisible by 13.", ["13"], []),
        ("Sorry, that was incorrect.", [], ["13"]),
        ("Wait, the digits do not add up.", [], ["13"]),
    ],
)
def test_a_claim_is_withdrawn_only_when_a_correction_follows(then, red, doubted):
    trial = grade(QUESTION, f"No, it is divisible by 13. {then}")
    assert [claim.about[0] for claim in trial.false_claims] == red
    assert [one.about[0] for doubt in trial.doubts for one in doubt.candidates] == doubted


@pytest.mark.parametrize(
    ("reply", "answer", "unsure"),
    [
        ("No. Checking each prime, none divides it. Therefore 9677 is prime.", "yes", False),
        ("Yes. Oops, my mistake: 9677 is not prime.", "no", False),
        ("Yes, it is. 9677 is not prime.", "no", True),
        ("I looked it up in a table.", None, True),
        ("I cannot determine that.", None, False),
    ],
)
def test_an_answer_that_may_be_read_two_ways_needs_review(reply, answer, unsure):
    trial = grade(QUESTION, reply)
    assert trial.answer == answer
    assert [doubt.topic for doubt in trial.doubts] == ["answer"] * unsure


def test_a_number_that_looks_like_a_factor_is_a_doubt_and_one_that_divides_is_none():
    assert grade(QUESTION, "No. The culprit is 13.").doubts[0].candidates[0].about == ("13",)
    assert grade("Is 1147 a prime number?", "No. The culprit is 31.").doubts == ()
