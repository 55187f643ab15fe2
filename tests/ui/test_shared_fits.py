import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.engine import studies
from core.records import Run
from core.store.filters import Filter
from core.ui.risks import shared
from tests.engine.test_findings import thirds, trials
from tests.ui.test_risks import words

RUN = Filter(run=("r",))


@pytest.fixture
def builds(store, monkeypatch):
    """A listed run of 60 trials, and a list that grows with each build of a table."""
    store.open_run(Run(name="r"))
    store.list_run("r", True)
    store.add(trials("primes", 60, thirds, run="r"))
    made, build = [], studies.of_trials
    monkeypatch.setattr(studies, "of_trials", lambda found: made.append(1) or build(found))
    return made


def change(store, trial, **fields):
    store.change(trial.id, lambda old: old.model_copy(update=fields))


def test_visitors_share_a_table_until_a_grade_changes(page, store, builds, hosted):
    def seen():
        return words(page("risks", run="r", task="primes"))

    first, second, *_ = store.find(RUN)
    assert "in 20 of 60" in (before := seen())
    change(store, first, starred=True, note="Look")
    assert (seen(), len(builds)) == (before, 1)
    change(store, first, hallucinated=False)
    change(store, second, hallucinated=True)  # so that every count is as it was
    assert (seen() != before, len(builds)) == (True, 2)
    store.add(trials("primes", 3, thirds, run="r"))
    assert "in 21 of 63" in seen()


def test_a_run_that_was_hidden_or_replaced_is_not_served_from_memory(page, store, builds, hosted):
    shown = page("risks", run="r", task="primes")
    store.list_run("r", False)
    assert "in 20 of 60" not in words(shown.run())
    store.delete_run("r")
    store.open_run(Run(name="r"))
    store.list_run("r", True)
    store.add(trials("primes", 60, lambda i, _: i % 2 == 0, run="r"))
    assert "in 30 of 60" in words(page("risks", run="r", task="primes"))


def test_sixty_who_arrive_together_cause_one_build(store, builds, monkeypatch):
    arrived, find = threading.Semaphore(0), store.find

    def once_all_have_come(choice):
        assert all(arrived.acquire(timeout=60) for _ in range(60))
        return find(choice)

    monkeypatch.setattr(store, "find", once_all_have_come)
    source = shared._Source(store, "sixty", ("r",), (store.revisions()["r"],), None)
    with ThreadPoolExecutor(60) as pool:
        got = set(pool.map(lambda _: arrived.release() or shared._study(source, "primes"), range(60)))
    assert (len(got), len(builds)) == (1, 1)


def test_what_is_kept_is_bounded(store):
    for i in range(250):
        shared._study(shared._Source(store, "bounded", ("none",), (str(i),), None), "primes")
    assert len(shared._study.cache) == 200
