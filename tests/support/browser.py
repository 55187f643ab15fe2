"""Waits that the browser tests share."""

from playwright.sync_api import Error, expect

from .servers import until


def idle(tab):
    expect(tab.locator("[data-test-script-state=notRunning]")).to_be_attached()


def comes_to(element, script, wanted):
    """A page is laid out, and a frame is loaded, some time after its element appears. So one look is not enough."""
    seen = []

    def matches():
        try:
            seen.append(element.evaluate(script))
        except Error as error:  # the frame was being replaced
            seen.append(error)
        return seen[-1] == wanted

    try:
        until(matches)
    except AssertionError:
        raise AssertionError(f"At {element.page.url}, {script} gives {seen[-1]!r} and not {wanted!r}") from None
