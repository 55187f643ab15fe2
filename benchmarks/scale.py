"""Filters and Results in Chromium over 10,000 and 100,000 trials: `python -m benchmarks.scale FOLDER`.

The trials are real public replies, copied under several run names. A time runs from the user's last input until the
new content is in the page and the script has finished. Memory is the server's peak resident size.
"""

import os
import shutil
import tempfile
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from random import Random

from playwright.sync_api import Page, sync_playwright

from core.files.formats import Read, read_trials
from core.records import Run, Trial, new_id
from core.store.store import Store

from .browser import redraw_time
from .common import SNOWLAB, free_port, listening, real_reply_files

RUNS = ["copy-0", "copy-1"]


def _fill(home: str, real: list[Trial], size: int) -> None:
    store = Store(f"sqlite:///{home}/snowlab.db")
    for name in RUNS:
        store.open_run(Run(name=name, origin="imported"))
    copies = zip(islice(cycle(real), size), cycle(RUNS))
    store.add(trial.model_copy(update={"id": new_id(), "run": run}) for trial, run in copies)
    store.close()


def _measure(tab: Page) -> dict[str, float]:
    def press(*names: str) -> Callable[[int], object]:
        return lambda i: tab.get_by_text(names[i % len(names)], exact=True).dispatch_event("click")

    def search(i: int) -> None:
        box = tab.get_by_label("Search questions")
        box.fill(("mitt romney", "divisible", "city k")[i % 3])
        box.press("Enter")

    tab.goto("/failures")
    times = {
        "filter": redraw_time(tab, "[data-testid=stText]", press("Wrong answers only", "Clear the filters")),
        "text search": redraw_time(tab, "[data-testid=stText]", search),
    }
    results = f"/results?{'&'.join(f'run={name}' for name in RUNS)}"
    for name, view, selector in ("figure", "figure2", ".textpoint"), ("rates", "rates", ".sl-rates"):
        tab.goto(f"{results}&view={view}&questions=paper")
        times[f"Results, {name}"] = redraw_time(tab, selector, press("All questions", "As in the papers"))
    return times


def main() -> None:
    real = [
        item.trial
        for path in real_reply_files()
        for item in read_trials(path.name, path.read_bytes(), recipe="own" if "PRIME_" in path.name else "released")
        if isinstance(item, Read)
    ]
    Random(0).shuffle(real)
    for size in 10_000, 100_000:
        with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
            _fill(home, real, size)
            env = {**os.environ, "SNOWLAB_HOME": home, "STREAMLIT_SERVER_HEADLESS": "true"}
            with listening([*SNOWLAB, "serve", "--port", str(port := free_port())], port, env) as server:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                times = _measure(browser.new_page(base_url=f"http://127.0.0.1:{port}"))
                status = Path(f"/proc/{server.pid}/status").read_text()
        peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
        print(f"{size:,} trials:", *(f"{name} {seconds:.2f} s;" for name, seconds in times.items()), f"{peak:.0f} MB")


if __name__ == "__main__":
    main()
