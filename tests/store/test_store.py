import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from core import grade
from core.errors import SnowlabError
from core.settings import Settings
from core.store.connect import connect
from core.store.filters import Filter
from core.store.schema import metadata
from core.store.store import Store

PRIME = "Is 9677 a prime number?"


def test_the_migrations_build_the_schema():
    with connect(Settings().database).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_trial_is_whole_after_a_restart_and_saved_once(store):
    trial = grade(PRIME, "No, 13 × 745 \x00 😀 \u2028")
    assert (store.add([trial, trial]), store.add([trial])) == (1, 0)
    assert Store().get(trial.id) == trial
    assert (len(trial.id), trial.owner, trial.listed) == (24, "owner", False)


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


def test_a_newer_database_is_refused_untouched(store, home):
    with sqlite3.connect(home / "snowlab.db") as raw:
        raw.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SnowlabError, match="newer Snowball Lab"):
        Store()


def test_a_file_that_is_no_database(home):
    home.mkdir()
    (home / "snowlab.db").write_text("shopping list " * 100)
    with pytest.raises(SnowlabError, match="not a database"):
        Store()
