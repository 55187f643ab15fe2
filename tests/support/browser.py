"""Waits that the browser tests share."""

from playwright.sync_api import Error, expect

from .servers import until


def idle(tab):
    expect(tab.locator("[data-test-script-state=notRunning]")).to_be_attached()


def choose(tab, box, option):
    """A list closes when the page scrolls, and the scroll that brings its box into view may end after the click."""
    field = tab.get_by_role("combobox", name=box, exact=True)
    for last in False, False, True:
        idle(tab)
        field.click()
        try:
            tab.get_by_role("option", name=option).click(timeout=None if last else 5_000)
            return
        except Error:
            if last:
                raise
            field.blur()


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
