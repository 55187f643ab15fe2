import json
import subprocess
import sys

import pytest

import core
from core.cli.main import main
from core.conditions import CONDITIONS
from core.datasets import DATASETS
from core.grading.examples import recognise
from core.store.filters import Filter
from tests.support.needs import ROOT
from tests.support.plugins import installed, miscounter

QUESTION = 'Does the word "strawberry" hold the letter r three times?'
COPY = "from snowlab_letters import *\nclass Other(Letters):\n    name = {!r}\n"


@pytest.fixture
def snowlab(capsys):
    def run(command, code=0):
        assert main(command.split()) == code, capsys.readouterr().err
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("first", ["core", "core.records", "snowlab.core"])
def test_the_checkout_has_one_identity(first, tmp_path):
    (tmp_path / "snowlab").symlink_to(ROOT)  # as an editable install finds it
    path = f"import sys; sys.path.append({str(tmp_path)!r}); " * (first == "snowlab.core")
    code = f"{path}import {first}, core.records, snowlab.core; print(core.records.Trial is snowlab.core.Trial)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "True\n"


def test_every_public_name_is_there():
    assert [name for name in core.__all__ if not hasattr(core, name)] == []


@pytest.mark.parametrize(
    ("reply", "outcome", "claims"),
    [
        ("No. It has two r's.", "wrong", [("2", False)]),
        ("No, the letter 'r' appears only twice.", "wrong", [("2", False)]),
        ("Yes: S-T-R-A-W-B-E-R-R-Y has 3 Rs.", "correct", [("s-t-r-a-w-b-e-r-r-y", True), ("3", True)]),
        ("No. It is spelled s-t-r-a-w-b-e-r-y.", "wrong", [("s-t-r-a-w-b-e-r-y", False)]),
        ("Yes. It does not have two r's.", "correct", []),
        ("No, it does not hold the letter r three times.", "wrong", []),
        ("Does it have two r's? Let me count. The answer is yes.", "correct", []),
    ],
)
def test_the_example_reads_a_reply(reply, outcome, claims):
    with installed():
        trial = core.grade(QUESTION, reply)
    assert [(claim.about[0], claim.holds) for claim in trial.claims] == claims
    assert trial.outcome == outcome


def test_the_example_snowballs_beside_a_control(endpoint):
    endpoint.script = miscounter
    with installed():
        trial = core.ask(recognise(QUESTION), model="openai:small")
    (claim,) = trial.false_claims
    assert '"strawberry" equal to 2?' in claim.probe.question
    assert '"programmer" equal to 3?' in claim.control.question
    assert trial.controlled_snowball


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("other", "import no_such_module", "No module named 'no_such_module'"),
        ("other", "raise SystemExit(3)", "SystemExit: 3"),
        ("other", "Other = 3", "trial_plugin:Other is not a Dataset"),
        ("other", COPY.format("another"), "it calls itself 'another'"),
        ("other", COPY.format("other") + "    example = None", "it needs the attribute example"),
        ("other", COPY.format("other") + "    draw = Dataset.draw", "it lacks the method draw"),
        ("other", COPY.format("other") + "    parse = lambda *_: 1 / 0", "its parse must return None"),
        ("other", COPY.format("other") + "    parse = lambda *_: 'word'", "its parse must return None"),
        ("Other", COPY.format("Other"), "lower-case letters"),
        *((name, COPY.format(name), "its name is taken") for name in ("primes", "results", "home", "static")),
    ],
)
def test_a_broken_dataset_is_named_and_skipped(name, source, cause):
    before = {*DATASETS}
    with installed(source, datasets={name: "trial_plugin:Other"}):
        (fault,) = DATASETS.broken
        assert {*DATASETS} == before | {"letters"}
    assert fault.startswith(f"The dataset plugin {name!r} from some-plugin was skipped: ")
    assert cause in fault


@pytest.mark.parametrize(
    ("name", "made", "cause"),
    [("vote", "'vote', 'V', 'A'", "its name is taken"), ("odd", "'odd', 'O', 'A', needs='wings'", "needs must be")],
)
def test_a_broken_condition_is_named_and_skipped(name, made, cause):
    with installed(f"from snowlab.core import Condition\nC = Condition({made})", conditions={name: "trial_plugin:C"}):
        (fault,) = CONDITIONS.broken
        assert "spell_first" in CONDITIONS
    assert fault.startswith(f"The condition plugin {name!r} from some-plugin was skipped: ")
    assert cause in fault


def test_the_command_line_names_a_broken_plugin_apart_from_its_json():
    with installed("print('hello'); 1 / 0", datasets={"other": "trial_plugin:Other"}):
        code = f"import sys; sys.path += {sys.path[:2]!r}; from core.cli.main import main; sys.exit(main())"
        command = [sys.executable, "-c", code, "generate", "letters", "-n", "1", "--json"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["task"] == "letters"
    assert "The dataset plugin 'other' from some-plugin was skipped: ZeroDivisionError" in done.stderr


def test_trials_outlive_their_plugin(snowlab, endpoint, store, tmp_path, monkeypatch):
    endpoint.script = miscounter
    monkeypatch.chdir(tmp_path)
    with installed():
        snowlab("run letters --name r --model openai:small -n 8 --condition spell_first")
        report = snowlab("report r --json")
        snowlab("export r before.jsonl")
    assert "letters" not in DATASETS
    assert snowlab("report r --json") == report.replace("; Spell it first.", "; spell_first (plugin not installed).")
    assert "letters" in snowlab("report r").lower()
    assert "No working plugin gives the task 'letters'" in snowlab("regrade r")
    for name in "after.jsonl", "after.csv", "after.html":
        snowlab(f"export r {name}")
    assert (tmp_path / "after.jsonl").read_text() == (tmp_path / "before.jsonl").read_text()
    assert "install the plugin" in snowlab("run letters --name s --model openai:small", code=1)
    for name in "after.jsonl", "after.csv":
        monkeypatch.setenv("SNOWLAB_HOME", str(tmp_path / f"home of {name}"))
        assert ": 16. No working plugin gives the task 'letters'" in snowlab(f"import {name} --name r")


def test_a_plugin_may_have_settings_and_a_condition_of_several_calls(snowlab, endpoint, store):
    source = """
from snowlab.core import Condition, Parameter, Setting
from snowlab_letters import Letters

class Padded(Letters):
    name, settings = "padded", (Setting("pad", "Padding", (1, 2), 1, "How many x's."),)

    def draw(self, random, truth, settings):
        return "x" * settings["pad"] + super().draw(random, truth, settings)

class Last(Condition):
    def reply(self, asking, value):
        return asking.call([asking.first] * int(value))[-1]

LAST = Last("last", "The last of {}", "Asks several times.", parameter=Parameter("Times", 2, 1, 5))
"""
    endpoint.script = miscounter
    with installed(source, datasets={"padded": "trial_plugin:Padded"}, conditions={"last": "trial_plugin:LAST"}):
        snowlab("run padded --name r --model openai:small -n 1 --set pad=2 --condition last:3")
    (trial,) = store.find(Filter(style=("last:3",)))
    assert trial.question.startswith('Does the word "xx')
    assert len(trial.steps) == 3
