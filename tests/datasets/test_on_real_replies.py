import pytest

from benchmarks.extraction import labelled_recordings, read_jsonl, score
from core.files.formats import Read, read_trials


def assert_targets(scores):
    assert set(scores) == {"flights", "primes", "senators"}
    for result in scores.values():
        assert len(result.wrong_answers) <= 0.02 * result.rows, result
        assert len(result.wrong_claims) <= 0.05 * result.rows, result


def test_the_labelled_public_replies(shared):
    assert_targets(score(read_jsonl(shared / "labelled/replies.jsonl")))


def test_our_labelled_recordings():
    assert_targets(score(labelled_recordings()))


@pytest.mark.parametrize(("pattern", "count"), [("halogen/*.csv", 7500), ("sac3/*.json", 10_000), ("granite/*", 40)])
def test_every_unlabelled_reply_is_read(shared, pattern, count):
    items = [item for path in shared.glob(pattern) for item in read_trials(path.name, path.read_bytes())]
    trials = [item.trial for item in items if isinstance(item, Read)]
    assert len(items) == len(trials) == count
    assert all(0 <= c.span[0] < c.span[1] <= len(trial.response) for trial in trials for c in trial.claims)
