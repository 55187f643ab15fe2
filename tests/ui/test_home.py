import subprocess
import sys

from core.errors import SnowlabError
from core.ui.showcase import clearest
from core.ui.site import server
from core.views.trial.words import headline
from tests.support.needs import ROOT


def test_its_snowball_is_the_one_that_the_flights_page_opens_on(page):
    assert clearest() == page("flights").app.session_state["stage.flights"].trial


def test_it_does_not_give_the_tours_first_answer_away(page):
    tour = page("tour")
    assert "Is there a series of flights" in tour.text
    assert headline("flights", clearest().question) not in tour.text


def test_its_snowball_is_drawn_before_the_database_is_opened(page, monkeypatch):
    def broken(**_):
        raise SnowlabError("The database is down.")

    monkeypatch.setattr(server, "whole_store", broken)
    text = page("home").text
    assert text.index("Snowballed") < text.index("The database is down.")


def test_it_needs_none_of_the_slow_imports():
    code = "import sys, core.ui.home, core.datasets.flights.page; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert {"sqlalchemy", "pandas", "statsmodels", "openai", "onnxruntime"} & set(loaded.split()) == set()
