from functools import partial

import pytest

from core import grade
from core.engine.merging import with_remarks
from core.errors import SnowlabError
from core.grading.examples import typed
from core.grading.grade import corrected, grade_reply, labelled
from core.hosting import limits
from core.hosting.proposals import decided
from core.hosting.visitor_store import VisitorStore
from core.hosting.visitor_view import VisitorView
from core.records import Comment, Label, Mark, Reading, Run
from core.store.filters import Filter
from core.store.store import Store
from core.views.results.exports import export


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
    narrowed = {"holders", "revisions", "matching", "find", "run_sizes", "distinct", "models", "false_kinds", "run"}
    inherited = {
        name for name in vars(Store).keys() - {*vars(VisitorStore), *vars(VisitorView)} if not name.startswith("_")
    }
    narrowed.add("table_of")  # it finds its run through `run`
    assert inherited == narrowed | {"place_of", "shipped"}


def test_runs_are_the_owners(ann):
    run = Run(name="a")
    for act in ann.open_run, ann.delete_run, partial(ann.list_run, listed=True), partial(ann.mark_shipped, digest=""):
        with pytest.raises(SnowlabError, match="Only the owner"):
            act(run)


def labelling(clean, by="Ann", owner="ann", **fields):
    return partial(labelled, label=Label(by=by, kind="person", clean=clean, owner=owner, **fields))


def decide(store, trial_id, accept):
    return store.change(trial_id, lambda held: decided(held, held.proposals[0], accept=accept))


def test_collaborators_star_comment_and_label_under_their_own_id(store, ann, bob, shared_trial):
    ann.change(shared_trial.id, setting(starred=True, comments=(Comment(by="Ann", text="Look", owner="owner"),)))
    ann.change(shared_trial.id, labelling(False, owner="owner"))
    held = decide(store, shared_trial.id, True)
    assert held.starred is True
    assert held.comments[0].owner == "ann"
    assert held.labels[0].owner == "ann"
    assert held.owner == "owner"
    assert held.hallucinated is True
    assert held.judged_by == "people"
    assert len(store.matching()) == 1

    for fields, words in ({"comments": ()}, "remove a note"), ({"labels": ()}, "else's"):
        with pytest.raises(SnowlabError, match=words):
            bob.change(held.id, setting(**fields))
    with pytest.raises(SnowlabError, match="You have labelled this reply as 'Ann'"):
        ann.change(held.id, labelling(True, "Another"))
    bob.change(held.id, setting(outcome="wrong"))
    assert store.get(held.id) == held
    VisitorStore(store.database, "ann").change(held.id, setting(starred=False))
    assert not store.get(held.id).starred


@pytest.fixture
def listed(store):
    store.open_run(Run(name="open"))
    store.list_run("open", True)
    store.add(held := [grade_reply(typed("terms", term), "It is a bird. It is blue.", run="open") for term in "AB"])
    return held[0]


def as_counted(viewer):
    """Every way of reading the store, each of which must tell the same."""
    wrong = Filter(outcome=("wrong",), kind=("statement",), text="BIRD")
    return [
        sum(trial.outcome == "wrong" for trial in viewer.find()),
        sum(row["n"] for row in viewer.counts() if row["outcome"] == "wrong" and row["has_false_claim"]),
        sum(row["n"] for row in viewer.counts(wrong)),
        [row["outcome"] for row in viewer.columns(["outcome"])].count("wrong"),
        len(viewer.matching(wrong)),
        2 - len(viewer.matching(Filter(outcome=("unjudged",)))),
        2 - sum(row["n"] for row in viewer.counts() if row["outcome"] == "unjudged"),
    ]


def test_a_label_counts_for_its_visitor_and_for_others_once_accepted(either_database, store, ann, bob, listed):
    def wrong_for():
        return [set(as_counted(viewer)) for viewer in (ann, bob, store)]

    assert ann.change(listed.id, labelling(False, marks={"It is blue.": Mark(holds=False)})).outcome == "wrong"
    assert (wrong_for(), bob.get(listed.id)) == ([{1}, {0}, {0}], listed)
    assert ann.matching(Filter(outcome=("wrong",), text="fish")) == []
    assert len(store.matching(Filter(awaits_owner=(True,)))) == 1
    decide(store, listed.id, False)
    assert (wrong_for(), store.matching(Filter(awaits_owner=(True,)))) == ([{1}, {0}, {0}], [])
    decide(store, listed.id, True)
    assert (wrong_for(), ann.own_grades(["open"])) == ([{1}, {1}, {1}], None)

    ann.change(listed.id, labelling(True))  # a change of mind waits too
    assert wrong_for() == [{0}, {1}, {1}]
    with pytest.raises(SnowlabError, match="only the owner can remove it"):
        ann.change(listed.id, setting(labels=()))


def test_a_waiting_label_outdates_no_shared_fit_and_travels_in_an_export(store, ann, listed):
    before = store.revisions()
    ann.change(listed.id, labelling(False))
    waiting = store.get(listed.id)
    assert (store.revisions(), with_remarks(waiting, listed)) == (before, waiting)
    assert with_remarks(waiting, accepted := decide(store, listed.id, True)) == accepted


def test_the_owner_accepts_only_the_label_that_they_saw(store, ann, listed):
    ann.change(listed.id, labelling(True))
    (shown,) = store.get(listed.id).proposals
    ann.change(listed.id, labelling(False))
    assert store.change(listed.id, partial(decided, shown=shown, accept=True)).labels == ()
    ann.change(listed.id, setting(labels=()))
    assert store.get(listed.id) == listed


def test_a_label_on_another_visitors_trial_waits_and_outlives_their_edits(store, ann, bob):
    bob.add([bobs := trial("bob's")])
    ann.change(bobs.id, labelling(False))
    assert (bob.change(bobs.id, setting(note="Mine")).hallucinated, ann.get(bobs.id).hallucinated) == (False, True)
    assert bob.change(bobs.id, labelling(False, "Bob", "bob")).hallucinated
    assert [label.by for label in store.get(bobs.id).labels] == ["Bob"]


@pytest.mark.parametrize("by_the_owner", [False, True])
def test_a_starred_shared_trial_is_found_again_by_whoever_starred_it(either_database, store, ann, bob, by_the_owner):
    store.add([shared := trial("shared", starred=by_the_owner)])

    def found():
        return [[trial.starred for trial in viewer.find(Filter(starred=(True,)))] for viewer in (ann, bob)]

    assert ann.change(shared.id, setting(starred=True)).starred
    assert found() == [[True], []]
    assert bob.get(shared.id).starred is False
    assert ann.counts() == []
    bob.change(shared.id, setting(starred=True))
    ann.change(shared.id, setting(starred=False))
    assert (found(), store.get(shared.id).starred) == ([[], [True]], True)
    bob.change(shared.id, setting(starred=False))
    assert (found(), store.get(shared.id)) == ([[], []], shared)


def test_anothers_star_on_a_listed_trial_stays(ann, bob, listed):
    ann.change(listed.id, setting(starred=True))
    with pytest.raises(SnowlabError, match="the star stays"):
        bob.change(listed.id, setting(starred=False))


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
    assert store.get(shared_trial.id) == shared_trial
    assert list(ann.find()) == [copy]
    assert copy.owner == "ann"
    assert ann.change(copy.id, edit).id == ann.own(copy).id == copy.id != shared_trial.id


def test_their_own_trial_cannot_be_slipped_into_a_run_or_over_another(store, ann, shared_trial):
    ann.add([own := trial("a"), shared_trial.model_copy(update={"response": "No."})])
    changed = ann.change(own.id, setting(run="open", owner="owner", listed=True))
    assert changed.run is None
    assert changed.owner == "ann"
    assert store.get(shared_trial.id) == shared_trial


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
