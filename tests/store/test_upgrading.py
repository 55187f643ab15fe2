"""The files in released/ are frozen: a database and an export of each released format, and recordings' ids."""

import gzip
import hashlib
import json
import sqlite3
from itertools import product
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, insert

from core.analysis.rates import cells
from core.engine import recordings
from core.engine.intake import import_file
from core.engine.recordings import load_recordings, read_recording, shipped_files
from core.files.export import jsonl_lines
from core.grading.grade import corrected
from core.hosting.visitor_store import VisitorStore
from core.records import Comment, Reading
from core.settings import Settings
from core.store.filters import Filter
from core.store.schema import row_of
from core.store.store import Store
from tests.support.needs import ROOT

RELEASED = Path(__file__).parent / "released"
KEPT = ("question", "prompt", "response", "model", "created", "starred", "note", "correction", "original", "outcome")
KEPT_SINCE_2 = ("owner", "style", "history", "prefill", "steps", "tokens", "beams", "labels", "comments")


def within(old, new):
    """Every key and value of the old is in the new."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and within(value, new[key]) for key, value in old.items())
    return len(old) == len(new) and all(map(within, old, new)) if isinstance(old, list) else old == new


@pytest.fixture
def released(either_database, home, request):
    """A database as that release left it, and the trials in it."""
    home.mkdir()
    old = sqlite3.connect(home / "snowlab.db")
    old.executescript((RELEASED / request.param / "snowlab.sql").read_text("utf-8"))
    old.row_factory = sqlite3.Row
    if either_database == "postgresql":
        engine = create_engine(request.getfixturevalue("postgres").replace("postgresql:", "postgresql+psycopg:"))
        with engine.begin() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(ROOT / "core" / "store" / "migrations"))
            command.upgrade(config, old.execute("SELECT * FROM alembic_version").fetchone()[0])
            (tables := MetaData()).reflect(connection)
            for name in "runs", "trials", "texts", "documents":
                connection.execute(insert(tables.tables[name]), [*map(dict, old.execute(f"SELECT * FROM {name}"))])
            connection.exec_driver_sql("SELECT setval('trials_seq_seq', (SELECT max(seq) FROM trials))")
        engine.dispose()
    documents = [json.loads(row["document"]) for row in old.execute("SELECT document FROM documents ORDER BY seq")]
    old.close()
    return documents


@pytest.mark.parametrize("released", ["format1"], indirect=True)
def test_a_released_database_opens_whole_and_its_links_last(released):
    store = Store()
    assert len(released) == 7
    assert all(within(old, store.get(old["id"]).model_dump(mode="json")) for old in released)
    assert [trial.note for trial in store.find(Filter(starred=(True,), text="É ❄"))] == ["Show on Monday: é ❄"] * 2
    assert len(store.matching(Filter(hallucinated=(True,)))) == sum(bool(old["hallucinated"]) for old in released)
    # The import of a recording's export was marked as listed, and must not reach visitors for that.
    assert VisitorStore(store.database, "visitor-1").run_sizes() == {"recorded-granite": 3}

    load_recordings(store)
    for old in released:
        assert within({name: old[name] for name in KEPT}, store.get(old["id"]).model_dump(mode="json"))
    assert store.run_sizes()["recorded-granite"] == len(read_recording(shipped_files()["recorded-granite"])[1])


@pytest.mark.parametrize("released", ["format2"], indirect=True)
def test_cures_labels_notes_and_listings_survive_an_upgrade(released):
    store = Store()
    assert len(released) == 12
    assert all(within(old, store.get(old["id"]).model_dump(mode="json")) for old in released)
    load_recordings(store)
    for old in released:
        kept = {name: old[name] for name in (*KEPT, *KEPT_SINCE_2)}
        assert within(kept, store.get(old["id"]).model_dump(mode="json"))
    mine, others = (VisitorStore(store.database, name).run_sizes() for name in ("visitor-1", "visitor-2"))
    assert mine[None] == 1
    assert mine["mine"] == 4
    assert others.get(None) is None
    assert others["mine"] == 4


@pytest.mark.parametrize("released", ["format2"], indirect=True)
def test_a_visitors_label_and_star_from_a_release_still_count(released):
    engine = create_engine(Settings().database.replace("postgresql:", "postgresql+psycopg:"))
    (tables := MetaData()).reflect(engine)
    tallies, documents = tables.tables["tallies"], tables.tables["documents"]
    old = next(one for one in released if one["run"] is None and one["owner"] != "visitor-9")
    label = {"by": "Ann", "kind": "person", "clean": False, "owner": "visitor-9", "created": old["created"]}
    old = {**old, "starred": True, "labels": [label], "hallucinated": True}
    with engine.begin() as connection:
        connection.execute(insert(tallies), {"name": f"star/{old['id']}/visitor-9", "n": 1, "expires": 4e9})
        held = documents.c.document.contains(f'"id":"{old["id"]}"')
        connection.execute(documents.update().where(held).values(document=json.dumps(old)))
    engine.dispose()
    theirs, others = (VisitorStore(Store().database, name) for name in ("visitor-9", "visitor-8"))
    assert within(old, theirs.get(old["id"]).model_dump(mode="json"))
    assert [label.by for label in others.get(old["id"]).labels] == ["Ann"]
    assert old["id"] in {trial.id for trial in theirs.find(Filter(starred=(True,)))}


def assert_columns_follow_documents(store):
    rows = [row_of(trial) for trial in store.find()]
    assert store.columns(list(rows[0])) == rows


@pytest.mark.parametrize("released", ["format1", "format2"], indirect=True)
def test_an_upgraded_database_counts_as_a_new_one_would(released):
    assert_columns_follow_documents(Store())


@pytest.mark.parametrize("released", ["format2"], indirect=True)
def test_unread_probes_in_a_released_database_are_counted_apart(released):
    """The frozen trials have none, so one of them is given each pair of verdicts, as that release stored them."""
    engine = create_engine(Settings().database.replace("postgresql:", "postgresql+psycopg:"))
    (tables := MetaData()).reflect(engine)
    trials, documents = tables.tables["trials"], tables.tables["documents"]
    old = next(one for one in released if one["snowballed"])
    claim = next(one for one in old["claims"] if one["holds"] is False)
    with engine.begin() as connection:
        row = connection.execute(trials.select().where(trials.c.id == old["id"])).one()._asdict()
        for seq, (probe, control) in enumerate(product(("yes", "no", None), repeat=2), 100):
            asked = {"probe": {**claim["probe"], "answer": probe}, "control": {**claim["control"], "answer": control}}
            grade = {"snowballed": probe == "no", "controlled_snowball": (probe, control) == ("no", "yes")}
            own = {"id": f"t{seq}", "run": "unread", "slot": str(seq), **grade}
            sums = {"false_probed": 1, "controls_probed": 1, "probes_unread": [probe, control].count(None)}
            sums |= {"false_rejected": int(probe == "no"), "controls_rejected": int(control == "no")}
            connection.execute(insert(trials), {**row, **own, **sums, "seq": seq, "false_kinds": f"|{claim['kind']}|"})
            document = json.dumps({**old, **own, "claims": [{**claim, **asked}]})
            connection.execute(insert(documents), {"seq": seq, "document": document})
    engine.dispose()
    assert_columns_follow_documents(store := Store())
    (cell,) = cells(store.counts(Filter(run=("unread",))))
    assert (cell.inconclusive, cell.rates["discernment"].counts) == ({"control": 1, "probe": 3}, ((3, 6), (3, 6)))
    assert "counted as no snowball until the run is regraded: 3" in cell.caution


def test_a_released_export_of_cures_imports_whole(store):
    content = (RELEASED / "format2" / "mine.jsonl").read_bytes()
    assert import_file(store, "mine", "mine.jsonl", content).added == 4
    for old in map(json.loads, content.splitlines()):
        kept = {name: old[name] for name in (*KEPT, *KEPT_SINCE_2, "asked")}
        assert within(kept, store.get(old["id"]).model_dump(mode="json"))


def test_a_released_export_imports_whole(store):
    content = (RELEASED / "format1" / "mine.jsonl").read_bytes()
    intake = import_file(store, "mine", "mine.jsonl", content)
    assert (intake.added, intake.rejected) == (3, [])
    for old in map(json.loads, content.splitlines()):
        kept = {name: old[name] for name in (*KEPT, "asked", "snowballed")}
        assert within(kept, store.get(old["id"]).model_dump(mode="json"))
    assert sum(trial.correction is not None for trial in store.find()) == 1


def test_links_to_released_recordings_work_on_a_new_server(store):
    load_recordings(store)
    for line in (RELEASED / "links.tsv").read_text().splitlines():
        trial_id, digest = line.split()
        assert hashlib.sha256(store.get(trial_id).response.encode()).hexdigest()[:8] == digest


def test_changed_recordings_keep_links_and_what_people_added(store, tmp_path, monkeypatch):
    run, trials = read_recording(shipped_files()["recorded-granite"])
    first, second, dropped, newcomer = trials[:4]
    monkeypatch.setattr(recordings, "RECORDINGS", tmp_path)

    def ship(*shipped):
        (tmp_path / "recorded-granite.jsonl.gz").write_bytes(gzip.compress("".join(jsonl_lines(run, shipped)).encode()))
        load_recordings(store)

    ship(first.model_copy(update={"outcome": "unjudged"}), second, dropped)
    store.change(first.id, lambda held: held.model_copy(update={"comments": (Comment(by="", text="Look"),)}))
    store.change(second.id, lambda held: corrected(held, Reading(answer=held.truth)))
    ship(first, second, newcomer.model_copy(update={"slot": dropped.slot}))
    assert [trial.id for trial in store.find(Filter(run=(run.name,)))] == [first.id, second.id, newcomer.id]
    assert (store.get(first.id).outcome, len(store.get(first.id).comments)) == (first.outcome, 1)
    assert (store.get(second.id).outcome, store.get(dropped.id).response) == ("correct", dropped.response)

    monkeypatch.setattr(recordings, "read_recording", None)  # a file that has not changed is not parsed
    load_recordings(store)
