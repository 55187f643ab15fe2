"""From a slider's release to the new chart, beside a bare Streamlit slider: `python -m benchmarks.sliders`.

The table is simulated, with three factors, and is uploaded as a user would. Both servers have our Streamlit settings.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page, sync_playwright

from .browser import redraw_time
from .common import SNOWLAB, free_port, listening

_BARE = 'import streamlit as st\nst.text(st.slider("Sample size", 0, 1000, 1000))\n'


def _table(rows: int) -> str:
    random = np.random.default_rng(0)
    table = pd.DataFrame({name: random.integers(1, 13, rows) for name in ("rules", "facts", "arguments")})
    risk = 1 / (1 + np.exp(2.5 - table @ np.array([0.2, 0.09, 0.12])))
    return table.assign(hallucinated=random.random(rows) < risk).to_csv(index=False)


def _drag(tab: Page) -> Callable[[int], None]:
    """Within the last few hundredths of the track, so that nearly all rows are fitted."""

    def drag(i: int) -> None:
        slider = tab.get_by_test_id("stSlider").filter(has_text="Sample size")
        slider.scroll_into_view_if_needed()
        track, value = slider.bounding_box(), slider.get_by_test_id("stSliderThumbValue").bounding_box()
        assert track and value
        y = value["y"] + value["height"] + 6
        tab.mouse.move(track["x"] + track["width"] - 8, y)
        tab.mouse.down()
        tab.mouse.move(track["x"] + track["width"] - 10 - 6 * (i % 2), y, steps=3)
        tab.mouse.up()

    return drag


def main() -> None:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        env = {**os.environ, "SNOWLAB_HOME": home, "STREAMLIT_SERVER_HEADLESS": "true"}
        (bare := Path(home, "bare.py")).write_text(_BARE)
        port = free_port()
        with listening([sys.executable, "-m", "streamlit", "run", str(bare), f"--server.port={port}"], port, env):
            (tab := browser.new_page()).goto(f"http://127.0.0.1:{port}")
            floor = redraw_time(tab, "[data-testid=stText]", _drag(tab))
            tab.close()
        print(f"A bare slider: {1000 * floor:.0f} ms")
        with listening([*SNOWLAB, "serve", "--port", str(port := free_port())], port, env):
            for rows in 5_000, 50_000:
                (path := Path(home, "table.csv")).write_text(_table(rows))
                (tab := browser.new_page(viewport={"width": 1280, "height": 1100})).goto(
                    f"http://127.0.0.1:{port}/risks"
                )
                tab.wait_for_selector(".sl-chart")
                tab.get_by_role("combobox", name="Data").click()
                tab.get_by_role("option", name="A table of your own").click()
                tab.locator("input[type=file]").set_input_files(path)
                tab.get_by_text(f"of {rows:,}.").wait_for()
                seconds = redraw_time(tab, ".sl-chart .sl-band", _drag(tab), "element.getAttribute('d')")
                print(f"{rows:,} rows: {1000 * seconds:.0f} ms, {seconds / floor:.1f} times the bare slider")
                tab.close()


if __name__ == "__main__":
    main()
