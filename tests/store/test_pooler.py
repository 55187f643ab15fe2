import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from core import grade
from core.engine.recordings import read_recording, shipped_files
from core.store.store import Store
from tests.support import postgresql
from tests.support.needs import ROOT


@pytest.fixture(autouse=True)
def pooler(postgres, monkeypatch):
    with postgresql.pooled(postgres) as url:
        monkeypatch.setenv("SNOWLAB_DATABASE_URL", url)
        yield


def test_repeated_queries_edits_and_budgets_hold_through_a_pooler(store):
    store.add([trial := grade("Is 7 a prime number?", "No.")])

    def visit(_):
        store.change(trial.id, lambda held: held.model_copy(update={"note": held.note + "x"}))
        assert [found.id for found in store.find()] == [trial.id]
        return store.tallies.take({"calls": 25}, 60)

    with ThreadPoolExecutor(6) as pool:
        refusals = list(pool.map(visit, range(60)))
    assert (store.get(trial.id).note, refusals.count(None)) == ("x" * 60, 25)


def test_no_statement_is_left_prepared_on_a_pooled_connection(store):
    """psycopg would prepare one at its sixth use without a rollback."""
    assert [store.tallies.take({"calls": 12}, 60) for _ in range(13)] == [None] * 12 + ["calls"]


def test_processes_that_start_at_once_migrate_through_a_pooler():
    starting = "from core.cli.common import full_store; full_store()"
    processes = [subprocess.Popen([sys.executable, "-c", starting], cwd=ROOT) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert Store().run_sizes() == {name: len(read_recording(path)[1]) for name, path in shipped_files().items()}
