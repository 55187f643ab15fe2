"""Where a resumed run goes, and what deleting does to one in progress."""

import subprocess
import sys
import threading
from datetime import timedelta

import pytest

from core.cli.main import main
from core.engine.addresses import keepable
from core.engine.job import Job, Limits, delete_run
from core.engine.plan import make_plan
from core.errors import SnowlabError
from core.files.export import jsonl_lines
from core.models.presets import Endpoint
from core.models.registry import open_model
from tests.support.endpoint import MockEndpoint, error, snowballer
from tests.support.needs import ROOT
from tests.support.servers import until

RUN = ["run", "primes:4", "--name", "study", "--model", "openai:m", "--concurrency", "1"]
KEY = "sk-only-for-the-second"


@pytest.fixture
def second():
    with MockEndpoint() as server:
        yield server


def point_at(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


def test_a_run_resumes_where_it_began_without_another_address_s_key(store, endpoint, monkeypatch, capsys):
    assert main([*RUN, "--max-calls", "3"]) == 1
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert main([*RUN, "--dry-run"]) == 0
    assert f"began at {endpoint.url}, so it goes on there" in capsys.readouterr().err
    assert main(RUN) == 0
    assert len(endpoint.requests) == 12
    assert "No key is sent" in capsys.readouterr().err
    assert KEY not in str([dict(headers) for headers in endpoint.headers])
    assert endpoint.url not in "".join(jsonl_lines(store.run("study"), store.find()))


def test_a_server_that_moved_is_followed_when_the_user_says_so(store, endpoint, second, monkeypatch, capsys):
    main([*RUN, "--max-calls", "3"])
    point_at(second, monkeypatch)
    assert main(RUN) == 0
    assert f"began at {endpoint.url}. It goes on at {second.url}." in capsys.readouterr().err
    assert (len(endpoint.requests), len(second.requests)) == (3, 9)
    assert store.run("study").addresses == {"openai": second.url}


def test_an_address_that_never_answered_does_not_bind(store, endpoint, second, monkeypatch):
    endpoint.always(error(404))
    assert main(RUN) == 1
    point_at(second, monkeypatch)
    assert (main(RUN), len(second.requests)) == (0, 12)


def test_a_run_with_no_address_on_record_says_so(store, endpoint, capsys):
    main([*RUN, "--max-calls", "3"])
    store.keep_addresses(store.run("study"), {})
    assert main(RUN) == 0
    assert f"no record of the address where it first asked OpenAI. It would go on at {endpoint.url}" in (
        capsys.readouterr().err
    )


@pytest.mark.parametrize(
    ("address", "kept"),
    [
        ("https://me:secret@lab.test:8443/v1/?key=secret#secret", "https://lab.test:8443/v1"),
        (f"https://lab.test/{KEY}/v1", ""),
        ("http://[", ""),
    ],
)
def test_no_secret_is_kept(address, kept):
    assert keepable(Endpoint("lab", "lab", address, KEY)) == kept


@pytest.fixture
def held(endpoint):
    """The server answers nothing until this is set."""
    go = threading.Event()
    endpoint.script = lambda prompt, _: go.wait(60) and snowballer(prompt)
    yield go
    go.set()


def test_a_run_in_another_process_is_not_deleted(store, endpoint, held):
    with subprocess.Popen([sys.executable, "-m", "core.cli", *RUN], cwd=ROOT, stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: endpoint.requests)
            with pytest.raises(SnowlabError, match="Nothing was deleted"):
                delete_run(store, store.run("study"))
        finally:
            held.set()
    assert (process.returncode, len(store.matching())) == (0, 4)
    run = store.run("study")
    with pytest.raises(SnowlabError, match="another run"):
        delete_run(store, run.model_copy(update={"created": run.created - timedelta(days=1)}))
    delete_run(store, run)
    assert (store.runs(), store.matching()) == ([], [])


def test_a_run_deleted_past_its_lock_stops_and_leaves_nothing(store, endpoint, held):
    job = Job("study", make_plan(tasks={"primes": 4}, models=["openai:m"]), Limits(), store)
    job.launch({"openai:m": open_model("openai:m")})
    until(lambda: endpoint.requests)
    store.delete_run("study")
    held.set()
    assert job.wait(60)
    assert job.summary().startswith("The run 'study' was deleted while it was going on")
    assert (store.runs(), store.matching()) == ([], [])
