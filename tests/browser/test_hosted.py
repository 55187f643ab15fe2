import re
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from core import generate, grade
from core.hosting.identity import new_token, visitor_id
from core.records import Run
from core.store.filters import Filter
from tests.support import needs
from tests.support.browser import idle
from tests.support.servers import free_port, serving


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def server(port, endpoint, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_HEADLESS", "true")
    monkeypatch.setenv("SNOWLAB_VISITOR_MODELS", "openai:small")
    monkeypatch.setenv("SNOWLAB_PASSCODE", "the owner's")

    def start(*arguments):
        return serving([sys.executable, "-m", *arguments], f"http://127.0.0.1:{port}/_stcore/health", cwd=needs.ROOT)

    return start


@contextmanager
def new_browser(browser, port, host="127.0.0.1"):
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(base_url=f"http://{host}:{port}", permissions=permissions) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


def button(tab, name):
    return tab.get_by_role("button", name=re.compile(f"(^| ){name}( expand_more)?$"))


def sign_in(tab, passcode):
    tab.locator("input[type=password]").fill(passcode)
    button(tab, "Sign in").click()


def test_a_cold_deep_link_meets_the_gate_and_a_pass_outlives_a_reload(browser, server, port, monkeypatch):
    """Under `streamlit run`, as on Community Cloud. The server is on loopback, and the Host is not."""
    monkeypatch.setenv("SNOWLAB_CLASS_PASSCODE", "snow")
    with server("streamlit", "run", "app.py", f"--server.port={port}"):
        with new_browser(browser, port, "lab.localhost") as tab:
            tab.goto("/runs")
            expect(tab.get_by_text("This site is for a class")).to_be_visible()
            sign_in(tab, "snow")
            expect(tab.get_by_text("Only the owner can start a run")).to_be_visible()
            tab.goto("/access")
            expect(tab.get_by_text("You are a visitor")).to_be_visible()
            before = tab.evaluate("document.cookie")
            sign_in(tab, "the owner's")
            tab.wait_for_function("(before) => document.cookie !== before", arg=before)
            tab.reload()
            expect(tab.get_by_text("You are the owner")).to_be_visible()
        with new_browser(browser, port) as tab:
            tab.goto("/access")
            expect(tab.get_by_text("you need no passcode")).to_be_visible()


def test_a_visitors_link_shows_that_reply_after_a_restart_and_as_a_file(
    browser, server, port, endpoint, store, tmp_path
):
    hosted, token = ("core.cli", "serve", "--hosted", "--port", str(port)), new_token()
    store.add([grade(generate("flights")[0].question, "No.").model_copy(update={"owner": visitor_id(token)})])
    with server(*hosted), new_browser(browser, port) as tab:
        # A cookie that the page can read and the server never gets, as behind Community Cloud's proxy.
        tab.context.add_cookies(
            [{"name": "snowlab_visitor", "value": token, "domain": "127.0.0.1", "path": "/flights"}]
        )
        tab.goto("/flights")
        expect(tab.locator(".sl-verdict")).to_be_visible()
        expect(tab.locator(".sl-greeting")).to_be_hidden()
        expect(tab.get_by_text("Every trial of yours")).to_be_visible()  # once the page has handed over its cookie
        idle(tab)
        button(tab, "Ask").click()
        expect(tab.locator(".sl-source")).to_have_text("Live")
        expect(tab.locator(".sl-verdict")).to_contain_text("Snowballed")
        button(tab, "Copy link").click()
        expect(tab.get_by_text("no lasting database")).to_be_visible()
        button(tab, "Copy").click()
        expect(button(tab, "Copied ✓")).to_be_visible()
        link = tab.evaluate("navigator.clipboard.readText()")
        with tab.expect_download() as download:
            button(tab, "Download as one HTML file").click()
        download.value.save_as(tmp_path / "trial.html")
    (trial,), calls = store.find(Filter(origin=("live",))), len(endpoint.requests)
    assert (link, trial.owner) == (f"http://127.0.0.1:{port}/flights?trial={trial.id}", visitor_id(token))

    with server(*hosted), new_browser(browser, port) as tab:
        for address in link, (tmp_path / "trial.html").as_uri():
            tab.goto(address)
            expect(tab.locator(".sl-reply").first).to_have_text(trial.response)
            expect(tab.frame_locator("iframe").first.locator("canvas")).to_be_visible()
    assert len(endpoint.requests) == calls


def test_signing_out_in_one_tab_ends_the_owners_rights_in_the_others(browser, server, port, store):
    store.open_run(Run(name="private", origin="imported"))
    store.add([grade("Is 91 a prime number?", "Yes, in private.").model_copy(update={"run": "private"})])
    with server("core.cli", "serve", "--hosted", "--port", str(port)), new_browser(browser, port) as first:
        runs, data, told = (first.context.new_page() for _ in range(3))
        for deaf in runs, data:  # as a tab that was asleep
            deaf.add_init_script("window.BroadcastChannel = class { postMessage() {} close() {} }")
        for tab in first, told:
            tab.goto("/access")
            expect(tab.get_by_text("You are a visitor")).to_be_visible()
            idle(tab)
        for tab in first, told:  # so that each has a pass of its own
            before = tab.evaluate("document.cookie")
            sign_in(tab, "the owner's")
            tab.wait_for_function("(before) => document.cookie !== before", arg=before)
        runs.goto("/runs")
        expect(runs.get_by_text("Visitors see it")).to_be_visible()
        data.goto("/data")
        export, downloads = data.get_by_role("button", name="JSONL"), []
        with data.expect_download() as download:
            export.click()
        assert "in private" in download.value.path().read_text()

        button(first, "Sign out").click()
        for tab in first, told:
            expect(tab.get_by_text("You are a visitor")).to_be_visible()
        runs.get_by_text("Visitors see it").click()
        expect(runs.get_by_text("no longer signed in")).to_be_visible()
        expect(runs.get_by_text("Only the owner can start a run")).to_be_visible()
        data.on("download", lambda download: downloads.append(download))
        export.click()
        expect(data.get_by_text(re.compile("Failed to generate|no longer signed in"))).to_be_visible()
        data.reload()
        expect(data.get_by_text("Only the owner can fetch")).to_be_visible()
    assert (downloads, store.run("private").listed) == ([], False)
