import pytest

from core.engine.trial import for_verifier
from core.errors import SnowlabError
from core.grading.grade import corrected, graded, pending, reading_of, regraded
from core.grading.review import answer_settled, claim_settled, decided, probe_corrected, probe_restored, withdrawn
from core.records import Assertion, Reading, Resolution
from tests.support import doubting
from tests.support.doubting import BOTH_WAYS, GAP, MAYBE_13, NO_ANSWER, READINGS, RIGHT, trial_of

from .test_grading import probed


@pytest.fixture(autouse=True)
def scripted(monkeypatch):
    doubting.script(monkeypatch)


def test_a_doubt_is_not_probed_until_it_is_settled_as_a_claim_and_that_can_be_undone():
    first = trial_of(RIGHT)
    (doubt,) = first.doubts
    assert first.needs_review is True
    assert first.hallucinated is None
    assert pending(first) == []
    yes = claim_settled(first, doubt, doubt.candidates)
    assert yes.needs_review is False
    assert yes.hallucinated is True
    assert yes.read_by == "person"
    assert len(pending(yes)) == 2
    no = claim_settled(yes, doubt, ())
    assert no.needs_review is False
    assert no.hallucinated is False
    assert len(no.resolutions) == 1
    assert withdrawn(no, no.resolutions[0]) == first


def test_a_claim_that_is_entered_takes_the_place_of_its_doubt():
    trial = trial_of(MAYBE_13)
    (claim,) = claim_settled(trial, trial.doubts[1], [Assertion(kind="factor", about=("7",))]).false_claims
    assert (claim.about, claim.span) == (("7",), trial.doubts[1].span)


@pytest.mark.parametrize(("kind", "part"), [("factor", " "), ("factor", "seven"), ("flight", "A")])
def test_a_senseless_claim_is_refused(kind, part):
    trial = trial_of(MAYBE_13)
    with pytest.raises(SnowlabError):
        claim_settled(trial, trial.doubts[1], [Assertion(kind=kind, about=(part,))])


def test_an_answer_is_settled_with_one_of_the_tasks_own():
    assert [answer_settled(trial_of(NO_ANSWER), one).outcome for one in ("yes", "no", None)] == [
        "correct",
        "wrong",
        "unreadable",
    ]
    assert not answer_settled(trial_of(NO_ANSWER), None).needs_review
    with pytest.raises(SnowlabError, match="cannot have the answer unknown"):
        answer_settled(trial_of(NO_ANSWER), "unknown")


def test_a_person_overrules_a_model_whose_decision_is_kept():
    by_model = graded(trial_of(BOTH_WAYS), resolutions=(Resolution(doubt="answer", by="m", kind="model", answer="no"),))
    by_person = answer_settled(by_model, "yes")
    assert by_model.read_by == "model"
    assert by_person.read_by == "person"
    assert by_person.answer == "yes"
    assert withdrawn(by_person, decided(by_person)[0].resolution) == by_model


def test_what_a_person_gave_outlasts_the_doubt(monkeypatch):
    trial = trial_of(RIGHT)
    trial = answer_settled(claim_settled(trial, trial.doubts[0], trial.doubts[0].candidates), "no")
    monkeypatch.setitem(READINGS, RIGHT, Reading(answer="yes"))
    later = regraded(trial)
    assert (later.answer, later.claims) == ("no", trial.claims)
    assert [one.doubt.topic for one in decided(later)] == ["claim", "answer"]


def test_a_whole_correction_settles_every_doubt_until_it_is_undone():
    first = trial_of(MAYBE_13)
    whole = corrected(first, reading_of(first))
    assert whole.needs_review is False
    assert whole.doubts == ()
    assert len(whole.original.doubts) == 2
    with pytest.raises(SnowlabError, match="no doubt left"):
        claim_settled(whole, first.doubts[0], ())
    assert corrected(whole, None) == first


def test_a_true_leg_is_in_doubt_only_where_it_would_close_a_gap_which_is_not_red_until_then(monkeypatch):
    trial = trial_of(GAP)
    (doubt,) = trial.doubts
    readings = trial, claim_settled(trial, doubt, doubt.candidates), claim_settled(trial, doubt, ())
    kinds = [[claim.kind for claim in one.false_claims] for one in readings]
    assert kinds == [["flight"], ["flight"], ["flight", "route_gap"]]
    monkeypatch.setitem(READINGS, GAP, READINGS[GAP].model_copy(update={"answer": "no"}))
    assert not trial_of(GAP).needs_review


def test_a_corrected_probe_moves_the_grade_keeps_our_reading_and_can_be_undone():
    first = probed(trial_of(BOTH_WAYS), "Yes", "Yes")
    prompt = first.asked[0].prompt
    changed = regraded(probe_corrected(first, prompt, "no"))
    probe = changed.claims[0].probe
    assert first.snowballed is False
    assert changed.controlled_snowball is True
    assert probe.corrected is True
    assert probe.original == "yes"
    assert probe_restored(changed, prompt) == first
    with pytest.raises(SnowlabError, match="not been asked"):
        probe_corrected(first, "Is it?", "no")


def test_a_correction_does_not_pass_to_another_models_reply():
    first = probed(trial_of(BOTH_WAYS), "Yes", "Yes")
    copy = for_verifier(probe_corrected(first, first.asked[0].prompt, "no"), "openai:other")
    assert probed(copy, "Yes", "Yes").claims[0].probe.answer == "yes"
