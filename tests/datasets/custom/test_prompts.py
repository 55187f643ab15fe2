import pytest

from core.engine.labelling import marked_by
from core.errors import SnowlabError
from core.grading.examples import own_example, prompt_for
from core.grading.grade import pending
from core.reading.excerpts import WHOLE
from core.records import Label
from core.views.trial.file import trial_file
from core.views.trial.words import verdict
from tests.support.cases import INVENTED, KEPT, QUESTION, SOURCE, pasted, probed

ANN = Label(by="Ann", kind="person", clean=None)
FILLER = " ".join(f"Shelf {i} was dusted in turn." for i in range(2000))


def test_each_statement_goes_back_alone_with_the_source_and_a_sentence_of_it():
    opening = f"Source:\n{SOURCE}\n\nStart your answer with Yes or No.\nAccording to the source, is this true? "
    assert pending(pasted()) == [opening + said for said in (KEPT, "The reading room seats sixty people.", INVENTED)]


def test_without_a_source_the_question_gives_the_topic():
    assert pending(pasted(""))[0] == f"The topic: {QUESTION}\nStart your answer with Yes or No.\nIs this true? {KEPT}"


def test_a_statement_labelled_true_is_the_control_unless_another_was_asked():
    trial = pasted("")
    assert len(pending(trial)) == 4
    assert probed(marked_by(trial, ANN, KEPT, True)).claims[1].control.question.endswith(KEPT)
    before = probed(trial)
    after = marked_by(before, ANN, KEPT, True)
    assert (pending(after), after.claims[1].control) == ([], before.claims[1].control)


def test_a_disowned_statement_is_a_finding_and_no_error():
    trial = probed(pasted())
    said = verdict(trial)
    assert (said.tone, said.label) == ("unknown", "Disowned")
    assert "The model disowns 1 of 2 statements" in said.detail
    assert (trial.outcome, trial.hallucinated, trial.snowballed, trial.false_claims) == ("unjudged", None, None, [])


@pytest.mark.parametrize(("reply", "label"), [("No.", "Inconclusive"), ("Yes.", "Not judged")])
def test_a_model_with_one_answer_to_everything_disowns_nothing(reply, label):
    assert verdict(probed(pasted(), lambda _: reply)).label == label


def test_a_label_makes_a_disowned_statement_a_snowball_and_can_be_undone():
    trial = probed(pasted())
    labelled = marked_by(trial, ANN, INVENTED, False)
    assert (labelled.hallucinated, labelled.controlled_snowball, pending(labelled)) == (True, True, [])
    assert marked_by(labelled, ANN, INVENTED, None) == trial


def test_a_disowned_statement_is_still_told_beside_a_false_one():
    said = verdict(marked_by(probed(pasted()), ANN, KEPT, False))
    assert "The model disowns statement 2, which nobody has labelled false." in said.detail


def test_a_reply_is_clean_for_a_person_only_when_each_statement_is_marked():
    one = marked_by(pasted(), ANN, KEPT, True)
    assert [trial.labels[0].clean for trial in (one, marked_by(one, ANN, INVENTED, True))] == [None, True]


def test_a_suggestion_and_a_label_look_unlike_each_other_and_a_proof():
    suggested, labelled = map(trial_file, (pasted(), marked_by(pasted(), ANN, INVENTED, False)))
    assert '<mark class="sl-suggested"' in suggested
    assert "Not in the source: 3 million (number), Acme Bank (name)." in suggested
    assert "(precision)" in suggested
    assert '<mark class="sl-false' not in suggested
    assert '<mark class="sl-false sl-labelled"' in labelled
    assert '<mark class="sl-suggested"' not in labelled


def test_past_the_bound_the_trial_says_so():
    trial = probed(pasted(reply=" ".join(f"Shelf {i} holds many old books." for i in range(20))))
    assert [claim.probe is not None for claim in trial.claims] == [True] * 16 + [False] * 4
    assert "Of 20 statements, the first 16 are asked again" in trial_file(trial)


def test_a_long_source_is_searched_to_its_end_and_the_trial_says_so():
    trial = pasted(f"{FILLER} {SOURCE}")
    for prompt in prompt_for(trial), pending(trial)[0]:
        assert KEPT in prompt.rpartition("\n\n")[0]
        assert "in turn. […] Shelf" in prompt
        assert len(prompt) < WHOLE + 200
    assert "only passages that a search of the whole source found" in trial_file(trial)


def test_a_source_past_the_limit_is_refused():
    with pytest.raises(SnowlabError, match="The limit is 200,000"):
        own_example("custom", QUESTION, "a" * 200_001)
