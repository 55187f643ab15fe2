from playwright.sync_api import expect

from core.ui.shell import titles
from tests.support.browser import comes_to, idle

SPILL = "main => main.scrollWidth - main.clientWidth"
CUT_TABLES = """main => [...main.querySelectorAll(".sl-scroll:has(> .sl-table)")]
  .filter((it) => it.scrollWidth > it.clientWidth + 1).length"""
LAST = "it => it.getBoundingClientRect().top > document.querySelector('.sl-asked').getBoundingClientRect().bottom"


def test_no_page_is_wider_than_a_phone(tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    for name in titles():
        tab.goto("/" if name == "home" else f"/{name}")
        expect(tab.get_by_role("heading", level=1)).to_be_visible()
        idle(tab)
        expect(tab.get_by_test_id("stSkeleton")).to_have_count(0)
        if name in ("terms", "rules", "counterfactuals", "risks"):
            expect(tab.locator(".sl-plot").first).to_be_attached()
        comes_to(tab.get_by_test_id("stMain"), SPILL, 0)
        comes_to(tab.get_by_test_id("stMain"), CUT_TABLES, 0)


def test_on_a_phone_the_story_comes_before_the_buttons_and_the_scoreboard_fits(tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.goto("/")
    expect(tour := tab.get_by_role("button", name="Take the ten-minute tour")).to_be_visible()
    idle(tab)
    comes_to(tour, LAST, True)
    tab.goto("/interventions?view=scoreboard")
    expect(board := tab.locator(".sl-board .sl-scroll").first).to_be_visible()
    comes_to(board, SPILL, 0)
