import shutil
import sqlite3
from contextlib import closing

import pytest

from core import grade
from core.cli.main import main
from core.engine.recordings import load_recordings
from core.errors import SnowlabError
from core.store import connect
from core.store.store import Store
from tests.support.damage import DAMAGES, overwrite


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    path = tmp_path_factory.mktemp("sound") / "snowlab.db"
    load_recordings(store := Store(f"sqlite:///{path}"))
    store.close()
    return path


@pytest.fixture
def file(home, sound):
    home.mkdir()
    return shutil.copyfile(sound, home / "snowlab.db")


@pytest.mark.parametrize("kind", DAMAGES)
def test_a_damaged_database_is_named_and_left_as_it_is(file, kind, capsys, tmp_path):
    damage, words = DAMAGES[kind]
    damage(file)
    (earlier := tmp_path / "earlier.jsonl").write_text("an earlier export")
    before = file.read_bytes()
    for command in ["fit", "recorded-granite"], ["export", "recorded-granite", str(earlier)]:
        assert main(command) == 1
        said = capsys.readouterr().err
        assert words in said
        assert connect.DAMAGED in said
    assert (file.read_bytes() == before, earlier.read_text()) == (True, "an earlier export")


def test_a_read_only_database_is_read_and_refuses_a_write(file):
    overwrite(file, 18, b"\x03")  # SQLite's own mark for a file that may only be read. Permissions do not bind root
    store = Store()
    assert next(store.find()).task
    with pytest.raises(SnowlabError, match=r"readonly database\. The file and its folder must both be writable"):
        store.add([grade("Is 7 a prime number?", "No.")])


def test_a_locked_database_refuses_a_write_until_it_is_let_go(file, monkeypatch):
    monkeypatch.setattr(connect, "_PATIENCE_SECONDS", 0.05)
    store, trial = Store(), grade("Is 7 a prime number?", "No.")
    with closing(sqlite3.connect(file, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(SnowlabError, match=r"locked\. Another program holds it"):
            store.add([trial])
    assert store.add([trial]) == 1
