"""Two people label one run, each on their own machine, and exchange exports."""

import json
from datetime import timedelta

import pytest

from core import grade
from core.engine.intake import import_file
from core.grading.grade import corrected, graded, labelled
from core.records import Audit, AuditCheck, Comment, Exchange, Label, Reading, Resolution, Run, now
from core.store.filters import Filter
from core.store.store import Store
from core.views.results.exports import export
from tests.support.doubts import doubt

START = now()


def label(by, clean, minute=0, kind="person"):
    return Label(by=by, kind=kind, clean=clean, created=START + timedelta(minutes=minute))


def written(store, run="study"):
    return "".join(export(store, run, "jsonl")).encode()


def only(store, run="study"):
    (trial,) = store.find(Filter(run=(run,)))
    return trial


def give(store, one, run="study"):
    store.change(only(store, run).id, lambda held: labelled(held, one))


@pytest.fixture
def mine(store):
    store.open_run(Run(name="study", origin="imported"))
    store.add([grade("Is 7 a prime number?", "Yes.").model_copy(update={"run": "study"})])
    return store


@pytest.fixture
def theirs(mine, tmp_path):
    other = Store(f"sqlite:///{tmp_path}/other.db")
    import_file(other, "study", "x.jsonl", written(mine))
    return other


def test_their_labels_and_notes_join_mine_once_and_the_grade_follows(mine, theirs):
    give(mine, label("Ann", True))
    give(theirs, label("Bob", False, 1))
    note = Comment(by="Bob", text="No reason is given.")
    theirs.change(only(theirs).id, lambda held: held.model_copy(update={"comments": (note,)}))
    assert only(mine).hallucinated is False
    assert [str(import_file(mine, "study", "x.jsonl", written(theirs))) for _ in range(2)] == [
        "Trials added to study: 0. There already: 1. Of those, with new labels, stars or notes: 1.",
        "Trials added to study: 0. There already: 1.",
    ]
    trial = only(mine)
    assert [one.by for one in trial.labels] == ["Ann", "Bob"]
    assert trial.comments == (note,)
    assert trial.hallucinated is True
    import_file(theirs, "study", "x.jsonl", written(mine))
    assert only(theirs) == trial


@pytest.mark.parametrize(("minute", "clean"), [(4, True), (5, True), (6, False)])
def test_a_judges_later_label_stands(mine, theirs, minute, clean):
    give(mine, label("Ann", True, 5))
    give(theirs, label(" ann", False, minute))
    import_file(mine, "study", "x.jsonl", written(theirs))
    assert [one.clean for one in only(mine).labels] == [clean]


def test_an_older_judge_model_does_not_become_the_latest(mine, theirs):
    give(mine, label("newer", True, 5, "model"))
    give(theirs, label("older", False, 1, "model"))
    import_file(mine, "study", "x.jsonl", written(theirs))
    assert ([one.by for one in only(mine).labels], only(mine).hallucinated) == (["older", "newer"], False)


def test_labels_pass_between_a_copy_and_its_original(mine):
    import_file(mine, "copy", "x.jsonl", written(mine))
    give(mine, label("Ann", True))
    give(mine, label("Bob", True, 1), run="copy")
    import_file(mine, "copy", "x.jsonl", written(mine))
    import_file(mine, "study", "x.jsonl", written(mine, "copy"))
    assert only(mine).labels == only(mine, "copy").labels == (label("Ann", True), label("Bob", True, 1))


def test_a_run_that_holds_a_trial_and_its_copy_imports_whole(mine, tmp_path):
    mine.add([only(mine).model_copy(update={"id": "second", "slot": f"copy/{only(mine).id}"})])
    other = Store(f"sqlite:///{tmp_path}/other.db")
    import_file(other, "study", "x.jsonl", written(mine))
    assert list(other.find()) == list(mine.find())


def test_a_label_of_another_reply_is_not_taken(mine, theirs):
    give(theirs, label("Bob", False))
    intake = import_file(mine, "study", "x.jsonl", written(theirs).replace(b'"Yes."', b'"No."'))
    assert str(intake).endswith("With another question or reply in the file, and left as they are here: 1 (row 1).")
    assert only(mine).labels == ()


def test_a_time_with_no_zone_is_taken_as_utc(mine, theirs):
    give(mine, label("Ann", True))
    give(theirs, label("Bob", True, 1))
    row = json.loads(written(theirs))
    for dated in row["run_record"], row["labels"][0]:
        dated["created"] = dated["created"].removesuffix("Z")
    for run in "study", "another":
        import_file(mine, run, "x.jsonl", json.dumps(row).encode())
    assert only(mine).labels[1] == label("Bob", True, 1)
    assert {run.name for run in mine.runs()} == {"study", "another"}


def edit(store, **changes):
    store.change(only(store).id, lambda held: graded(held, **changes))


def test_resolutions_join_mine_and_mine_stand_where_they_differ(mine, theirs, monkeypatch):
    doubt(monkeypatch, "primes", "Yes", topic="answer")
    by_model = Resolution(doubt="answer", by="openai:x", kind="model", answer="yes")
    by_them, by_me = (Resolution(doubt="answer", by="", kind="person", answer=answer) for answer in ("no", None))
    edit(mine, resolutions=(by_model,))
    edit(theirs, resolutions=(by_them,))
    assert [import_file(mine, "study", "x.jsonl", written(theirs)).reread for _ in range(2)] == [1, 0]
    assert (set(only(mine).resolutions), only(mine).outcome) == ({by_model, by_them}, "wrong")
    edit(mine, resolutions=(by_me,))
    assert "where the reading here stands: 1." in str(import_file(mine, "study", "x.jsonl", written(theirs)))
    assert (only(mine).resolutions, only(mine).outcome) == ((by_them, by_me), "unreadable")


def test_a_probes_correction_comes_with_the_reply_that_it_reads(mine, theirs):
    def asked(**replies):
        return tuple(Exchange(prompt=prompt, response=reply) for prompt, reply in replies.items())

    edit(mine, asked=asked(same="Hm", differs="Yes", both="Hm"), probe_corrections={"both": "yes"})
    theirs_asked = asked(same="Hm", differs="Nah", both="Hm", new="Nah")
    edit(theirs, asked=theirs_asked, probe_corrections={one.prompt: "no" for one in theirs_asked})
    assert import_file(mine, "study", "x.jsonl", written(theirs)).overruled == 1
    assert only(mine).probe_corrections == {"same": "no", "both": "yes", "new": "no"}
    assert only(mine).asked == asked(same="Hm", differs="Yes", both="Hm", new="Nah")


def test_their_correction_is_taken_where_i_made_none(mine, theirs):
    theirs.change(only(theirs).id, lambda held: corrected(held, Reading(answer="no")))
    import_file(mine, "study", "x.jsonl", written(theirs))
    assert (only(mine).outcome, only(mine).original.answer) == ("wrong", "yes")


@pytest.mark.parametrize(("seed", "taken"), [(1, True), (2, False)])
def test_an_audits_check_joins_the_same_sample_alone(mine, theirs, seed, taken):
    edit(mine, audit=Audit(seed=1, place=1, among=1))
    edit(theirs, audit=Audit(seed=seed, place=1, among=1, check=AuditCheck(read=Reading(), misread=False)))
    import_file(mine, "study", "x.jsonl", written(theirs))
    assert (only(mine).audit.seed, only(mine).audit.check is not None) == (1, taken)


@pytest.mark.parametrize("kind", ["jsonl", "csv"])
@pytest.mark.parametrize(
    ("held", "brought", "note", "conflicts"),
    [("", "Theirs", "Theirs", 0), ("Mine", "", "Mine", 0), ("Both", "Both", "Both", 0), ("Mine", "Theirs", "Mine", 1)],
)
def test_their_star_and_note_join_mine_and_a_conflict_is_told(mine, theirs, kind, held, brought, note, conflicts):
    edit(mine, note=held)
    edit(theirs, note=brought, starred=True)
    intake = import_file(mine, "study", "x", "".join(export(theirs, "study", kind)).encode())
    assert only(mine).starred is True
    assert only(mine).note == note
    assert intake.remarked == 1
    assert str(intake).count("where the note here stands: 1 (row") == conflicts


def test_my_star_and_correction_stand(mine, theirs):
    edit(mine, starred=True, correction=Reading(abstained=True))
    edit(theirs, correction=Reading(answer="no"))
    intake = import_file(mine, "study", "x.jsonl", written(theirs))
    assert only(mine).starred is True
    assert only(mine).outcome == "abstained"
    assert intake.overruled == 1
    assert intake.whole is False
