import threading

import pytest

from core.engine.intake import import_source
from core.hosting.phones import routes
from core.store.rooms import Rooms
from tests.ui.test_hosted import owners_tab
from tests.ui.test_published import mirror  # noqa: F401


@pytest.fixture
def served(monkeypatch):
    monkeypatch.setattr(routes, "served", threading.Event())
    routes.served.set()


def opened(shown):
    shown.click("Let the class vote").click("Open a room").click("Next")
    return "".join(shown.app.query_params["room"])


def test_under_streamlit_run_it_says_how_to_start(page):
    shown = page("present").click("Let the class vote")
    assert "cannot serve the phones' page" in shown.text
    assert "Open a room" not in [button.label for button in shown.app.button]


def test_another_tab_or_another_person_does_not_drive_the_room(page, served, hosted, store):
    lecturer, rooms = page("present", step="right"), Rooms(store.database)
    code = opened(lecturer)
    assert "is not yours" in page("present", step="right", beat="2", room=code).text
    lecturer.app.query_params = {"step": "right", "beat": "2"}
    lecturer.run()
    assert not rooms.showing(code).revealed
    rooms.vote("a phone", code, 1, 1)
    assert "100% of the class guessed it (1 of 1)" in lecturer.click("Let the class vote").click("Next").text


def test_a_sign_in_that_has_ended_reveals_and_closes_nothing(page, served, hosted, store, monkeypatch):
    monkeypatch.setenv("SNOWLAB_PASSCODE", "PRIVATE-code")
    first, second = owners_tab(page, "present"), owners_tab(page, "present")
    code = opened(first)
    second.click("Let the class vote")
    store.tallies.end("pass/")
    first.click("Next")
    second.click("Close the room")
    assert not Rooms(store.database).showing(code).revealed


def test_the_step_on_large_models_says_whose_figures_it_shows(page, mirror, store):  # noqa: F811
    before = page("present", step="large-models", beat="2").text
    assert all(words in before for words in ("not on this site yet", "88% (442/500)", "As printed by Zhang et al."))
    import_source(store, mirror.source)
    assert "75%" not in page("present", step="large-models").text
    assert "Over 50%. Big One is wrong 75% (3/4)" in page("present", step="large-models", beat="2").text
