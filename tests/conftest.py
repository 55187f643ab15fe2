import os

import pytest
from hypothesis import HealthCheck, settings

from core.engine import calls
from core.store.store import Store
from tests.support import needs, postgresql
from tests.support.endpoint import MockEndpoint

settings.register_profile(
    "quick", derandomize=True, max_examples=100, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a home and a cache of its own, and none of the developer's keys or addresses."""
    for name in list(os.environ):
        ours = name.startswith("SNOWLAB_") and name != needs.STRICT
        if ours or name.endswith(("_API_KEY", "_BASE_URL")) or name.startswith(("OPENAI_", "AZURE_OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SNOWLAB_PASSCODE", "")  # a server that makes one up leaves it in the environment
    monkeypatch.setenv("SNOWLAB_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SNOWLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(calls, "FIRST_WAIT", 0.001)
    return tmp_path / "home"


@pytest.fixture
def postgres(home, monkeypatch):
    """An empty database on the server that `.ci/run` starts, as SNOWLAB_DATABASE_URL."""
    with postgresql.empty_database() as url:
        monkeypatch.setenv("SNOWLAB_DATABASE_URL", url)
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request):
    if request.param == "postgresql":
        request.getfixturevalue("postgres")
    return request.param


@pytest.fixture
def store(request):
    if "either_database" in request.fixturenames:
        request.getfixturevalue("either_database")
    opened = Store()
    yield opened
    opened.close()


@pytest.fixture
def endpoint(monkeypatch):
    """A scripted server on loopback, which `openai:NAME` reaches."""
    with MockEndpoint() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server


@pytest.fixture(scope="session")
def shared():
    return needs.shared_data()


@pytest.fixture(scope="session")
def small_model():
    return needs.hub_copy("HuggingFaceTB/SmolLM2-135M-Instruct")
