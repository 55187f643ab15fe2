from collections import Counter

import pytest

from core.store.filters import Filter
from tests.support.breaking import KNOWN, breaks_from
from tests.support.endpoint import error

SWEEP = "sweep primes --model openai:small --name s"


def test_it_finds_a_known_threshold_on_balanced_questions_within_its_budget(snowlab, endpoint, store):
    endpoint.script = breaks_from(KNOWN)
    [found] = snowlab(f"{SWEEP} --calls 80 --json")
    assert [found[key] for key in ("finding", "level", "low", "high")] == ["breaks", KNOWN, KNOWN, KNOWN]
    assert 79 <= found["calls"] == len(endpoint.requests) <= 80
    trials = list(store.find(Filter(run=("s",))))
    truths = Counter((trial.slot.split("/")[2], trial.truth) for trial in trials)
    assert all(truths[level, "yes"] == truths[level, "no"] for level, _ in truths)
    for level in found["levels"]:
        assert level["error_rate"]["value"] == (level["level"] >= KNOWN)
    assert {id_ for level in found["levels"] for id_ in level["failures"]} == {
        trial.id for trial in trials if trial.outcome == "wrong"
    }
    # Only a wrong No names a divisor, which it then rejects.
    [snowballs] = next(level for level in found["levels"] if level["level"] == KNOWN)["snowball_rate"]["counts"]
    assert snowballs["n"] >= 8
    assert snowballs["k"] == snowballs["n"] // 2
    assert snowlab(f"{SWEEP} --calls 80 --json") == snowlab("sweep --name s --json") == [found]
    assert len(endpoint.requests) == found["calls"]
    assert "guessing already gets half of them wrong" in snowlab("sweep --name s")


@pytest.mark.parametrize(
    ("script", "calls", "finding", "words"),
    [
        (breaks_from(10**20), 40, "never", "small never breaks here"),
        (breaks_from(0), 60, "easiest", "broken at the easiest level, size = 2,000"),
        (lambda *_: "Yes.", 100, "easiest", "the same answer, Yes"),
        (breaks_from(KNOWN), 4, "undecided", "4 calls are too few to tell"),
        (lambda *_: "Bananas.", 10, "undecided", "no clear answer"),
    ],
)
def test_it_says_plainly_when_there_is_no_estimate(snowlab, endpoint, script, calls, finding, words):
    endpoint.script = script
    [found] = snowlab(f"{SWEEP} --calls {calls} --json")
    assert found["finding"] == finding
    assert words in found["takeaway"]


def test_a_task_with_three_answers_gets_as_many_questions_with_each(snowlab, endpoint, store):
    endpoint.always("True.")
    [found] = snowlab("sweep rules --model openai:small --name s --calls 13 --json")
    truths = Counter(trial.truth for trial in store.find(Filter(run=("s",))))
    assert (found["two_way"], truths) == (False, {"yes": 4, "no": 4, "unknown": 4})


def test_a_resumed_sweep_asks_what_an_unbroken_one_does(snowlab, endpoint, store):
    def held(run):
        return {
            trial.slot: (trial.prompt, trial.response, len(trial.asked)) for trial in store.find(Filter(run=(run,)))
        }

    script = breaks_from(KNOWN)
    endpoint.script = lambda *sent: script(*sent) if len(endpoint.requests) < 8 else error(401)
    snowlab(f"{SWEEP} --calls 40", code=1)
    assert "start it again to resume" in snowlab.err
    endpoint.script = script
    snowlab(f"{SWEEP} --calls 40")
    snowlab(f"{SWEEP}2 --calls 40")
    assert held("s") == held("s2")
    before = len(endpoint.requests)
    [found] = snowlab(f"{SWEEP} --calls 60 --json")
    assert len(endpoint.requests) - before <= 21
    assert snowlab("sweep --name s --json")[0]["budget"] == found["budget"] == 60


def test_its_run_is_an_ordinary_one(snowlab, endpoint, tmp_path, monkeypatch):
    endpoint.script = breaks_from(KNOWN)
    [found] = snowlab(f"{SWEEP} --calls 20 --json")
    assert snowlab("report s --json")[0]["wrong"] == sum(len(level["failures"]) for level in found["levels"])
    snowlab("probe s --model openai:small --dry-run")
    snowlab(f"export s {tmp_path}/s.html")
    snowlab(f"export s {tmp_path}/s.jsonl")
    snowlab("run primes --model openai:small --name s", code=1)
    assert "'s' is a difficulty sweep" in snowlab.err
    snowlab(f"import {tmp_path}/s.jsonl --name copy")
    assert "Open the original sweep" in snowlab("sweep --name copy")
    monkeypatch.setenv("SNOWLAB_HOME", str(tmp_path / "elsewhere"))
    snowlab(f"import {tmp_path}/s.jsonl --name s")
    assert snowlab("sweep --name s --json") == [found]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("senators", "no levels of difficulty"),
        ("primes --set size=2000", "chooses size itself"),
        ("primes --calls 1", "Check the setting calls"),
        ("primes --calls 2001", "Check the setting calls"),
        ("primes --name s --seed 1", "seed was 0 and is now 1"),
        ("primes --name plain", "not a difficulty sweep"),
        ("", "Name a task"),
    ],
)
def test_bad_settings_are_refused_before_any_call(snowlab, endpoint, arguments, words):
    snowlab(f"{SWEEP} --calls 4")
    snowlab("run primes --model openai:small --name plain --no-calls")
    snowlab(f"sweep {arguments} --model openai:small", code=1)
    assert (words in snowlab.err, len(endpoint.requests)) == (True, 4)
