import pytest
from playwright.sync_api import expect

from tests.support.browser import idle
from tests.support.doubting import RIGHT, trial_of


@pytest.mark.usefixtures("doubts")
def test_settling_a_doubt_redraws_the_whole_page_and_outlasts_a_reload(tab, store):
    store.add([trial := trial_of(RIGHT)])
    tab.goto(f"/primes?trial={trial.id}")
    expect(tab.locator("mark.sl-doubt")).to_have_text("try 13")
    expect(tab.locator(".sl-false")).to_have_count(0)
    idle(tab)
    tab.get_by_role("button", name="Yes", exact=True).click()
    expect(tab.get_by_role("button", name="Ask its claims again")).to_be_visible()
    tab.reload()
    expect(tab.locator("mark.sl-false")).to_have_text("try 13")
    idle(tab)
    tab.get_by_role("button", name="Undo").click()
    expect(tab.locator(".sl-verdict")).to_contain_text("Needs review")
