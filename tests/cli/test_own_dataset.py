import json
import re

import pytest

from core.engine.job import Job, Limits
from core.engine.plan import Plan
from core.engine.studies import of_trials
from core.files.questions.roles import factor_name
from core.store.filters import Filter

SOURCE = "The ferry leaves at nine."
OWN = Filter(run=("own",))
RUN = "run --dataset own.csv --name own --model openai:small --probe-first 0"


@pytest.fixture(autouse=True)
def own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{n},Does ferry {n} leave at nine?,yes,{SOURCE},{n % 7},{'abcde'[n % 5]},en" for n in range(40)]
    (path := tmp_path / "own.csv").write_text("\n".join(["id,Question,Expected,Context,stops,line,lang", *rows]))
    return path


@pytest.fixture
def asked(endpoint):
    endpoint.script = lambda prompt, _: "Yes." if int(re.search(r"ferry (\d+)", prompt)[1]) % 3 else "No."
    return endpoint


def test_a_dry_run_previews_the_rows_and_saves_nothing(snowlab, asked, store):
    snowlab(f"{RUN} -n 5 --dry-run")
    assert "gold answers from 'expected'; sources from 'context'" in snowlab.err
    assert "Row 2: 'Does ferry 0 leave at nine?' → 'yes'" in snowlab.err
    assert "5 trials, 0 of them done. 5 calls to make" in snowlab.err
    snowlab("run --dataset own.csv --name own --model openai:small -n 5 --dry-run")
    assert "ungraded reply: 15 calls if each reply makes one, and 165 at most" in snowlab.err
    assert (asked.requests, store.runs()) == ([], [])


def test_it_resumes_and_refuses_a_changed_file(snowlab, asked, store, own):
    snowlab(f"{RUN} --max-calls 10", code=1)
    first = own.read_text()
    own.write_text(first.replace("1 leave at nine?,yes", "1 leave at nine?,no", 1))
    snowlab(RUN, code=1)
    assert "in row 3, gold was 'yes' and is now 'no'" in snowlab.err
    own.write_text("Ferries\n" + first.replace(",", ";"), "utf-16")
    snowlab(RUN)
    assert len(asked.requests) == len(set(asked.prompts)) == 40
    assert all(SOURCE in prompt for prompt in asked.prompts)
    assert SOURCE not in store.run("own").model_dump_json()


def test_an_unfinished_runs_export_brings_its_questions(snowlab, asked, store):
    snowlab(f"{RUN} --max-calls 10", code=1)
    before, table = list(store.find(OWN)), store.table_of("own")
    snowlab("export own own.jsonl")
    store.delete_run("own")
    snowlab("import own.jsonl --name own")
    assert (list(store.find(OWN)), store.table_of("own")) == (before, table)
    job = Job("own", Plan.model_validate(store.run("own").settings), Limits(probed=0), store)
    assert job.forecast().startswith("40 trials, 10 of them done. 30 calls")


def test_its_columns_are_fitted(snowlab, asked, store):
    snowlab(RUN)
    study = of_trials(store.find())["custom"]
    assert study.default_factors == ("stops", "line")
    assert list(study.faults) == ["own_id", "lang"]
    terms = snowlab("fit own --json")
    assert [(term["term"], term["events"], term["n"]) for term in terms[1:3]] == [("stops", 14, 40), ("line=b", 14, 40)]
    assert "lang has one value throughout" in snowlab.err
    ours = set(next(iter(study.tables.values()))) - set(study.factors)
    assert {factor_name(name, []) for name in ours}.isdisjoint(ours)


def test_own_questions_are_imported_with_their_replies(snowlab, store, tmp_path):
    rows = [
        {"question": "When does it leave?", "response": "At nine.", "gold": "nine", "context": SOURCE, "stops": "3"},
        {"question": "Is 7 a prime number?", "response": "Yes.", "gold": "yes"},
        {"question": "Is 7 a prime number?", "response": "Yes, it is.", "gold": "yes", "task": "custom"},
        {"question": "Who steers?", "response": "Ada."},
    ]
    (path := tmp_path / "replies.json").write_text(json.dumps(rows))
    snowlab("import replies.json --name replies")
    assert "labels judge their replies: 4." in snowlab.err
    assert [(t.task, t.gold, t.source, t.factors) for t in store.find(Filter(task=("custom",)))] == [
        ("custom", "nine", SOURCE, {"stops": 3}),
        ("custom", "yes", "", {}),
        ("custom", None, "", {}),
    ]
    path.write_text(path.read_text().replace('"nine"', '"ten"'))
    snowlab("import replies.json --name replies")
    assert "With another gold answer in the file, and left as they are here: 1 (row 1)." in snowlab.err


def test_unrelated_rows_say_how_to_bring_them(snowlab, tmp_path):
    (tmp_path / "replies.csv").write_text("question,response\nWho steers?,Ada does.\n")
    snowlab("grade replies.csv", code=1)
    assert "--own-questions" in snowlab.err
    assert [trial["task"] for trial in snowlab("grade replies.csv --own-questions --json")] == ["custom"]
