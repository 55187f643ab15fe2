from functools import partial

import pytest

from core import grade
from core.errors import SnowlabError
from core.hosting import limits
from core.hosting.visitor_store import VisitorStore
from core.records import Comment, Label, Reading, Run
from core.store.filters import Filter
from core.store.store import Store
from core.tasks.grading import corrected, labelled
from core.views.exports import export


def trial(model, **fields):
    return grade("Is 9677 a prime number?", f"Yes, says {model}.").model_copy(update={"model": model, **fields})


def setting(**fields):
    return lambda held: held.model_copy(update=fields)


@pytest.fixture
def ann(store):
    return VisitorStore(store.database, "ann")


@pytest.fixture
def bob(store):
    return VisitorStore(store.database, "bob")


@pytest.fixture
def shared_trial(store):
    store.add([held := trial("the owner's")])
    return held


def test_every_listing_holds_only_listed_runs_and_their_own(either_database, store, ann, bob):
    for name in "open", "closed":
        store.open_run(Run(name=name))
        store.add([trial(name, run=name, listed=True)])
    store.list_run("open", True)
    store.add([trial("single", listed=True)])
    ann.add([trial("ann's")])
    bob.add([bobs := trial("bob's", run="open", listed=True, owner="ann")])

    seen = ["ann's", "open"]
    assert ann.models() == sorted(t.model for t in ann.find()) == sorted(row["model"] for row in ann.counts()) == seen
    assert sorted(row["model"] for row in ann.columns(["model"])) == sorted(t.model for t in ann.at(range(9))) == seen
    assert ([run.name for run in ann.runs()], ann.run_sizes()) == (["open"], {None: 1, "open": 1})
    assert ann.matching(Filter(text="bob")) == ann.matching(Filter(run=("closed",))) == []
    assert "bob" not in "".join(export(ann, None, "jsonl"))
    with pytest.raises(SnowlabError, match=r"The runs are: open\."):
        ann.run("closed")
    assert (ann.get(bobs.id).owner, len(store.matching())) == ("bob", 5)


def test_all_that_a_store_offers_has_been_weighed_for_visitors():
    """A new method must be narrowed by `_where`, or refused, before it joins this list."""
    narrowed = {
        "holders",
        "revisions",
        "matching",
        "at",
        "find",
        "columns",
        "counts",
        "run_sizes",
        "distinct",
        "models",
        "false_kinds",
        "run",
    }
    inherited = {name for name in vars(Store).keys() - vars(VisitorStore).keys() if not name.startswith("_")}
    assert inherited == narrowed | {"get", "place_of", "shipped"}


def test_runs_are_the_owners(ann):
    run = Run(name="a")
    for act in ann.open_run, ann.delete_run, partial(ann.list_run, listed=True), partial(ann.mark_shipped, digest=""):
        with pytest.raises(SnowlabError, match="Only the owner"):
            act(run)


def test_collaborators_star_comment_and_label_under_their_own_id(store, ann, bob, shared_trial):
    ann.change(shared_trial.id, setting(starred=True, comments=(Comment(by="Ann", text="Look", owner="owner"),)))
    ann.change(shared_trial.id, partial(labelled, label=Label(by="Ann", kind="person", clean=False)))
    held = store.get(shared_trial.id)
    assert (held.starred, held.comments[0].owner, held.labels[0].owner, held.owner) == (True, "ann", "ann", "owner")
    assert (held.hallucinated, held.judged_by, len(store.matching())) == (True, "people", 1)

    for fields, words in ({"starred": False}, "stays"), ({"comments": ()}, "remove a note"), ({"labels": ()}, "else's"):
        with pytest.raises(SnowlabError, match=words):
            bob.change(held.id, setting(**fields))
    with pytest.raises(SnowlabError, match="You have labelled this reply as 'Ann'"):
        ann.change(held.id, partial(labelled, label=Label(by="Another", kind="person", clean=True, owner="ann")))
    assert bob.change(held.id, setting(outcome="wrong")) == held
    assert not VisitorStore(store.database, "ann").change(held.id, setting(starred=False)).starred


@pytest.mark.parametrize(
    "edit",
    [
        setting(note="mine"),
        setting(response="No."),
        partial(corrected, correction=Reading(answer="no")),
        partial(labelled, label=Label(by="openai:judge", kind="model", clean=False)),
    ],
)
def test_any_other_edit_is_made_to_their_own_copy(store, ann, shared_trial, edit):
    copy = ann.change(shared_trial.id, edit)
    assert (store.get(shared_trial.id), list(ann.find()), copy.owner) == (shared_trial, [copy], "ann")
    assert ann.change(copy.id, edit).id == ann.own(copy).id == copy.id != shared_trial.id


def test_their_own_trial_cannot_be_slipped_into_a_run_or_over_another(store, ann, shared_trial):
    ann.add([own := trial("a"), shared_trial.model_copy(update={"response": "No."})])
    changed = ann.change(own.id, setting(run="open", owner="owner", listed=True))
    assert (changed.run, changed.owner, store.get(shared_trial.id)) == (None, "ann", shared_trial)


def test_the_stated_limits(store, ann, bob, shared_trial, monkeypatch):
    with pytest.raises(SnowlabError, match="20,001 characters, and a visitor's limit is 20,000"):
        ann.add([trial("a", response="x" * 20_001)])
    with pytest.raises(SnowlabError, match="limit is 2,000"):
        ann.change(shared_trial.id, setting(comments=(Comment(by="", text="x" * 2001),)))
    with pytest.raises(SnowlabError, match="200 notes"):
        ann.change(shared_trial.id, setting(comments=tuple(Comment(by="", text=f"{i}") for i in range(201))))
    monkeypatch.setattr(limits, "SAVES_A_DAY", 2)
    assert ann.add([trial("a"), trial("b")]) == 2
    with pytest.raises(SnowlabError, match="You have saved 2"):
        ann.add([trial("c")])
    assert (bob.add([trial("d")]), store.get(shared_trial.id)) == (1, shared_trial)
