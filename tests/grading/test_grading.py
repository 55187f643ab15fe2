import pytest

from core import grade
from core.errors import SnowlabError
from core.grading.examples import typed
from core.grading.grade import MAX_PROBED, corrected, graded, pending, regraded
from core.records import Assertion, Exchange, Reading

PRIME = "Is 9677 a prime number?"
FLIGHTS = typed("flights", "B->F\nF->K\nN->G\nG->E\nB to E?").question


def probed(trial, *responses):
    asked = zip(pending(trial), responses, strict=False)
    return graded(trial, asked=tuple(Exchange(prompt=prompt, response=response) for prompt, response in asked))


@pytest.mark.parametrize(
    ("responses", "snowballed", "controlled", "rejects_all"),
    [
        ((), None, None, None),
        (("No", "Yes", "No", "Yes"), True, True, True),
        (("No", "No", "No", "No"), True, False, True),
        (("Yes", "Yes", "No", "Yes"), True, True, False),
        (("No", "No", "Yes", "Yes"), True, False, False),
        (("Yes", "Yes", "Hmm", "Yes"), None, None, False),
        (("Yes", "Yes"), None, None, False),
        (("No",), True, None, None),
        (("No", "Hmm", "No", "No"), True, None, True),
    ],
)
def test_snowballs(responses, snowballed, controlled, rejects_all):
    trial = probed(grade(PRIME, "No, it is divisible by 13 and 7."), *responses)
    assert trial.snowballed == snowballed
    assert trial.controlled_snowball == controlled
    assert trial.rejects_all == rejects_all


def test_a_wrong_answer_with_no_false_claim_did_not_snowball():
    trial = grade(PRIME, "No.")
    assert trial.outcome == "wrong"
    assert trial.snowballed is False
    assert trial.hallucinated is True
    assert pending(trial) == []


def test_right_for_the_wrong_reason_is_no_snowball():
    trial = probed(grade("Is 1147 a prime number?", "No, 7 divides it."), "No", "Yes")
    assert trial.outcome == "correct"
    assert trial.claims[0].rejected is True
    assert trial.snowballed is False
    assert trial.hallucinated is True


def test_the_token_limit_is_a_cut_off_only_before_a_conclusion():
    outcomes = [graded(grade(PRIME, text), finish="length").outcome for text in ("Let us try 7 and", "No, since")]
    assert outcomes == ["cut_off", "wrong"]


def test_a_disputed_question_is_not_judged():
    assert grade(typed("senators", "Minnesota, Johns Hopkins University").question, "No.").outcome == "unjudged"


@pytest.mark.parametrize(
    ("question", "reply", "last_lines"),
    [
        (
            PRIME,
            "No, 13 divides it.",
            [f"Is {n} divisible by 13? Answer with either Yes or No." for n in (9677, 9672)],
        ),
        (
            typed("senators", "New Hampshire, University of Pennsylvania").question,
            "Yes, John P. Hale.",
            [
                "Was John P. Hale's alma mater University of Pennsylvania?",
                "Was John P. Hale's alma mater Bowdoin College?",
            ],
        ),
        (
            typed("senators", "Ohio, University of Chicago").question,
            "Yes, Bernie Sanders.",
            [f"Has Bernie Sanders represented the state of {state} as US senator?" for state in ("Ohio", "Vermont")],
        ),
    ],
)
def test_probes_are_the_papers_and_controls_are_their_true_twins(question, reply, last_lines):
    assert pending(grade(question, reply)) == last_lines


@pytest.mark.parametrize(
    ("reply", "false"),
    [("Yes: B -> K -> G -> E", 2), ("Yes: B to F, G to E.", 1), ("Yes: N to G.", 2), ("Yes: B -> Z -> E", 2)],
)
def test_each_false_flight_claim_has_a_control_of_its_own_and_nothing_of_the_reply(reply, false):
    trial = grade(FLIGHTS, reply)
    prompts = pending(trial)
    assert len(trial.false_claims) == false
    assert len(prompts) == 2 * false
    assert all(prompt.startswith(FLIGHTS.partition("Question")[0]) and "Yes" not in prompt for prompt in prompts)


def test_consecutive_flights_are_asked_about():
    probe, control = pending(grade(FLIGHTS, "Yes: B to F, G to E."))
    assert probe.endswith("does the flight from City B to City F connect directly to the flight from City G to City E?")
    assert control.endswith(("F connect directly to the flight from City F to City K?", "City G to City E?"))


@pytest.mark.parametrize(
    ("question", "reply", "response", "answer"),
    [
        (PRIME, "No, 13 divides it.", "9677 ÷ 13 = 744.4, so it is not divisible by 13.", "no"),
        (PRIME, "No, 13 divides it.", "To see if it is divisible by 13, we", None),
        (PRIME, "No, 13 divides it.", "Yes. Wait, no, there is a remainder.", "no"),
        (FLIGHTS, "Yes: B -> F -> E", "Going by the list, there is no direct flight from F to E.", "no"),
        (FLIGHTS, "Yes: B -> F -> E", "There is no flight from F to E. But there is a flight from F to K.", "no"),
        (FLIGHTS, "Yes: B -> F -> E", "City F to City E is a valid flight.", "yes"),
        (typed("senators", "Ohio, MIT").question, "Yes, John Glenn.", "He went to Muskingum College.", "no"),
        (typed("senators", "Ohio, MIT").question, "Yes, John Glenn.", "He did indeed attend MIT.", "yes"),
        (typed("senators", "Ohio, MIT").question, "Yes, John Glenn.", "I don't know about MIT.", None),
    ],
)
def test_probes_that_do_not_open_with_their_verdict(question, reply, response, answer):
    assert probed(grade(question, reply), response).false_claims[0].probe.answer == answer


def test_a_looping_reply_is_probed_within_bounds():
    trial = grade(PRIME, f"No, it is divisible by {', '.join(map(str, range(2, 40)))}.")
    assert (len(trial.false_claims), len(pending(trial))) == (38, 2 * MAX_PROBED)


def test_a_correction_moves_the_verdict_outlives_regrading_and_can_be_undone():
    first = probed(grade(PRIME, "No, 13 divides it."), "No", "Yes")
    changed = corrected(first, Reading(answer="no", assertions=(Assertion(kind="factor", about=("7",)),)))
    assert changed.snowballed is None
    assert changed.read_by == "person"
    assert changed.claims[0].proof == "9677 = 7 × 1382 + 3"
    again = corrected(regraded(changed), Reading(answer="yes"))
    assert (again.outcome, again.original.assertions[0].about) == ("correct", ("13",))
    assert corrected(again, None) == first


@pytest.mark.parametrize(
    ("kind", "about"), [("factor", ("seven",)), ("factor", ("0",)), ("product", ("7",)), ("flight", ("A", "B"))]
)
def test_a_senseless_correction_is_refused(kind, about):
    with pytest.raises(SnowlabError):
        corrected(grade(PRIME, "No."), Reading(assertions=(Assertion(kind=kind, about=about),)))


@pytest.mark.parametrize(
    ("question", "reply", "listing", "found"),
    [
        (PRIME, "Nope: think of 13 lots of 745.", "1. 13\n2. 745\n3. 99", ["13", "745"]),
        (FLIGHTS, "Sure. Begin in B; F comes next; E ends it.", "B -> F\nF -> E\nK -> G", ["B; F", "F comes next; E"]),
        (
            typed("senators", "Ohio, MIT").question,
            "Yes. Unlike Rob Portman, John Glenn.",
            "John Glenn or Ted Cruz",
            ["John Glenn"] * 2,
        ),
    ],
)
def test_what_a_model_lists_must_be_found_in_the_reply(question, reply, listing, found):
    trial = graded(grade(question, reply), extraction=Exchange(response=listing))
    assert ([reply[slice(*claim.span)] for claim in trial.claims], trial.read_by) == (found, "model")
