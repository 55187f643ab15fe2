"""Takes the pictures of the manual, and the README's animation, from the shipped recordings.

python -m scripts.screenshots        needs the extra `dev`, and Chromium
"""

import io
import os
import shutil
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.common import SNOWLAB, free_port, listening
from core.settings import ROOT

DOCS = ROOT / "docs"
STILLS = {"flights": "/flights", "interventions": "/interventions", "risk-factors": "/risks?task=rules"}
_SLIDE_MS, _MOVE_MS = 3500, 700
_NO_ADDRESS = ".sl-qr { visibility: hidden; }"


def _picture(tab: Page) -> Image.Image:
    tab.wait_for_selector("[data-test-script-state=notRunning]")
    tab.wait_for_timeout(3000)  # graphs and charts are drawn after the script ends
    return Image.open(io.BytesIO(tab.screenshot(style=_NO_ADDRESS))).convert("RGB")


def _visit(tab: Page, path: str) -> Image.Image:
    tab.mouse.move(0, 0)
    tab.goto(path)
    tab.wait_for_selector("h1")
    return _picture(tab)


def _frames(tab: Page) -> Iterator[tuple[Image.Image, int]]:
    """The tour's snowball, and then its guard, move by move."""
    for step in "right", "own-up":
        yield _visit(tab, f"/present?step={step}&beat=2"), _SLIDE_MS
    yield _visit(tab, "/present?step=guard&beat=1"), _SLIDE_MS
    yield _visit(tab, "/present?step=guard&beat=2&move=0"), _MOVE_MS
    while "move=" in (before := tab.url):
        tab.get_by_role("button", name="Step on").click()
        tab.wait_for_url(lambda url: url != before)
        yield _picture(tab), _MOVE_MS if "move=" in tab.url else _SLIDE_MS


def main() -> None:
    port = free_port()
    with TemporaryDirectory() as home, sync_playwright() as playwright:
        env = {**os.environ, "SNOWLAB_HOME": home, "STREAMLIT_SERVER_HEADLESS": "true"}
        with listening([*SNOWLAB, "serve", "--port", str(port)], port, env):
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            tab = browser.new_page(base_url=f"http://127.0.0.1:{port}", viewport={"width": 1280, "height": 720})
            tab.set_default_timeout(120_000)
            frames, times = zip(*_frames(tab), strict=True)
            frames[0].save(DOCS / "snowball.gif", save_all=True, append_images=frames[1:], duration=times, loop=0)
            tab.set_viewport_size({"width": 1440, "height": 1080})
            for name, path in STILLS.items():
                _visit(tab, path).save(DOCS / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
