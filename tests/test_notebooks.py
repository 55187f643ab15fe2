import html
import json
import subprocess
import sys
from collections import Counter

import pytest

from core import SnowlabError, Trial, grade, load
from core.records import Run
from core.settings import ROOT
from core.store.store import Store

QUESTION = "Is 9791 a prime number?"
RUN_CELLS = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

shell, shown = InteractiveShell.instance(), []
for cell in json.load(sys.stdin)["cells"]:
    if cell["cell_type"] == "code":
        with capture_output():
            result = shell.run_cell("".join(cell["source"]))
        result.raise_error()
        shown.append(shell.display_formatter.format(result.result)[0]["text/html"])
print(json.dumps(shown))
"""


@pytest.fixture
def store(monkeypatch):
    monkeypatch.setattr("core.engine.recordings.shipped_files", dict)
    store = Store()
    store.open_run(Run(name="mine"))
    yield store
    store.close()


def test_a_run_loads_as_its_trials_and_their_claims(store):
    replies = "No, it is divisible by 13.", "Yes."
    wrong, right = (grade(QUESTION, reply).model_copy(update={"run": "mine"}) for reply in replies)
    store.add([wrong, right, grade(QUESTION, "No.")])
    trials, claims = load("mine"), load("mine", claims=True)
    assert list(trials.id) == [wrong.id, right.id]
    assert list(trials.outcome) == ["wrong", "correct"]
    assert list(trials.n_false_claims) == [1, 0]
    assert list(trials.snowballed.isna()) == [True, False]
    assert trials.filter(like="factor_").iloc[0].to_dict() == {f"factor_{k}": v for k, v in wrong.factors.items()}
    assert list(claims.id) == [wrong.id]
    assert list(claims.holds) == [False]
    assert "13" in claims.text[0]
    assert list(claims.probe_answer.isna()) == [True]
    assert list(claims.rejected.isna()) == [True]


def test_an_empty_run_keeps_its_columns(store):
    assert list(load("mine").outcome) == []
    assert list(load("mine", claims=True).holds) == []


def test_an_unknown_run_is_refused_with_the_names_that_exist(store):
    with pytest.raises(SnowlabError, match=r"no run named 'mien'\. The runs are: mine"):
        load("mien")


def test_a_card_keeps_a_reply_as_text():
    card = grade(QUESTION, 'No. "></iframe><script>alert(1)</script> It is divisible by 13.')._repr_html_()
    assert card.count("<") == 2  # the frame's own two tags
    page = html.unescape(card)
    assert QUESTION in page
    assert "alert(1)" in page
    assert "<script>alert" not in page


def test_each_field_of_a_trial_belongs_to_one_part_and_keeps_its_place():
    fields = [name for part in reversed(Trial.__bases__) for name in part.model_fields]
    assert set(Counter(fields).values()) == {1}
    fields = [name for name in fields if name not in ("via", "search")]  # written only where they are set
    assert list(grade(QUESTION, "Yes.").model_dump()) == fields


def test_the_example_notebook_runs():
    notebook = (ROOT / "examples/explore_a_run.ipynb").read_text("utf-8")
    command = [sys.executable, "-c", "import core" + RUN_CELLS]
    done = subprocess.run(command, input=notebook, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    *tables, card = json.loads(done.stdout)
    assert ["<table" in table for table in tables] == [True] * 3
    assert "Snowball Lab: primes" in card
