import json
from collections import Counter

from core.engine.intake import import_source
from core.engine.studies import of_trials
from core.files.fetch import get_source
from core.files.ragtruth import ANNOTATORS, read_ragtruth
from core.grading.grade import graded, labelled, regraded
from core.records import Label, Trial

REPLY = "Ann Berg is a chemist. She is 61."
SPAN = {"start": 30, "end": 32, "text": "61", "label_type": "Evident Conflict", "implicit_true": False}


def trial_of(reply=REPLY, spans=()):
    source = {"question": "Who is she?", "passages": "Ann Berg, 52, is a chemist."}
    row = {"source": source, "responses": [{"response": reply, "model": "m", "labels": list(spans)}]}
    return next(read_ragtruth("custom", json.dumps(row).encode())).trial


def test_a_span_marks_its_statement_and_credits_the_annotators():
    trial = trial_of(spans=[SPAN])
    assert [(claim.about[0], claim.holds) for claim in trial.claims] == [
        ("Ann Berg is a chemist.", True),
        ("Ann Berg is 61.", False),
    ]
    assert trial.claims[1].proof == f"Labelled by {ANNOTATORS}: “61” conflicts with the source."
    assert trial.factors == {"task_kind": "question", "source_words": 6, "reply_words": 8}
    assert regraded(Trial.model_validate_json(trial.model_dump_json())) == trial


def test_one_published_label_makes_a_reply_clean_until_someone_finds_a_fault():
    trial = trial_of()
    assert (len(trial.labels), trial.hallucinated, trial.judged_by) == (1, False, "people")
    assert labelled(trial, Label(by="Bo", kind="person", clean=False)).hallucinated is True


def test_a_mark_finds_its_statement_after_the_words_change():
    trial = trial_of(spans=[SPAN])
    label = trial.labels[0]
    earlier = label.model_copy(update={"marks": {f"Once: {said}": mark for said, mark in label.marks.items()}})
    assert [claim.holds for claim in graded(trial, labels=(earlier,)).claims] == [True, False]


def test_the_rates_by_model_are_those_of_the_files(shared, store):
    lines = [line for path in shared.glob("ragtruth/*.jsonl") for line in path.read_bytes().splitlines()]
    replies = [reply for line in lines for reply in json.loads(line)["responses"]]
    intake = import_source(store, get_source("ragtruth"), shared)
    assert (intake.added, intake.rejected) == (len(replies), [])
    trials = list(store.find())
    assert Counter((t.model, t.hallucinated) for t in trials) == Counter(
        (r["model"], bool(r["labels"])) for r in replies
    )
    assert set(of_trials(trials)["custom"].default_factors) == {"task_kind", "source_words", "reply_words"}
