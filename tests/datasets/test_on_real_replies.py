import pytest

from benchmarks.extraction import labelled_recordings, read_jsonl, score
from core.files.formats import Read, read_trials


def assert_misread(scores, *, rows, claims):
    assert {task: result.rows for task, result in scores.items()} == rows
    assert [wrong for result in scores.values() for wrong in result.wrong_answers] == []
    assert {task: len(result.wrong_claims) for task, result in scores.items() if result.wrong_claims} == claims


def test_the_labelled_public_replies(shared):
    scores = score(read_jsonl(shared / "labelled/replies.jsonl"))
    assert_misread(scores, rows={"flights": 94, "primes": 105, "senators": 111}, claims={"flights": 1})


def test_our_labelled_recordings():
    scores = score(labelled_recordings())
    assert_misread(scores, rows={"flights": 63, "primes": 32, "senators": 37}, claims={"senators": 1})


@pytest.mark.parametrize(("pattern", "count"), [("halogen/*.csv", 7500), ("sac3/*.json", 10_000), ("granite/*", 40)])
def test_every_unlabelled_reply_is_read(shared, pattern, count):
    items = [item for path in shared.glob(pattern) for item in read_trials(path.name, path.read_bytes())]
    trials = [item.trial for item in items if isinstance(item, Read)]
    assert len(items) == len(trials) == count
    assert all(0 <= c.span[0] < c.span[1] <= len(trial.response) for trial in trials for c in trial.claims)
