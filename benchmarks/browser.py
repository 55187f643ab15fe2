"""Timing a page in Chromium, by the page's own clock."""

from collections.abc import Callable
from statistics import median

from playwright.sync_api import Page

ROUNDS = 11
# From the last input event, until the watched text has changed and the script has finished.
_ARM = """(selector) => {
  const text = () => [...document.querySelectorAll(selector)].map((element) => READ).join();
  const before = text();
  let input = 0;
  const note = () => { input = performance.now(); };
  for (const kind of ["click", "keydown", "pointerup"]) addEventListener(kind, note, true);
  window.redrawn = new Promise((done) => {
    const look = () => {
      const ready = document.querySelector("[data-test-script-state=notRunning]") && text() && text() !== before;
      ready ? done(performance.now() - input) : setTimeout(look, 4);
    };
    look();
  });
}"""


def redraw_time(tab: Page, selector: str, act: Callable[[int], object], read: str = "element.textContent") -> float:
    """The median, in seconds. Each act must change what `read` gives for the selector's elements."""
    tab.wait_for_selector(selector, timeout=120_000)
    times = []
    for i in range(ROUNDS):
        tab.wait_for_timeout(700)
        tab.evaluate(_ARM.replace("READ", read), selector)
        act(i)
        times.append(tab.evaluate("Promise.race([redrawn, new Promise((_, fail) => setTimeout(fail, 30000))])") / 1000)
    return float(median(times))
