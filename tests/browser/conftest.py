import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import doubting, needs
from tests.support.servers import free_port, serving

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    program = needs.program("chromium", "chromium-browser", "google-chrome", mend="install Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def hold(tmp_path):
    """Until this file is removed, a replay does not end. Otherwise a slow machine could miss all of a short one."""
    (path := tmp_path / "hold").touch()
    return path


@pytest.fixture
def doubts(monkeypatch):
    doubting.script(monkeypatch)


@pytest.fixture
def site(endpoint, monkeypatch, request):
    """A cold server, started as a user starts it, unless the test holds its replays or scripts its doubts."""
    address, program = f"http://127.0.0.1:{(port := free_port())}", ["core.cli"]
    if "hold" in request.fixturenames:
        program = ["tests.support.held_replays", str(request.getfixturevalue("hold"))]
    if "doubts" in request.fixturenames:
        program = ["tests.support.doubting"]
    command = [sys.executable, "-m", *program, "serve", "--port", str(port)]
    monkeypatch.setenv("STREAMLIT_SERVER_HEADLESS", "true")
    with serving(command, f"{address}/_stcore/health", cwd=needs.ROOT):
        yield address


@pytest.fixture
def tab(browser, site):
    """A tab that fails its test if it tries any other host. The attempt itself is blocked."""
    outside = []
    context = browser.new_context(viewport={"width": 1280, "height": 720}, base_url=site)
    context.set_default_timeout(60_000)
    context.route(
        lambda url: url.startswith("http") and not url.startswith(site),
        lambda route: (outside.append(route.request.url), route.abort()),
    )
    yield context.new_page()
    context.close()
    assert outside == []
