"""A cold server with an empty database, beside a bare Streamlit page: `python -m benchmarks.cold_start [ROUNDS]`.

Each round starts a new hosted server for each page, and opens it in a Chromium that has nothing in its cache.
Times are medians. A deep link's trial can be read before the rest of its page is there, so both are timed.
"""

import os
import shutil
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from .common import SNOWLAB, free_port, listening

_BARE = "import streamlit as st\nst.title('Bare')\n"
_LINK = "flights?trial=08583fb6420459dcbf92ee1b"
# What is timed: its address, what is waited for there, and how many times a bare page's time it may take.
_MOMENTS = {
    "the home page's trial": ("", ".sl-verdict", 2.0),
    "a deep link's trial": (_LINK, ".sl-verdict", 2.5),
    "a deep link's page, with its buttons": (_LINK, "body:has(h1) .sl-verdict:not(.sl-greeting *)", None),
}
_Times = dict[tuple[str, str], tuple[float, float]]


def _times(browser: Browser, address: str, selectors: list[str], *, bare: bool = False) -> _Times:
    """Seconds to each selector, from the request and from the command."""
    with TemporaryDirectory() as home, browser.new_context() as context:
        env = {**os.environ, "SNOWLAB_HOME": home, "SNOWLAB_DATABASE_URL": "", "STREAMLIT_SERVER_HEADLESS": "true"}
        (script := Path(home) / "bare.py").write_text(_BARE)
        port, times = free_port(), {}
        streamlit = [sys.executable, "-m", "streamlit", "run", str(script), f"--server.port={port}"]
        tab, launched = context.new_page(), time.monotonic()
        with listening(streamlit if bare else [*SNOWLAB, "serve", "--hosted", "--port", str(port)], port, env):
            opened = time.monotonic()
            tab.goto(f"http://127.0.0.1:{port}/{address}", wait_until="commit")
            for selector in selectors:
                tab.wait_for_function("(one) => document.querySelector(one)", arg=selector, timeout=120_000)
                times[address, selector] = time.monotonic() - opened, time.monotonic() - launched
    return times


def first_content(rounds: int) -> list[tuple[bool, str]]:
    found = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(rounds):
            found.append(times := _times(browser, "", ["h1"], bare=True))
            for page in "", _LINK:
                times |= _times(browser, page, [one for address, one, _ in _MOMENTS.values() if address == page])
    medians = {key: [*map(median, zip(*(times[key] for times in found), strict=True))] for key in found[0]}
    bare, bare_in_all = medians["", "h1"]
    checks = []
    for what, (address, selector, most) in _MOMENTS.items():
        ours, in_all = medians[address, selector]
        words = f"{what}: {ours:.2f} s from the request, {ours / bare:.2f} times a bare page's {bare:.2f} s"
        words += f" (from the command: {in_all:.2f} s, {in_all / bare_in_all:.2f} times)"
        checks.append((most is None or ours <= most * bare, words))
    return checks


if __name__ == "__main__":
    for _, line in first_content(int(sys.argv[1]) if sys.argv[1:] else 7):
        print(line)
