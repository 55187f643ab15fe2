from playwright.sync_api import expect

from core.ui.shell import PAGES

SPILL = "main => main.scrollWidth - main.clientWidth"
BELOW = "(it, other) => it.getBoundingClientRect().top > document.querySelector(other).getBoundingClientRect().bottom"


def test_no_page_is_wider_than_a_phone(tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    spills = {}
    for name in PAGES:
        tab.goto("/" if name == "home" else f"/{name}")
        expect(tab.get_by_role("heading", level=1)).to_be_visible()
        expect(tab.locator("[data-test-script-state=notRunning]")).to_be_attached()
        expect(tab.get_by_test_id("stSkeleton")).to_have_count(0)
        if name in ("terms", "rules", "counterfactuals", "risks"):
            expect(tab.locator(".sl-plot").first).to_be_attached()
        spills[name] = tab.get_by_test_id("stMain").evaluate(SPILL)
    assert spills == dict.fromkeys(PAGES, 0)


def test_on_a_phone_the_story_comes_before_the_buttons_and_the_scoreboard_fits(tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.goto("/")
    expect(tour := tab.get_by_role("button", name="Take the ten-minute tour")).to_be_visible()
    expect(tab.locator("[data-test-script-state=notRunning]")).to_be_attached()
    assert tour.evaluate(BELOW, ".sl-asked")
    tab.goto("/interventions?view=scoreboard")
    expect(board := tab.locator(".sl-board .sl-scroll").first).to_be_visible()
    assert board.evaluate(SPILL) == 0
