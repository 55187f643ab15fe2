import csv
import io
import json

import openpyxl
import pytest

from core.engine.intake import import_file
from core.engine.job import Job, Limits
from core.engine.plan import make_plan
from core.engine.recordings import read_recording, shipped_files
from core.errors import SnowlabError
from core.files.export import CSV_FIELDS
from core.grading.grade import corrected, regraded
from core.models.registry import open_model
from core.records import Grade, Reading
from core.store.filters import Filter
from core.store.store import Store
from core.views.results.exports import export, zipped

FORMULAS = ['=HYPERLINK("x")', "+1", "- No", "@cmd", "\t=1", " =1", "'=1"]
PLAN = make_plan(tasks={"flights": 2, "primes": 2, "senators": 2}, models=["openai:m"])


def written(store, run, kind):
    return "".join(export(store, run, kind)).encode()


def replies(*responses):
    return "\n".join(json.dumps({"question": "Is 7 a prime number?", "response": r}) for r in responses).encode()


@pytest.fixture
def study(store, endpoint):
    job = Job("study", PLAN, Limits(), store)
    job.launch({"openai:m": open_model("openai:m")})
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


@pytest.fixture
def elsewhere(tmp_path):
    return Store(f"sqlite:///{tmp_path}/elsewhere.db")


def shipped(store, name):
    """Some trials of each condition of a recording, and a call that failed."""
    run, trials = read_recording(shipped_files()[name])
    some = [*{(t.task, t.condition, t.finish, t.outcome): t for t in trials}.values()]
    failed = some[0].model_copy(update={"id": "x", "slot": None, "response": "", "finish": None, "error": "Timed out"})
    store.open_run(run.model_copy(update={"name": "r"}))
    store.add(regraded(trial).model_copy(update={"run": "r"}) for trial in [*some, failed])
    return list(store.find())


def table(store, run="r"):
    return list(csv.reader(io.StringIO(written(store, run, "csv").decode("utf-8-sig"), newline="")))


def saved(rows, **dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows(rows)
    return out.getvalue().encode()


def given(trials, names=CSV_FIELDS):
    return [{name: getattr(trial, name) for name in names if name not in Grade.model_fields} for trial in trials]


@pytest.mark.parametrize("name", shipped_files())
def test_csv_keeps_how_each_trial_was_asked_and_json_lines_then_adds_the_rest(store, elsewhere, name):
    trials = shipped(store, name)
    intake = import_file(elsewhere, "r", "r.csv", written(store, "r", "csv"))
    assert (intake.added, intake.rejected) == (len(trials), [])
    assert given(elsewhere.find()) == given(trials)
    assert import_file(elsewhere, "r", "r.jsonl", written(store, "r", "jsonl")).added == 0
    assert [t.model_dump(exclude={"format", "listed"}) for t in elsewhere.find()] == [
        t.model_dump(exclude={"format", "listed"}) for t in trials
    ]


def test_csv_of_an_earlier_release_keeps_what_its_columns_hold(store, elsewhere):
    trials, rows = shipped(store, "recorded-granite-cures"), table(store)
    width = rows[0].index("rejected_claims") + 1
    import_file(elsewhere, "r", "r.csv", saved(row[:width] for row in rows))
    assert given(elsewhere.find(), CSV_FIELDS[: width - 3]) == given(trials, CSV_FIELDS[: width - 3])
    assert len({trial.condition for trial in elsewhere.find()}) == 7


@pytest.mark.parametrize("form", ["semicolons", "workbook"])
def test_csv_that_a_spreadsheet_saved_again_reads_the_same(store, elsewhere, form):
    import_file(store, "r", "x", b'question,response,temperature\nIs 7 prime?,"Yes.\nIt is.",0.6\nIs 9 prime?,3,0')
    if form == "semicolons":
        cells = {"False": "FALSE", "0.6": "0,6", "Yes.\nIt is.": "Yes.\r\nIt is."}
        content = saved(([cells.get(cell, cell) for cell in row] for row in table(store)), delimiter=";")
    else:
        book, cells = openpyxl.Workbook(), {"False": False, "0.6": 0.6, "0": 0, "3": 3, "": None}
        for row in table(store):
            book.active.append([cells.get(cell, cell) for cell in row])
        book.save(out := io.BytesIO())
        content = out.getvalue()
    assert import_file(elsewhere, "r", "r", content).whole
    assert list(elsewhere.find()) == list(store.find())


def test_a_grade_that_a_csv_cannot_carry_is_told(store, elsewhere):
    import_file(store, "r", "x", replies("Yes", "No"))
    store.change(next(store.find()).id, lambda trial: corrected(trial, Reading(answer="no")))
    intake = import_file(elsewhere, "r", "r.csv", written(store, "r", "csv"))
    assert "Graded otherwise than in the file: 1. A CSV export leaves out probes, labels, corrections" in str(intake)


@pytest.mark.parametrize("kind", ["jsonl", "csv"])
def test_a_zipped_export_imports_as_it_is(store, study, elsewhere, kind):
    packed = zipped(f"study.{kind}", export(store, "study", kind))
    assert import_file(elsewhere, "study", "study.zip", io.BytesIO(packed)).added == 6
    assert given(elsewhere.find()) == given(store.find())


def test_an_html_report_is_refused_for_what_it_is(store, study):
    with pytest.raises(SnowlabError, match="is a web page"):
        import_file(store, "r", "study.html", written(store, "study", "html"))
