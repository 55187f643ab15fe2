from playwright.sync_api import expect

from core.ui.shell import PAGES

SPILL = "main => main.scrollWidth - main.clientWidth"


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
