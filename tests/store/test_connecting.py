import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from core import grade
from core.engine.recordings import read_recording, shipped_files
from core.errors import SnowlabError
from core.store import connect
from core.store.store import Store
from tests.support.needs import ROOT


def test_a_file_that_is_no_database(home):
    home.mkdir()
    (home / "snowlab.db").write_text("shopping list " * 100)
    with pytest.raises(SnowlabError, match="not a database"):
        Store()


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("postgres://me:hunter2@/lab?host={}&password=hunter2", "Could not open the database postgres://me:"),
        ("postgresql://me:hunter2@host:port/lab", "not a well-formed URL"),
        ("hunter2", "not a well-formed URL"),
        ("mysql://me:hunter2@/lab", "must begin with postgresql://"),
    ],
)
def test_a_bad_address_is_named_without_its_password(url, words, tmp_path):
    with pytest.raises(SnowlabError, match=words) as raised:
        Store(url.format(tmp_path))
    assert "hunter2" not in str(raised.value)


def test_both_spellings_reach_one_database(postgres):
    Store(postgres).add([trial := grade("Is 7 a prime number?", "No.")])
    assert Store(postgres.replace("postgresql://", "postgres://")).get(trial.id) == trial


def test_an_edit_on_postgresql_locks_its_own_trial_only(postgres):
    store = Store()
    store.add([first := grade("Is 7 a prime number?", "No."), second := grade("Is 7 a prime number?", "Yes.")])

    def slowly(held):
        other = threading.Thread(target=store.change, args=(second.id, lambda t: t.model_copy(update={"note": "a"})))
        other.start()
        other.join(20)
        return held.model_copy(update={"note": store.get(second.id).note})

    assert store.change(first.id, slowly).note == "a"


def test_a_dropped_connection_is_made_again(postgres):
    store, other = Store(), Store()
    store.add([trial := grade("Is 7 a prime number?", "No.")])
    with other.database.writing() as connection:
        connection.exec_driver_sql(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    assert store.get(trial.id) == trial


@pytest.fixture
def other_process(home):
    """It holds a new file's write lock, as one does that is switching to the write-ahead log."""
    home.mkdir()
    with closing(sqlite3.connect(home / "snowlab.db", isolation_level=None, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield other


def test_opening_a_new_file_waits_for_another_process(other_process):
    (letting_go := threading.Timer(0.3, other_process.rollback)).start()
    with Store().database.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert connection.exec_driver_sql("PRAGMA busy_timeout").scalar() == 60_000
    letting_go.join()


def test_opening_does_not_wait_for_ever(other_process, monkeypatch):
    monkeypatch.setattr(connect, "_PATIENCE_SECONDS", 0.05)
    with pytest.raises(SnowlabError, match="database is locked"):
        Store()


def test_processes_that_start_at_once_migrate_and_load_once(either_database):
    starting = "from core.cli.common import full_store; full_store()"
    processes = [subprocess.Popen([sys.executable, "-c", starting], cwd=ROOT) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert Store().run_sizes() == {name: len(read_recording(path)[1]) for name, path in shipped_files().items()}
