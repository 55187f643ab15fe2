"""An answer that is a number or a text, from its review to its export."""

import csv
import json

import pytest

from core.analysis.frames import trials_frame
from core.analysis.rates import cells
from core.conditions import condition_of
from core.engine import audit, second_reader
from core.engine.asking import TrialAsking
from core.engine.trial import new_trial
from core.errors import SnowlabError
from core.files.backtracking import backtracking_lines
from core.files.export import as_json, csv_lines
from core.files.own_exports import read_ours
from core.grading.examples import own_example
from core.grading.grade import corrected, grade_reply, labelled, reading_of
from core.grading.review import answer_judged, answer_settled, answer_typed, withdrawn
from core.records import Audit, Exchange, Label, Mark, Trial
from core.request import Request
from core.store.schema import GROUPS, SUMS, row_of
from core.views.trial.steps import truth_line
from core.views.trial.words import verdict

CAPITAL = own_example("custom", "What is the capital of Australia?", gold="Canberra | ACT")
UNCLEAR = "It is Canbera. The city has a lake."


def replied(reply, example=CAPITAL):
    return grade_reply(example, reply)


def marking(trial, i, holds):
    return labelled(
        trial, Label(by="Ada", kind="person", clean=holds, marks={trial.claims[i].about[0]: Mark(holds=holds)})
    )


def test_verdicts_name_both_answers():
    assert verdict(replied("Sydney."))[1:3] == (
        "Wrong",
        "It answers “Sydney”, and the gold answer is “Canberra | ACT”.",
    )
    assert verdict(replied(UNCLEAR))[:2] == ("doubt", "Needs review")
    assert "Truth: Canberra | ACT." in truth_line(CAPITAL)


def test_a_right_answer_is_clean_until_a_statement_is_labelled_false():
    trial = replied("It is Canberra. The city has ten million people.")
    faulted = marking(trial, -1, False)
    assert (trial.hallucinated, verdict(trial).label) == (False, "Correct")
    assert (faulted.outcome, faulted.hallucinated) == ("correct", True)
    assert verdict(faulted).label == "Right for the wrong reason"


@pytest.mark.parametrize(("right", "outcome"), [(True, "correct"), (False, "wrong")])
def test_a_person_says_right_or_wrong_and_can_undo_it(right, outcome):
    trial = answer_judged(replied(UNCLEAR), right)
    assert (trial.outcome, trial.needs_review, trial.judged_by) == (outcome, False, "people")
    assert withdrawn(trial, trial.resolutions[0]).outcome == "unjudged"
    assert read_ours(1, json.loads(as_json(trial))).trial.outcome == outcome


def test_a_person_types_the_answer():
    trial = replied(UNCLEAR)
    assert [answer_typed(trial, typed).outcome for typed in ("canberra", "Perth")] == ["correct", "wrong"]
    assert answer_settled(trial, None).outcome == "unreadable"
    with pytest.raises(SnowlabError, match="right or wrong"):
        answer_typed(trial, "Canbera")


def test_a_correction_that_matches_nothing_stays_in_review():
    trial = corrected(trial := replied(UNCLEAR), reading_of(trial))
    assert (trial.outcome, trial.needs_review, answer_judged(trial, True).outcome) == ("unjudged", True, "correct")


def test_labels_settle_the_answer_unless_they_fault_another_statement():
    trial = replied(UNCLEAR)
    clean = labelled(trial, Label(by="judge", kind="model", clean=True))
    elsewhere = marking(trial, -1, False)
    assert (clean.outcome, clean.needs_review, clean.judged_by) == ("correct", False, "model")
    assert labelled(trial, Label(by="Ada", kind="person", clean=False)).outcome == "wrong"
    assert (elsewhere.outcome, elsewhere.needs_review, elsewhere.hallucinated) == ("unjudged", True, True)


@pytest.mark.parametrize(("said", "answer_text"), [('"Canberra"', "Canberra"), ('"Perth"', None), ("None", None)])
def test_a_second_reader_quotes_the_answer_and_never_sees_the_gold(said, answer_text):
    trial = replied("Sydney is the biggest. Canberra holds that honour.")
    (doubt,) = second_reader.open_doubts(trial, "reader")
    resolution = second_reader.resolution_of(trial, doubt, "reader", Exchange(response=said))
    assert (resolution.answer_text, resolution.settled) == (answer_text, bool(answer_text))
    assert "ACT" not in second_reader.prompt_for(trial, doubt)


def test_an_audit_counts_a_wrong_mark_that_a_person_overrules():
    trial = replied("Sydney.").model_copy(update={"audit": Audit(seed=0, place=1, among=1)})
    trial = audit.checked(trial, seen=trial, right=reading_of(trial).model_copy(update={"right": True}))
    assert (trial.audit.check.misread, trial.audit.check.wrong_red, trial.outcome) == (True, True, "correct")


def asking(example, replies):
    exchanges = [Exchange(response=reply, finish="stop") for reply in replies]
    return TrialAsking(new_trial(example, "m"), Request(example.question), lambda _: exchanges, None)


@pytest.mark.parametrize(
    ("gold", "replies", "winner"),
    [
        ("12", ["12", "It is 1,000.", "One thousand."], "It is 1,000."),
        ("Canberra", ["Canberra", "It is Sydney.", "**Sydney**"], "It is Sydney."),
        ("No", ["No.", "Yes.", "Yes, it is."], "Yes."),
    ],
)
def test_a_vote_takes_the_commonest_answer_whatever_the_gold(gold, replies, winner):
    assert (
        condition_of("vote").reply(asking(own_example("custom", "Which?", gold=gold), replies), "3").response == winner
    )


def test_a_second_turn_asks_for_a_final_answer():
    assert (
        '"Final answer:" and your answer alone' in condition_of("review").reply(asking(CAPITAL, ["Perth"]), "").prompt
    )


@pytest.mark.parametrize("style", ["force_yes", "begin_no"])
def test_a_condition_that_needs_yes_or_no_is_refused(style):
    with pytest.raises(SnowlabError, match="needs a Yes or No question"):
        new_trial(CAPITAL, "m", style)
    assert new_trial(own_example("custom", "Is it?", gold="yes"), "m", style).style == style


def test_rates_leave_out_an_answer_in_review_and_bound_it():
    rows = [row_of(replied(reply)) for reply in ("Canberra", "Canberra.", "Sydney", UNCLEAR)]
    (cell,) = cells({**{name: row[name] for name in (*GROUPS, *SUMS)}, "n": 1} for row in rows)
    assert (cell.rates["accuracy"].value, cell.rates["accuracy"].bounds) == (2 / 3, (0.5, 0.75))
    assert cell.titles["clean_rate"] == "Right, with no fault labelled"


def test_backtracking_ends_with_one_gold_answer():
    (line,) = backtracking_lines([replied("Sydney."), replied(UNCLEAR)])
    assert json.loads(line)["messages"][1]["content"] == "Sydney.\n\nSorry, that was incorrect. The answer is Canberra."


def test_a_csv_and_a_frame_carry_source_gold_and_answer():
    trial = replied("It was -5 degrees.", own_example("custom", "How cold?", "It fell to -5.", "-5"))
    (row,) = csv.DictReader("".join(csv_lines([trial])).removeprefix("\ufeff").splitlines())
    back: Trial = read_ours(1, row).trial
    assert ",seconds,source,gold,answer_text" in ",".join(row)
    assert (back.source, back.gold, back.answer_text, back.outcome) == ("It fell to -5.", "-5", "-5", "correct")
    assert trials_frame([trial]).loc[0, ["gold", "answer_text"]].tolist() == ["-5", "-5"]
