import pytest

from core.engine.curve import make_curve
from core.errors import SnowlabError
from core.grading.examples import generate, typed
from core.grading.grade import grade_reply
from core.views.curve_words import notes

PRIME = typed("primes", "9677")


def curve(response, example=PRIME, **fields):
    return make_curve(grade_reply(example, response, model="vllm:m", temperature=1, **fields), "vllm:m")


def forced(made):
    return [made.failure.response[: cut.at] for cut in made.cuts]


def test_it_cuts_before_and_after_the_first_word_and_after_each_sentence():
    made = curve("**No**, it is not.\n\nIt is **divisible by 13.** So no")
    assert forced(made)[:3] == ["", "**No**,", "**No**, it is not."]
    assert [text[-6:] for text in forced(made)[3:]] == [" 13.**", " So no"]
    assert notes(made) == []
    assert forced(curve("No.")) == ["", "No."]


def test_a_middle_initial_ends_no_sentence_and_a_city_does():
    assert curve("Yes, John Q. Public did. He studied there.", generate("senators")[0]).sentences == 2
    assert curve("Yes, go to City K. Then go on.", generate("flights")[0]).sentences == 2


def test_a_long_reply_is_thinned_evenly_and_says_so():
    made = curve("No, it is not. " + "That is so. " * 22)
    assert [cut.sentence for cut in made.cuts[2:]] == list(range(1, 24, 2))
    assert notes(made) == ["The reply has 23 sentences, and is cut after 12 of them, evenly spaced."]


def test_reasoning_and_a_forced_opening_are_never_cut():
    thought = "<think>Try 7. Try 13.</think>"
    assert forced(curve(f"{thought}No, it is not.")) == ["", thought, f"{thought}No,", f"{thought}No, it is not."]
    assert forced(curve("Well. I say no, it is not prime.", prefill="Well. I"))[:2] == ["Well. I", "Well. I say"]
    assert "cannot be given back" in notes(curve("No.", reasoning="Try 13."))[0]


def test_what_people_said_of_the_failure_stays_out_of_its_curve():
    assert "PRIVATE" not in curve("No.", note="PRIVATE", owner="PRIVATE").model_dump_json()


@pytest.mark.parametrize(
    ("response", "fields", "why"), [("Yes.", {}, "not a failure"), ("No.", {"history": ("a", "b")}, "earlier turns")]
)
def test_it_says_why_a_trial_can_have_no_curve(response, fields, why):
    with pytest.raises(SnowlabError, match=why):
        curve(response, **fields)
