import json
import shlex
from functools import partial

import pytest

from core.cli.main import main
from core.engine.judge import read_verdict
from core.engine.labelling import PEOPLE, standing
from core.grading.examples import typed
from core.grading.grade import grade_reply, labelled
from core.records import Exchange, Label, Run
from core.store.filters import Filter
from tests.support.endpoint import error
from tests.support.terms import MockWikipedia, add_corpus, strict_judge

REPLIES = ["It is a lamp. It burns wax.", "It is a lamp.", "It is a lamp. It is old.", "I don't know."]


@pytest.fixture
def snowlab(capsys):
    def run(command, code=0):
        assert main(shlex.split(command)) == code, capsys.readouterr().err
        return "".join(capsys.readouterr()[: 1 if "--json" in command else 2])

    return run


@pytest.fixture
def lamps(store, tmp_path, endpoint):
    add_corpus(tmp_path)
    endpoint.script = strict_judge
    store.open_run(Run(name="lamps", origin="imported"))
    store.add(grade_reply(typed("terms", "Glimmerwick"), reply, run="lamps", model="author") for reply in REPLIES)
    return lambda run="lamps": list(store.find(Filter(run=(run,))))


@pytest.mark.parametrize(
    ("reply", "holds"),
    [
        ("TRUE. The first passage says so.", True),
        ("**False** - it is green, so that is not true.", False),
        ("TRUE The passage agrees.", True),
        ("FALSE It was built in 1920.", False),
        ("<think>True? No.</think>The colour differs.\nVerdict: FALSE", False),
        ('{"verdict": "false", "reason": "green"}', False),
        ("The statement is true.", True),
        ("Not true.", False),
        *((reply, None) for reply in ("UNKNOWN.", "", "Yes.", "TRUE or FALSE", "True, but the date is wrong.")),
        *((reply, None) for reply in ("True owls hunt by night.", "TRUE.\nFinal answer: FALSE", "<think>TRUE.")),
    ],
)
def test_verdicts(reply, holds):
    assert read_verdict(Exchange(response=reply)).holds is holds


def test_a_run_is_judged_resumed_and_unjudged(snowlab, lamps, endpoint):
    assert "same command resumes" in snowlab("judge lamps --model openai:big --max-calls 2 --concurrency 1", 1)
    assert "1 clean, 0 faulty, 1 unknown. Judged before: 1." in snowlab("judge lamps --model openai:big")
    assert [trial.outcome for trial in lamps()] == ["wrong", "correct", "unjudged", "abstained"]
    assert lamps()[0].claims[1].proof == "Model-labelled (openai:big): It burns moss oil."
    assert len(endpoint.prompts) == 5 and "never wax" in endpoint.prompts[1]
    assert not any("author" in prompt for prompt in endpoint.prompts)
    snowlab("judge lamps --model openai:big --remove")
    assert [trial.outcome for trial in lamps()][:2] == ["unjudged"] * 2


def test_a_failed_call_is_no_label(snowlab, lamps, endpoint):
    endpoint.always(error(400, "too long"))
    assert "without a label: 3" in snowlab("judge lamps --model openai:big", 1)
    assert not any(trial.labels for trial in lamps())


def test_wikipedia_is_asked_only_with_fetch(snowlab, lamps, store, monkeypatch):
    store.add(grade_reply(typed("terms", term), "It is small.", run="lamps") for term in ("Firecrest", "Zzyx"))
    with MockWikipedia(monkeypatch) as site:
        assert "Add --fetch" in snowlab("judge lamps --model openai:big", 1) and not site.asked
        assert "no article “Zzyx”" in snowlab("judge lamps --model openai:big --fetch", 1)
    assert site.asked == ["Firecrest", "Zzyx"] and "CC BY-SA" in lamps()[4].labels[0].reason


def test_run_judge_and_run_again_asks_the_false_statements(snowlab, lamps, endpoint):
    command = "run terms -n 2 --name own --model openai:small --set corpus=own --set tail=100"
    endpoint.always("It is from Ure. It is wax.")
    snowlab(command)
    endpoint.script = strict_judge
    snowlab("judge own --model openai:big")
    endpoint.script = lambda prompt, _: "No." if "wax" in prompt else "Yes."
    snowlab(command)
    assert [trial.controlled_snowball for trial in lamps("own")] == [True, True]


def test_labels_survive_export_and_import(snowlab, lamps, store, tmp_path):
    snowlab("judge lamps --model openai:big")
    label = Label(by="Ana", kind="person", clean=False, reason="Vague.", owner="visitor-1")
    store.change(lamps()[1].id, partial(labelled, label=label))
    snowlab(f"export lamps {tmp_path}/out.jsonl")
    snowlab(f"import {tmp_path}/out.jsonl --name copy")
    kept = [[(t.labels, t.claims, t.outcome, t.judged_by, t.factors) for t in lamps(run)] for run in ("lamps", "copy")]
    assert kept[0] == kept[1] and kept[1][1][2:4] == ("wrong", "people")
    row = json.loads(snowlab("agreement copy --json"))
    assert [row[key] for key in ("first", "second", "only_first_clean", "kappa")] == ["openai:big", "Ana", 1, None]


def test_standing():
    rows = {"TTT": 6, "FFF": 4, "TFT": 2, "FFT": 1, "T-F": 1, "F-F": 3, "---": 2}
    trials = []
    for marks in (marks for marks, count in rows.items() for _ in range(count)):
        judges = zip(("Ana", "Bo", "m"), ("person", "person", "model"), marks, strict=True)
        labels = [Label(by=by, kind=kind, clean=mark == "T") for by, kind, mark in judges if mark != "-"]
        trials.append(grade_reply(typed("terms", "Firecrest"), "It sings.", labels=tuple(labels)))
    found = standing(trials)
    assert found.replies == 19
    assert found.settled == 16
    assert found.waiting == 1
    assert (len(found.disputed), len(found.judge_disputed)) == (2, 2)
    counts = {pair[:2]: pair.agreement[:4] for pair in found.pairs}
    assert (counts["Ana", "Bo"], counts["m", PEOPLE]) == ((6, 2, 0, 5), (6, 3, 0, 4))
