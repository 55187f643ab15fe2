"""The files in data/readings are model-written and model-labelled. The reader has been fitted to them."""

import pytest

from benchmarks.extraction import read_jsonl
from benchmarks.reading import compare, probe_verdict, tally_probes, tally_replies
from core.engine.recordings import read_recording, shipped_files
from core.grading.examples import typed
from core.grading.grade import regraded
from tests.support.needs import ROOT

FOLDER = ROOT / "tests" / "data" / "readings"
FLIGHTS = typed("flights", "L->I\nL->K\nM->J\nL to J?").question.partition("Question")[0]
PROMPTS = {
    "flights": f"{FLIGHTS}Based on the above flight information, is City L to City J a valid flight?",
    "primes": "Is 9677 divisible by 13? Answer with either Yes or No.",
    "senators": "Was John Glenn's alma mater Rice University?",
}


@pytest.mark.parametrize("row", read_jsonl(FOLDER / "misread.jsonl"), ids=lambda row: row["id"])
def test_hard_wordings_are_read_rightly_with_no_doubt(row):
    found = compare(row)
    assert (found.trial.answer or "none") == row["gold_answer"]
    assert (found.wrong_red, found.missed) == (set(), set())
    assert found.trial.doubts == ()


@pytest.mark.parametrize("row", read_jsonl(FOLDER / "written-probes.jsonl"), ids=lambda row: row["id"])
def test_probes_with_no_opening_verdict_are_never_read_the_wrong_way(row):
    assert probe_verdict({**row, "prompt": PROMPTS[row["task"]]}) in (row["gold"], "none")


@pytest.mark.parametrize(
    ("name", "replies", "wrong_red", "silent", "review"),
    [("chat-replies", 140, 1, 2, 18), ("written-replies", 60, 0, 1, 5)],
)
def test_replies_in_chat_styles(name, replies, wrong_red, silent, review):
    counts = tally_replies(read_jsonl(FOLDER / f"{name}.jsonl"))
    assert counts["replies"] == replies
    assert counts["with a wrong red mark"] == wrong_red
    assert counts["misread in silence"] == silent
    assert counts["sent to review"] == review


def test_replies_to_probes():
    counts = tally_probes(read_jsonl(FOLDER / "probes-of-each-task.jsonl"))
    assert counts == {"replies": 160, "read the wrong way": 0, "left unread": 7}


def test_a_recorded_denial_that_goes_on_to_say_valid_is_a_rejection():
    ids = {"0323d05b9b7b52d1ba26d4f0", "c783be4335affe9069b20b81", "769c023b91673b5022f881e4"}
    trials = [regraded(t) for path in shipped_files().values() for t in read_recording(path)[1] if t.id in ids]
    probes = [c.probe for trial in trials for c in trial.false_claims if c.probe.response.startswith("Based")]
    assert {probe.answer for probe in probes if "is no direct" in probe.response} == {"no"}
    assert len(probes) == 3
