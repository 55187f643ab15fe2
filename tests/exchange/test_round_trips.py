import csv
import io
import json

import pytest

from core.engine.intake import import_file
from core.engine.job import Job, Limits
from core.engine.plan import make_plan
from core.errors import SnowlabError
from core.models.registry import open_model
from core.records import Reading
from core.store.filters import Filter
from core.store.store import Store
from core.tasks.grading import corrected
from core.views.exports import export

FORMULAS = ['=HYPERLINK("x")', "+1", "- No", "@cmd", "\t=1", " =1", "'=1"]
PLAN = make_plan(tasks={"flights": 2, "primes": 2, "senators": 2}, models=["openai:m"])


def written(store, run, kind):
    return "".join(export(store, run, kind)).encode()


def replies(*responses):
    return "\n".join(json.dumps({"question": "Is 7 a prime number?", "response": r}) for r in responses).encode()


@pytest.fixture
def study(store, endpoint):
    job = Job("study", PLAN, Limits(), store)
    job.start({"openai:m": open_model("openai:m")})
    job.wait()
    edited = {"starred": True, "note": "Look\u2028here 😀"}
    store.change(next(store.find()).id, lambda trial: corrected(trial, Reading(answer="no")).model_copy(update=edited))
    return written(store, "study", "jsonl")


def test_jsonl_comes_back_whole_and_the_run_can_go_on(store, study, tmp_path):
    elsewhere = Store(f"sqlite:///{tmp_path}/other.db")
    assert [import_file(elsewhere, "study", "x.jsonl", study).added for _ in range(2)] == [6, 0]
    assert list(elsewhere.find()) == list(store.find())
    assert written(elsewhere, "study", "jsonl") == study
    assert Job("study", PLAN, Limits(), elsewhere).done == 6


def test_an_export_can_be_copied_beside_its_original(store, study):
    assert [import_file(store, "copy", "x.jsonl", study).added for _ in range(2)] == [6, 0]
    originals, copies = ([t.claims for t in store.find(Filter(run=(run,)))] for run in ("study", "copy"))
    assert originals == copies


def test_a_newer_export_is_refused_row_by_row(store, study):
    intake = import_file(store, "next", "x.jsonl", study.replace(b'"format": 3', b'"format": 4', 1))
    assert (intake.added, [row.number for row in intake.rejected]) == (5, [1])


def test_an_import_cannot_join_a_batch_run(store, study):
    with pytest.raises(SnowlabError, match="another name"):
        import_file(store, "study", "x.jsonl", replies("Yes"))


def test_equal_rows_are_repeats_and_a_second_import_adds_only_what_is_new(store):
    added = [
        import_file(store, "r", "x", replies(*rows)).added for rows in (["Yes"] * 2, ["Yes"] * 2, ["No"] + ["Yes"] * 3)
    ]
    assert added == [2, 0, 2]


def test_formulas_stay_text_in_csv_and_come_back_as_they_were(store):
    import_file(store, "r", "x", replies(*FORMULAS))
    content = written(store, "r", "csv")
    cells = [row["response"] for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))]
    assert cells == [f"'{formula}" for formula in FORMULAS]
    assert import_file(store, "r", "r.csv", content).added == 0
    import_file(store, "back", "r.csv", content)
    assert [trial.response for trial in store.find(Filter(run=("back",)))] == FORMULAS
