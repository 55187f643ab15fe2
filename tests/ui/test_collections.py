import json

import pytest

from core import grade
from core.cli.main import main
from core.files.collection import collection_json
from core.grading.grade import labelled
from core.hosting.visitor_store import VisitorStore
from core.records import Comment, Label, Run
from core.store.collections import Collections, Original
from core.views.collection import copies
from core.views.collection.file import collection_file
from core.views.collection.items import items_html
from tests.support import collecting


@pytest.fixture
def held(store):
    return Collections(store.database)


def everything(shown):
    return "\n".join(str(node.proto) for node in shown.app if getattr(node, "proto", None) is not None)


def test_nothing_else_of_the_owners_is_shown(page, store, held, hosted):
    store.open_run(Run(name="PRIVATE-run", origin="imported"))
    trial = labelled(grade("Is 1147 a prime number?", "Yes, PUBLIC."), Label(by="PRIVATE", kind="person", clean=False))
    private = {"id": "PRIVATE-id", "run": "PRIVATE-run", "slot": "PRIVATE", "note": "PRIVATE", "starred": True}
    private |= {"comments": (Comment(by="PRIVATE", text="PRIVATE"),), "error": "http://PRIVATE/v1 refused."}
    store.add([trial.model_copy(update=private)])
    store.add([grade("Is 7 a prime number?", "PRIVATE").model_copy(update={"run": "PRIVATE-run"})])
    visitor = VisitorStore(store.database, "visitor-PRIVATE")
    visitor.change("PRIVATE-id", lambda one: labelled(one, Label(by="PRIVATE too", kind="person", clean=True)))
    copy = copies.of_trial(visitor, "PRIVATE-id")
    assert copy == copies.of_trial(store, "PRIVATE-id")
    held.start("PRIVATE collection", copy)
    made = held.start("Shared", copy, "A note", Original("primes", {"trial": ["PRIVATE-id"]}))
    for shown in (
        everything(page("collection", id=made, edit="yes")),
        "".join(everything(page("present", collection=made, beat=beat)) for beat in "1234"),
        collection_file(held.get(made)),
        collection_json(held.get(made).collection),
    ):
        assert "PUBLIC" in shown and "PRIVATE" not in shown
    assert not copy.trial.starred
    assert "Shared" not in everything(page("collection"))


def test_a_copy_has_the_pages_numbers_and_outlives_its_run(page, store, held):
    fitted, two = collecting.findings(store), collecting.pairs(store)
    made = held.start("Kept", copies.of_fit(fitted), "", Original("risks", {"run": ["recorded-granite-rules"]}))
    held.add(made, copies.of_comparison(store, two))
    before = items_html(held.get(made).collection)
    assert f"{fitted[0].result.coefficients[1].coef:+.3g}" in before
    assert copies.compare_cells(store, *two[0]).significance.replace("<", "&lt;") in before
    assert "as they stood when it was added" in before
    shown = page("collection", id=made, edit="yes")
    assert "has been deleted" not in shown.text
    for run in store.runs():
        store.delete_run(run.name)
    assert items_html(held.get(made).collection) == before
    assert "Its run has been deleted" in shown.run().text


def test_a_recording_of_each_task_and_condition_is_drawn_as_it_is_stored(store, held):
    kinds = {(row["task"], row["style"]): row["id"] for row in store.columns(("task", "style", "id"))}
    made = held.start("All", copies.of_trial(store, kinds.popitem()[1]))
    for trial_id in kinds.values():
        held.add(made, copy := copies.of_trial(store, trial_id))
        assert copy.trial.claims == store.get(trial_id).claims
    assert items_html(held.get(made).collection).count('<section class="sl-item">') == len(kinds) + 1


def test_two_tabs_keep_both_notes(page, store, held):
    made = held.start("Week 3", copies.of_trial(store, next(store.find()).id), "old")
    tabs = [page("collection", id=made, edit="yes") for _ in range(2)]
    for tab, typed in zip(tabs, ("one", "two"), strict=True):
        tab.widget("text_area", "Note on item 1").set_value(typed)
        tab.run()
    assert "holds both versions" in tabs[1].text
    assert tabs[1].widget("text_area", "Note on item 1").value == "one\n\ntwo"
    tabs[1].click("Delete it for good")
    tabs[0].widget("text_area", "Note on item 1").set_value("too late")
    assert "What you typed was not saved: too late" in tabs[0].run().text


def test_round_trip_into_an_empty_home(store, tmp_path, monkeypatch, capsys):
    made, first, second = collecting.lesson(store), tmp_path / "a.json", tmp_path / "b.json"
    assert main(["collections", made, "--export", str(first)]) == 0
    monkeypatch.setenv("SNOWLAB_HOME", str(tmp_path / "empty"))
    for _ in range(2):
        assert main(["collections", "--import", str(first)]) == 0
    assert main(["collections", "Week 3 <b>*", "--export", str(second)]) == 0
    assert first.read_bytes() == second.read_bytes()
    assert "is here already" in capsys.readouterr().err
    second.write_text(first.read_text().replace("On the fit.", "Changed."))
    assert main(["collections", "--import", str(second)]) == 1
    assert "--keep-both or --replace" in capsys.readouterr().err

    def marked(value):
        if isinstance(value, dict):
            return {key: one if key in ("id", "added", "kind", "trial") else marked(one) for key, one in value.items()}
        if isinstance(value, list):
            return [*map(marked, value)]
        return f"<u>{value}" if isinstance(value, str) else value

    found = json.loads(first.read_text())
    second.write_text(json.dumps({**found, "items": marked(found["items"])}))
    assert main(["collections", "--import", str(second), "--replace"]) == 0
    assert main(["collections", made, "--export", str(tmp_path / "c.html")]) == 0
    body = (tmp_path / "c.html").read_text("utf-8").partition("</head><body>")[2]
    assert "&lt;u&gt;On the fit." in body and "<u>" not in body and "<img" not in body


def edited(change):
    def written(found):
        change(found)
        return json.dumps(found)

    return written


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda found: json.dumps(found)[:-9], "not one whole JSON document"),
        (lambda found: "[1]", "not a collection"),
        (edited(lambda found: found.update(version=2)), "newer Snowball Lab"),
        (edited(lambda found: found["items"][0].update(added=float("nan"))), "NaN or infinite"),
        (edited(lambda found: found.pop("id")), "it has no id"),
        (edited(lambda found: found["items"].append(found["items"][0])), "the same id"),
        (edited(lambda found: found["items"][0].update(html="<b>")), "in item 1, html is wrong"),
        (edited(lambda found: found["items"][0].update(note="\ud800")), "is damaged"),
        (edited(lambda found: found["items"][0]["content"]["tables"][0]["header"].pop()), "item 1 cannot be drawn"),
    ],
)
def test_a_broken_file_is_refused_whole(store, held, tmp_path, capsys, spoil, why):
    whole = held.get(held.start("Week 3", copies.of_comparison(store, collecting.pairs(store)))).collection
    held.delete(whole)
    (file := tmp_path / "a.json").write_text(spoil(json.loads(collection_json(whole))))
    assert main(["collections", "--import", str(file)]) == 1
    assert why in capsys.readouterr().err
    assert held.listed() == []
