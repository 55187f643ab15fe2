"""First content on a cold server with an empty home, against a bare Streamlit page. `benchmarks.load` runs it."""

import os
import shutil
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from .common import SNOWLAB, free_port, listening

_FIRST = "h1, .sl-greeting"


def _times(browser: Browser, command: list[str], port: int, home: str, *selectors: str) -> list[float]:
    """Seconds from the command to the open port, and from there to each selector, in a browser with no cache."""
    env = {**os.environ, "SNOWLAB_HOME": home, "SNOWLAB_DATABASE_URL": "", "STREAMLIT_SERVER_HEADLESS": "true"}
    with browser.new_context() as context:
        tab, launched = context.new_page(), time.monotonic()
        with listening(command, port, env):
            opened = time.monotonic()
            tab.goto(f"http://127.0.0.1:{port}/", wait_until="commit")
            times = [opened - launched]
            for selector in selectors:
                tab.wait_for_function("(one) => document.querySelector(one)", arg=selector, timeout=120_000)
                times.append(time.monotonic() - opened)
    return times


def first_content(rounds: int) -> list[tuple[bool, str]]:
    bare, ours = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(rounds):
            with TemporaryDirectory() as home:
                (script := Path(home) / "bare.py").write_text("import streamlit as st\nst.title('Bare')\n")
                port = free_port()
                command = [sys.executable, "-m", "streamlit", "run", str(script), f"--server.port={port}"]
                bare.append(_times(browser, command, port, home, _FIRST))
                command = [*SNOWLAB, "serve", "--hosted", "--port", str(port := free_port())]
                ours.append(_times(browser, command, port, home, _FIRST, ".sl-verdict"))
    bare_start, bare_first = map(median, zip(*bare, strict=True))
    start, first, trial = map(median, zip(*ours, strict=True))
    since_command = (start + first, start + trial, bare_start + bare_first)
    checks = []
    for since, (greeted, shown, base) in ("the request", (first, trial, bare_first)), ("the command", since_command):
        words = f"first content, from {since}: {greeted:.2f} s, {greeted / base:.2f} times a bare page's {base:.2f} s"
        checks.append((shown <= 2 * base, f"{words} (the first trial: {shown:.2f} s, {shown / base:.2f} times)"))
    return checks
