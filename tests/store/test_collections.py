from concurrent.futures import ThreadPoolExecutor

import pytest

from core import grade
from core.collection import TrialCopy
from core.errors import SnowlabError
from core.hosting import collections as hosting
from core.hosting import limits
from core.hosting.collections import VisitorCollections
from core.store.collections import Clash, Collections, Original

pytestmark = pytest.mark.usefixtures("either_database")
COPY = TrialCopy(trial=grade("Is 1147 a prime number?", "Yes.\x00"))


@pytest.fixture
def held(store):
    return Collections(store.database)


def notes(held, made):
    return [item.note for item in held.get(made).collection.items]


def test_edits_made_at_once_all_land(held):
    made = held.start("Week\x00 3", COPY, "first")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: held.add(made, COPY, str(i)), range(8)))
    assert sorted(notes(held, made)) == [*"01234567", "first"]


def test_a_stale_tab_loses_nothing_of_another(held):
    made = held.start("Week 3", COPY, "a")
    held.add(made, COPY, "b")
    a, b = (stale := held.get(made).collection).items
    held.add(made, COPY, "c")
    held.rename(made, "Week 3", "Week 4")
    assert not held.annotate(made, a.id, "a", "theirs")
    assert held.annotate(made, a.id, "a", "mine")
    held.move(made, b.id, -1)
    held.move(made, b.id, -1)
    for act, why in (
        (lambda: held.rename(made, "Week 3", "Week 5"), "named it “Week 4”"),
        (lambda: held.remove(made, a), "not removed"),
        (lambda: held.delete(stale), "not deleted"),
        (lambda: held.add(made, COPY, "c"), "holds this already"),
        (lambda: held.annotate(made, b.id, "b", "x" * 2001), "limit is 2,000"),
        (lambda: held.rename(made, "Week 4", " "), "Give the collection a name"),
    ):
        with pytest.raises(SnowlabError, match=why):
            act()
    assert notes(held, made) == ["b", "theirs\n\nmine", "c"]
    held.remove(made, b)
    with pytest.raises(SnowlabError, match="has been removed"):
        held.annotate(made, b.id, "b", "late")
    held.delete(held.get(made).collection)
    assert held.listed() == []


def test_importing_again_neither_doubles_nor_overwrites(held):
    exported = held.get(made := held.start("Week 3", COPY, "old")).collection
    assert "Nothing was changed" in held.bring_in(exported)[1]
    held.annotate(made, exported.items[0].id, "old", "new")
    with pytest.raises(Clash):
        held.bring_in(exported)
    assert len(held.listed()) == 1
    copy, _ = held.bring_in(exported, "copy")
    assert (notes(held, made), notes(held, copy)) == (["new"], ["old"])
    held.bring_in(exported, "replace")
    assert held.get(made).collection == exported


def test_a_visitor_reads_by_the_link_and_edits_only_their_own(store, held):
    made = held.start("The owner's", COPY, original=Original("primes", {"trial": ["private"]}))
    visitor, other = (VisitorCollections(store.database, name) for name in ("visitor-1", "visitor-2"))
    own = visitor.start("Mine", COPY)
    assert ([one.id for one in visitor.listed()], other.listed(), len(held.listed())) == ([own], [], 2)
    assert held.get(made).originals and not visitor.get(made).originals
    for target in made, own:
        whole = other.get(target).collection
        for act, *arguments in (
            (other.add, target, COPY, "x"),
            (other.rename, target, whole.name, "x"),
            (other.annotate, target, whole.items[0].id, "", "x"),
            (other.move, target, whole.items[0].id, 1),
            (other.remove, target, whole.items[0]),
            (other.delete, whole),
            (other.bring_in, whole, "replace"),
        ):
            with pytest.raises(SnowlabError, match="Only"):
                act(*arguments)
        assert held.get(target).collection == whole
    held.delete(held.get(own).collection)
    assert visitor.listed() == []


def test_a_visitors_limits(store, monkeypatch):
    monkeypatch.setattr(hosting, "MOST_COLLECTIONS", 1)
    monkeypatch.setattr(VisitorCollections, "most_items", 2)
    monkeypatch.setattr(limits, "SAVES_A_DAY", 4)
    visitor = VisitorCollections(store.database, "visitor-1")
    made = visitor.start("Mine", COPY)
    with pytest.raises(SnowlabError, match="a visitor's limit"):
        visitor.start("Another", COPY)
    with pytest.raises(SnowlabError, match="at most 2 MB"):
        visitor.add(made, COPY.model_copy(update={"credit": "x" * 2_000_000}))
    visitor.add(made, COPY, "second")
    with pytest.raises(SnowlabError, match="at most 2 items"):
        visitor.add(made, COPY, "third")
    with pytest.raises(SnowlabError, match="today's limit"):
        visitor.rename(made, "Mine", "Renamed")
    visitor.delete(visitor.get(made).collection)
