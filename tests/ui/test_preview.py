from unittest.mock import Mock

import pytest

from core.engine.recordings import load_recordings, shipped_trial
from core.ui.site import preview, server
from core.views.trial import steps
from core.views.trial.words import verdict

SNOWBALL = "08583fb6420459dcbf92ee1b"


@pytest.fixture
def recordings_loaded():
    """Not here: the database starts empty."""


@pytest.fixture
def shown(store, monkeypatch):
    monkeypatch.setattr(server, "whole_store", lambda recordings: store)

    def show(page, trial_id):
        preview.show(place := Mock(), page, trial_id)
        return "".join(call.args[0] for call in place.html.call_args_list)

    return show


def test_a_linked_recording_is_shown_before_the_database_is_filled(shown, store):
    assert steps.banner(verdict(shipped_trial(SNOWBALL))) in shown("flights", SNOWBALL)
    assert store.run_sizes() == {}


@pytest.mark.parametrize(
    ("page", "trial_id"),
    [("labelling", SNOWBALL), ("primes", SNOWBALL), ("flights", SNOWBALL[:8]), ("flights", "task")],
)
def test_no_other_link_is_previewed(shown, page, trial_id):
    assert shown(page, trial_id) == ""


@pytest.mark.parametrize("fill", [load_recordings, lambda store: store.add([shipped_trial(SNOWBALL)])])
def test_a_stored_trial_is_not_previewed_since_it_may_be_corrected(shown, store, fill):
    fill(store)
    assert shown("flights", SNOWBALL) == ""
