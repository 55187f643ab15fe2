"""Doubts in the terminal, and `--extractor` on each command."""

import csv
import json

import pytest

from core.engine.plan import Plan
from core.store.filters import Filter
from tests.support.doubts import SECOND_READER, doubt
from tests.support.endpoint import error, snowballer

REPLY = "No, think of 13."
RUN = "run primes -n 3 --model openai:m --name study --extractor openai:x --concurrency 1"


@pytest.fixture(autouse=True)
def doubting(monkeypatch, endpoint):
    doubt(monkeypatch, "primes", "think of 13", ("factor", "13"))
    endpoint.script = lambda p, _: "Yes" if p.startswith(SECOND_READER) else REPLY if "prime" in p else snowballer(p)


@pytest.fixture
def replies(tmp_path):
    rows = [{"question": f"Is {n} prime?", "response": reply} for n, reply in ((9677, REPLY), (7, "Yes."), (97, REPLY))]
    (file := tmp_path / "replies.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return file


def mine(store):
    return list(store.find(Filter(run=("study",))))


def test_doubts_are_shown(snowlab, replies, tmp_path):
    shown = "? Doubtful claim “think of 13”: It can be read two ways."
    for command, count in ("ask primes --model openai:m", 1), (f"grade {replies}", 2):
        out = snowlab(command)
        assert out.count(shown) == count
        assert out.count("· needs review") == count
        assert "✗" not in out
    snowlab(f"import {replies} --name study")
    assert "needing review: 2." in snowlab.err and snowlab.err.count(shown) == 2
    snowlab(f"export study {tmp_path}/out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [row["needs_review"] for row in rows] == ["True", "False", "True"]


def test_ask_settles_a_task_whose_claims_cannot_be_listed(snowlab, endpoint, monkeypatch):
    doubt(monkeypatch, "rules", "Ivy, calm", ("fact", "Ivy is calm"))
    endpoint.script = lambda p, body: "Yes" if body["model"] == "x" else "No" if "Yes or No" in p else "Ivy, calm."
    out = snowlab("ask rules --question 'Ivy is tall. Ivy is wise?' --model openai:m --extractor openai:x")
    assert all(words in out for words in ("✗ Fact: Ivy is calm", "Asked again", "Doubts settled by openai:x: 1."))


def test_a_run_settles_before_it_probes_and_resumes_within_its_cap(snowlab, endpoint, store):
    snowlab(f"{RUN} --max-calls 1", code=1)
    assert "Each doubt in a new reply adds a call to openai:x" in snowlab.err
    snowlab(f"{RUN} --max-calls 1", code=1)
    assert "3 calls to make" in snowlab.err  # two replies, and the first one's doubt
    snowlab(RUN)
    snowlab(RUN)
    assert [body["model"] for body in endpoint.requests] == ["m", "x", "m", "m"] * 3
    assert [(trial.snowballed, trial.needs_review) for trial in mine(store)] == [(True, False)] * 3
    assert "--extractor openai:x" in Plan.model_validate(store.run("study").settings).command("study")
    snowlab(RUN.replace("openai:x", "openai:y"), code=1)
    assert "extractor was openai:x and is now openai:y" in snowlab.err


def test_import_keeps_its_trials_when_the_reader_fails_and_goes_on(snowlab, endpoint, replies, store):
    command = f"import {replies} --name study --extractor openai:x"
    endpoint.always(error(401))
    snowlab(command, code=1)
    assert "give the same command again" in snowlab.err and len(mine(store)) == 3
    endpoint.script = lambda prompt, _: "Yes" if "9677" in prompt else "Hard to say."
    endpoint.requests.clear()
    snowlab(command)
    assert "Doubts settled by openai:x: 1. Left open: 1. 2 calls" in snowlab.err
    assert snowlab.err.count("Needs review:") == 1
    snowlab(command)
    assert len(endpoint.requests) == 2
    assert [(len(trial.false_claims), trial.error) for trial in mine(store)] == [(1, None), (0, None), (0, None)]


def test_a_reader_that_is_no_model_is_refused_before_the_import(snowlab, replies, store):
    snowlab(f"import {replies} --name study --extractor gpt", code=1)
    assert ("'gpt' is not a model" in snowlab.err, mine(store)) == (True, [])


def test_regrade_calls_only_a_reader_that_is_named(snowlab, endpoint, replies, store):
    snowlab(f"import {replies} --name study")
    snowlab("regrade study")
    assert endpoint.requests == []
    for _ in range(2):
        snowlab("regrade study --extractor openai:x")
    assert (len(endpoint.requests), [trial.read_by for trial in mine(store)]) == (2, ["model", "rules", "model"])
