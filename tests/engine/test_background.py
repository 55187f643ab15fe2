import threading

import pytest

from core.engine.background import FAILURES_IN_A_ROW, Background, Batch
from core.errors import SnowlabError, Stopped
from core.models.base import ModelError


def raising(error):
    def work(*_):
        raise error

    return work


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (Stopped(), None),
        (SnowlabError("No room."), "No room."),
        (KeyError("a secret"), "Snowball Lab itself failed (KeyError). The terminal has the details."),
    ],
)
def test_work_that_fails_ends_and_says_why(error, shown):
    work = Background().start(raising(error))
    assert work.wait(60)
    assert work.error == shown


def test_work_is_watched_and_stopped_through_its_reports():
    going, reported = Background(), threading.Event()

    def work():
        going.report("Fetching", 0.5)
        reported.set()
        going.stop.wait(60)
        going.report("Converting", 0.9)

    going.start(work)
    reported.wait(60)
    assert going.running
    going.stop.set()
    assert going.wait(60)
    assert going.step == "Fetching"
    assert going.share == 0.5
    assert going.error is None


def test_a_batch_works_on_so_many_at_once():
    batch, three = Batch(), threading.Barrier(3)
    batch.run(lambda _item: three.wait(60), range(9), 3, lambda: None, every=1)
    assert (batch.done, batch.error) == (9, None)


@pytest.mark.parametrize(
    ("cause", "failed", "error"),
    [("key", 1, "No."), ("refused", FAILURES_IN_A_ROW, "20 trials in a row failed. The last: No.")],
)
def test_a_batch_ends_when_no_call_can_work(cause, failed, error):
    batch = Batch()
    batch.run(raising(ModelError(cause, "No.")), range(100), 1, lambda: None, every=1)
    assert (batch.failed, batch.error) == (failed, error)


def test_a_batch_goes_on_past_failures_that_are_not_in_a_row():
    batch, refuse = Batch(), raising(ModelError("refused", "No."))
    batch.run(lambda item: item % 2 and refuse(), range(100), 1, lambda: None, every=1)
    assert (batch.done, batch.failed) == (50, 50)
    assert (batch.error, batch.last_failure) == (None, "No.")


def test_ctrl_c_stops_a_batch():
    batch = Batch()
    with pytest.raises(KeyboardInterrupt):
        batch.run(lambda _item: batch.stop.wait(60), range(9), 1, raising(KeyboardInterrupt()), every=0.01)
    assert batch.stop.is_set()
