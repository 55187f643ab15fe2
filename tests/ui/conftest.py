import html
import re
import shutil

import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from core.engine.recordings import load_recordings
from core.store.store import Store
from core.ui.site import access
from tests.support.needs import ROOT


@pytest.fixture(scope="session")
def loaded_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("recordings") / "snowlab.db"
    load_recordings(store := Store(f"sqlite:///{path}"))
    store.close()
    return path


@pytest.fixture(autouse=True)
def recordings_loaded(home, loaded_database):
    """Any page would load them, and a copy is quicker."""
    home.mkdir(exist_ok=True)
    shutil.copyfile(loaded_database, home / "snowlab.db")


@pytest.fixture(autouse=True)
def at_home(monkeypatch):
    """AppTest sends no headers. Pages take it for the owner's browser, unless SNOWLAB_HOSTED is set."""
    monkeypatch.setattr(access, "request_headers", lambda: [("Host", "localhost"), ("Origin", "http://localhost")])
    yield
    config.set_option("server.maxUploadSize", 1000)  # which hosting lowers


@pytest.fixture
def hosted(monkeypatch):
    """Each page that the test opens is a new visitor's."""
    monkeypatch.setenv("SNOWLAB_HOSTED", "true")


class Page:
    """A page run by AppTest, as a cold deep link runs it."""

    def __init__(self, name, **params):
        self.app = AppTest.from_file(ROOT / "app.py", default_timeout=120).switch_page(f"pages/{name}.py")
        self.app.query_params.update(params)
        self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception
        return self

    def widget(self, kind, label):
        return next(widget for widget in getattr(self.app, kind) if widget.label == label)

    def click(self, label):
        self.widget("button", label).click()
        return self.run()

    def finish(self, task):
        if live := self.app.session_state[f"stage.{task}"].live:
            live.wait()
        return self.run()

    @property
    def text(self):
        bodies = [element.proto.body for element in self.app.get("html") if "<style>" not in element.proto.body]
        return html.unescape(re.sub(r"<[^>]+>", "", "\n".join([*bodies, *(text.value for text in self.app.text)])))


@pytest.fixture
def page():
    return Page


@pytest.fixture
def asking(endpoint):
    """Opens a page with the scripted endpoint chosen."""

    def opened(name, **params):
        shown = Page(name, **params)
        shown.app.selectbox(key="provider").set_value("openai")
        shown.run().click("List its models")
        shown.app.selectbox(key="model.openai").set_value("small")
        return shown.run()

    return opened
