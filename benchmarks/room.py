"""A class votes on one hosted server, over loopback: `python -m benchmarks.room`.

Each voter does what the phone's page does: it loads the page, asks for the question every 1 to 2 seconds, and votes.
A vote is timed from its sending until the projector's page, in Chromium, shows a total that must include it.
SNOWLAB_DATABASE_URL may name an empty PostgreSQL database. It reads /proc, so it needs Linux.
"""

import argparse
import json
import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.sync_api import Page, sync_playwright

from .common import SNOWLAB, free_port, listening

_WATCH = """() => {
  window.totals = [];
  const total = () => parseInt(document.querySelector(".sl-total")?.textContent.replace(",", "")) || 0;
  const note = () => totals.push([Date.now() / 1000, total()]);
  new MutationObserver(note).observe(document.body, { childList: true, characterData: true, subtree: true });
}"""
_WITHIN, _DELAY, _MEGABYTES = 20, 2, 1000


class Vote(NamedTuple):
    choice: int
    sent: float
    confirmed: float


def _voter(port: int, path: str, random: Random, start: float) -> Vote:
    """All have voted 18 seconds after the start, if the server keeps up. Each goes on asking until the end."""
    time.sleep(max(0, start + random.uniform(0, _WITHIN - 4) - time.time()))
    headers: dict[str, str] = {}
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:

        def ask(rest: str, method: str = "GET") -> bytes:
            connection.request(method, path + rest, headers=headers)
            response = connection.getresponse()
            assert response.status == 200, response.read()
            if cookie := response.getheader("Set-Cookie"):
                headers["Cookie"] = cookie.partition(";")[0]
            return response.read()

        ask("")
        poll = json.loads(ask("/poll"))
        ask(f"/{poll['number']}")
        time.sleep(random.uniform(1, 2))
        choice, sent = random.randrange(len(poll["options"])), time.time()
        ask(f"/{poll['number']}/{choice}", "PUT")
        vote = Vote(choice, sent, time.time())
        while time.time() < start + _WITHIN:
            ask("/poll")
            time.sleep(random.uniform(1, 2))
    return vote


def _open_a_room(tab: Page, port: int) -> str:
    tab.set_default_timeout(120_000)
    tab.goto(f"http://127.0.0.1:{port}/present?step=right")
    for name in "Let the class vote", "Open a room":
        tab.get_by_role("button", name=name).click()
    path = "/" + tab.inner_text(".sl-address").partition("/")[2]
    tab.locator(".st-key-Right button").click()
    tab.wait_for_selector(".sl-total")
    tab.wait_for_timeout(10_000)  # a cold server is still importing what its other pages need
    return path


def _delay(vote: Vote, votes: list[Vote], totals: list[tuple[float, int]]) -> float:
    """At most. Only votes sent before this one was confirmed can have been counted ahead of it."""
    needed = sum(other.sent <= vote.confirmed for other in votes)
    return next((when for when, total in totals if total >= needed), float("inf")) - vote.sent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voters", type=int, default=200)
    voters, port = parser.parse_args().voters, free_port()
    with TemporaryDirectory() as home, sync_playwright() as playwright:
        env = {**os.environ, "SNOWLAB_HOME": home, "STREAMLIT_SERVER_HEADLESS": "true"}
        with listening([*SNOWLAB, "serve", "--hosted", "--port", str(port)], port, env) as server:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            path = _open_a_room(tab := browser.new_page(viewport={"width": 1280, "height": 720}), port)
            tab.evaluate(_WATCH)
            start = time.time()
            with ThreadPoolExecutor(voters) as pool:
                votes = list(pool.map(lambda seed: _voter(port, path, Random(seed), start), range(voters)))
            tab.wait_for_timeout(3000)
            shown, totals = [*map(int, tab.locator(".sl-vote > b").all_inner_texts())], tab.evaluate("totals")
            peak = int(Path(f"/proc/{server.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    cast = [sum(vote.choice == place for vote in votes) for place in range(len(shown))]
    took, delays = max(vote.confirmed for vote in votes) - start, [_delay(vote, votes, totals) for vote in votes]
    print(f"{voters} voters in {took:.1f} s. Cast {cast}, and shown {shown}.")
    print(f"From a vote to the projector: median {median(delays):.2f} s, and at most {max(delays):.2f} s.")
    print(f"The server's peak memory: {peak:.0f} MB. Load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")
    if cast != shown or took > _WITHIN or max(delays) > _DELAY or peak > _MEGABYTES:
        sys.exit(f"The target is missed: all counted, in {_WITHIN} s, each within {_DELAY} s, under {_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
