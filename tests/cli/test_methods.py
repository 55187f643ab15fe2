"""The methods paragraph at the end of a report, and the command that repeats a run."""

import json
import tomllib

import pytest
import yaml

from core import grade
from core.engine.recordings import load_recordings
from core.grading.grade import graded
from core.records import Run
from core.store.filters import Filter
from core.views.results.methods import methods
from core.views.results.report import html_report
from tests.support.needs import ROOT

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_the_command_at_the_end_repeats_the_run(snowlab, endpoint, store):
    endpoint.script = lambda *_: "Yes."
    snowlab("""run primes -n 3 --name a --model openai:small --seed 7 --temperature 0.6 --system "<b>It's $HOME" """)
    *_, paragraph, _, command = snowlab("report a").splitlines()
    said = "3 trials of openai:small", "seed 7", "set to 0.6", "“<b>It's $HOME”", "none of 3", f"Lab {VERSION}."
    assert [words for words in said if words not in paragraph] == []
    [row] = snowlab("report a --json")
    assert (row["methods"], row["command"]) == (paragraph, command)
    assert "“&lt;b&gt;It" in html_report(store, store.run("a")).rpartition("Methods")[2]
    snowlab(command.removeprefix("snowlab "))
    first, second = ({(t.prompt, t.system) for t in store.find(Filter(run=(name,)))} for name in ("a", "a-repeat"))
    assert (first, len(endpoint.requests)) == (second, 6)


def test_an_import_has_no_seed_or_command_and_counts_what_it_leaves_out(store):
    run = store.open_run(Run(name="r", origin="imported", settings={"command": "echo from a file"}))
    made = [grade("Is 1009 a prime number?", reply) for reply in ("Yes.", "Bananas.", "Let me", "No, 13 divides it.")]
    made[2] = graded(made[2], finish="length")
    made.append(graded(grade("Is 1013 a prime number?", ""), origin="live"))
    store.add(graded(trial, run="r") for trial in made)
    paragraph, command, _ = methods(store, run)
    assert command is None
    assert "seed" not in paragraph
    assert "4 of the replies were imported or pasted" in paragraph
    assert "The temperature is not recorded." in paragraph
    assert "3 of 5 trials: 1 with no clear answer, 1 cut off before an answer and 1 whose call failed." in paragraph
    assert "Snowball rates leave out 1 wrong answer with" in paragraph


def test_a_run_that_is_not_yet_asked_says_so(snowlab, endpoint):
    snowlab("run primes -n 3 --name a --model openai:small --no-calls")
    assert "Its settings call for 3 trials." in snowlab("report a")


def test_an_own_dataset_names_its_file_and_no_seed(snowlab, endpoint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    endpoint.script = lambda *_: "Yes."
    (tmp_path / "own.csv").write_text("question,gold\nIs ice cold?,yes\n")
    snowlab("run --dataset own.csv --name own --model openai:small")
    [row] = snowlab("report own --json")
    assert "of the file own.csv" in row["methods"]
    assert "seed" not in row["methods"]
    assert "--dataset own.csv" in row["command"]


def test_every_recording_has_a_command(store):
    load_recordings(store)
    told = {run.name: methods(store, run) for run in store.runs()}
    assert [name for name, one in told.items() if not one.command] == []
    assert "An adaptive search" in told["recorded-smollm2-sweep"].paragraph
    assert "no sample of the task" in told["recorded-grid-ea5543c5"].paragraph
    assert told["recorded-granite"].command.replace("-repeat", "") == store.run("recorded-granite").settings["command"]


@pytest.mark.parametrize("paper", ["2305.13534", "2309.05217"])
def test_the_citation_is_of_this_release(paper):
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text())
    assert citation["version"] == VERSION
    assert citation["authors"][0]["name"] in (ROOT / "LICENSE").read_text()
    assert paper in json.dumps(citation["references"])
