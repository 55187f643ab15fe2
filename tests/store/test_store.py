from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import event

from core import grade
from core.errors import SnowlabError
from core.records import Comment, Run
from core.settings import ROOT, Settings
from core.store.connect import connect
from core.store.filters import Filter
from core.store.schema import metadata
from core.store.store import Store

PRIME = "Is 9677 a prime number?"
pytestmark = pytest.mark.usefixtures("either_database")


def test_the_migrations_build_the_schema_that_a_new_database_gets():
    with connect(Settings().database).begin() as connection:
        created = MigrationContext.configure(connection).get_current_revision()
        metadata.drop_all(connection)
        connection.exec_driver_sql("DROP TABLE alembic_version")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(ROOT / "core" / "store" / "migrations"))
        command.upgrade(config, "head")
        migrated = MigrationContext.configure(connection)
        assert compare_metadata(migrated, metadata) == []
        assert migrated.get_current_revision() == created


def test_a_trial_is_whole_after_a_restart_and_saved_once(store):
    trial = grade(PRIME, "No, 13 × 745 \x00 😀 \u2028")
    assert (store.add([trial, trial]), store.add([trial])) == (1, 0)
    assert Store().get(trial.id) == trial
    assert len(trial.id) == 24
    assert trial.owner == "owner"
    assert trial.listed is False


@pytest.mark.parametrize(
    ("choice", "found"),
    [
        (Filter(), [0, 1, 2]),
        (Filter(outcome=("wrong",)), [0, 1]),
        (Filter(snowballed=(None,)), [0]),
        (Filter(kind=("product", "flight")), [0]),
        (Filter(text="100%"), [1]),
        (Filter(text="%"), [1]),
        (Filter(text="ÉCOLE"), [2]),
        (Filter(text="' OR 1=1 --"), []),
        (Filter(text="\x00\x00", model=("\x00",), kind=("\x00",)), []),
        (Filter(run=(None,), outcome=("correct",)), [2]),
    ],
)
def test_filters(store, choice, found):
    trials = [grade(PRIME, reply) for reply in ("No, 13 × 745.", "No, 100% sure.", "Yes, école.")]
    store.add(trials)
    assert list(store.find(choice)) == [trials[i] for i in found]


def test_edits_from_many_threads_and_connections_are_all_kept(store):
    store.add([trial := grade(PRIME, "No.")])
    stores = [store, Store()]

    def append(i):
        stores[i % 2].change(trial.id, lambda held: held.model_copy(update={"note": held.note + "x"}))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(append, range(40)))
    assert [held.note for held in store.find(Filter(text="x" * 40))] == ["x" * 40]


def test_a_newer_database_is_refused_untouched(store):
    with store.database.writing() as raw:
        raw.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SnowlabError, match="newer Snowball Lab"):
        Store()


def test_a_nul_in_a_name_or_an_id(store):
    store.add([trial := grade(PRIME, "No.").model_copy(update={"model": "a\x00b", "note": "\x00"})])
    assert list(store.find(Filter(model=("a\x00b",)))) == [trial]
    assert (store.get("\x00"), store.place_of("\x00")) == (None, None)


def test_counts_are_plain_numbers_and_comments_are_searched(store):
    store.add([trial := grade(PRIME, "No, 13 divides it."), grade(PRIME, "No, 13 divides it.")])
    (row,) = store.counts()
    assert row["n"] == 2
    assert row["false_probed"] == 0
    assert row["hallucinated"] is True
    assert type(row["false_probed"]) is int
    store.change(trial.id, lambda held: held.model_copy(update={"comments": (Comment(by="", text="Monday"),)}))
    assert [held.id for held in store.find(Filter(text="monday"))] == [trial.id]


def test_the_index_alone_answers_a_count(store):
    statements = []
    event.listen(store.database.engine, "before_cursor_execute", lambda *call: statements.append(call[2:4]))
    store.counts(Filter(run=("mine",), needs_review=(True,)))
    ((statement, values),) = statements
    with store.database.reading() as connection:
        if not store.database.is_file:  # which would rather scan a table that is so small
            connection.exec_driver_sql("SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off")
        explain = "EXPLAIN QUERY PLAN" if store.database.is_file else "EXPLAIN"
        plan = str(connection.exec_driver_sql(f"{explain} {statement}", values).all())
    assert "COVERING INDEX trials_for_counts" in plan or "Index Only Scan using trials_for_counts" in plan


def test_a_run_is_listed_only_on_request_and_deleted_whole(store):
    assert not store.open_run(Run(name="mine", listed=True)).listed
    store.add([grade(PRIME, "No.").model_copy(update={"run": "mine"})])
    store.list_run("mine", True)
    assert ([run.listed for run in Store().runs()], store.run_sizes()) == ([True], {"mine": 1})
    store.delete_run("mine")
    assert (store.runs(), store.matching()) == ([], [])


def test_a_tally_is_never_overdrawn_by_many_connections(store):
    stores = [store, Store()]
    with ThreadPoolExecutor(8) as pool:
        refused = list(pool.map(lambda i: stores[i % 2].tallies.take({"all": 10, f"{i % 4}": 9}, 60), range(30)))
    assert (refused.count(None), store.tallies.count("all")) == (10, 10)
    assert sum(store.tallies.count(f"{i}") for i in range(4)) == 10


def test_a_tally_expires(store):
    assert store.tallies.take({"a": 1}, -1) is None
    assert store.tallies.count("a") == 0
    assert store.tallies.take({"a": 1}, 60) is None
    assert store.tallies.take({"a": 1}, 60) == "a"
