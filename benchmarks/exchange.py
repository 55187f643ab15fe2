"""Memory to export and import 100,000 trials: `python -m benchmarks.exchange`.

The trials are the shipped Granite recording, repeated under new ids. Memory is a process's peak resident size.
The exports are downloaded from the Data page in Chromium, and idle is the server with that page open. The command
line's export is then imported into an empty store, once by the command line and once through a new server's uploader.
"""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from core.engine.recordings import read_recording, shipped_files
from core.records import Run, new_id
from core.store.store import Store

from .common import SNOWLAB, free_port, listening

SIZE = 100_000


def _env(home: Path) -> dict[str, str]:
    return {**os.environ, "SNOWLAB_HOME": str(home), "STREAMLIT_SERVER_HEADLESS": "true"}


def _megabytes(pid: int, measure: str) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{measure}:")[2].split()[0]) * 1024 / 1e6


@contextmanager
def _data_page(home: Path) -> Iterator[tuple[Page, int]]:
    command = [*SNOWLAB, "serve", "--port", str(port := free_port())]
    with listening(command, port, _env(home)) as server, sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.set_default_timeout(900_000)
        tab.goto(f"http://127.0.0.1:{port}/data")
        tab.get_by_role("button", name="HTML report").wait_for()
        print(f"server, idle: {_megabytes(server.pid, 'VmRSS'):.0f} MB", flush=True)
        yield tab, server.pid


def _tell(work: str, file: Path, start: float, peak: float) -> None:
    size, seconds = file.stat().st_size / 1e6, time.monotonic() - start
    print(f"{work}: a file of {size:.0f} MB, {seconds:.0f} s, peak {peak:.0f} MB", flush=True)


def _command(home: Path, file: Path, *arguments: str) -> None:
    start = time.monotonic()
    _, status, usage = os.wait4(subprocess.Popen([*SNOWLAB, *arguments], env=_env(home)).pid, 0)
    if status:
        raise SystemExit(f"snowlab {arguments[0]} failed.")
    _tell(f"snowlab {arguments[0]}", file, start, usage.ru_maxrss * 1024 / 1e6)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home, file = Path(folder, "full"), Path(folder, "large.jsonl")
        store, (_, real) = Store(f"sqlite:///{home}/snowlab.db"), read_recording(shipped_files()["recorded-granite"])
        store.open_run(Run(name="large", origin="imported"))
        store.add(
            t.model_copy(update={"id": new_id(), "run": "large", "slot": None}) for t in islice(cycle(real), SIZE)
        )
        _command(home, file, "export", "large", str(file))
        with _data_page(home) as (tab, pid):
            for button in "JSONL, whole", "CSV", "HTML report":
                start = time.monotonic()
                with tab.expect_download() as download:
                    tab.get_by_role("button", name=button).click()
                _tell(f"page, {button}", download.value.path(), start, _megabytes(pid, "VmHWM"))
        _command(Path(folder, "by command"), file, "import", str(file), "--name", "large")
        with _data_page(Path(folder, "by page")) as (tab, pid):
            start = time.monotonic()
            tab.locator("input[type=file]").set_input_files(file)
            tab.get_by_role("button", name="Import", exact=True).click()
            tab.get_by_text(f"Trials added to large: {SIZE:,}.").wait_for()
            _tell("page, import", file, start, _megabytes(pid, "VmHWM"))


if __name__ == "__main__":
    main()
