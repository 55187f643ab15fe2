"""A second import, with connections of its own, saves between the first one's looking and its saving."""

import json

import pytest

from core.engine.intake import import_file
from core.errors import SnowlabError
from core.store.store import Store
from core.views.results.exports import export


def replies(*responses):
    return "\n".join(json.dumps({"question": "Is 7 a prime number?", "response": r}) for r in responses).encode()


def overtaken(store, monkeypatch, by):
    look, waiting = store.holders, [by]

    def holders(*asked):
        rows = look(*asked)
        while waiting:
            waiting.pop()(Store(store.database.engine.url.render_as_string(hide_password=False)))
        return rows

    monkeypatch.setattr(store, "holders", holders)


@pytest.fixture
def exported(tmp_path):
    source = Store(f"sqlite:///{tmp_path}/source.db")
    import_file(source, "r", "x", replies("Yes", "No"))
    return "".join(export(source, "r", "jsonl")).encode()


def test_rows_that_both_bring_are_saved_once(store, monkeypatch):
    overtaken(store, monkeypatch, lambda other: import_file(other, "r", "x", replies("Yes", "Maybe")))
    intake = import_file(store, "r", "x", replies("Yes", "No", "Yes"))
    assert (intake.added, intake.held) == (2, 1)
    assert [trial.response for trial in store.find()] == ["Yes", "Maybe", "No", "Yes"]


def test_one_export_goes_whole_into_two_runs(store, monkeypatch, exported):
    overtaken(store, monkeypatch, lambda other: import_file(other, "b", "x", exported))
    assert import_file(store, "a", "x", exported).added == 2
    assert store.run_sizes() == {"a": 2, "b": 2}


def test_the_later_import_of_a_trial_still_brings_its_star(store, monkeypatch, exported):
    overtaken(store, monkeypatch, lambda other: import_file(other, "r", "x", exported))
    intake = import_file(store, "r", "x", exported.replace(b'"starred": false', b'"starred": true', 1))
    assert intake.added == 0
    assert intake.held == 2
    assert [trial.starred for trial in store.find()] == [True, False]


def test_a_run_that_is_deleted_meanwhile_leaves_no_trials_behind(store, monkeypatch):
    overtaken(store, monkeypatch, lambda other: other.delete_run("r"))
    with pytest.raises(SnowlabError, match="was deleted"):
        import_file(store, "r", "x", replies("Yes"))
    assert store.run_sizes() == {}
