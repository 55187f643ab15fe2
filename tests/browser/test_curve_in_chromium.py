import re

from playwright.sync_api import expect

from core.grading.examples import typed
from core.grading.grade import grade_reply
from tests.cli.test_curve import REPLY, continuing


def test_a_click_on_a_curve_shows_its_continuations_and_outlasts_a_reload(tab, endpoint, store):
    endpoint.script = continuing()
    store.add(
        [failure := grade_reply(typed("primes", "9677"), REPLY, model="openai:small", origin="live", finish="stop")]
    )
    tab.goto(f"/primes?trial={failure.id}")
    tab.get_by_role("link", name="Why did it fail?").click()
    tab.get_by_role("button", name="Find the point of no return").click()
    expect(tab.get_by_text("It was decided at the first word")).to_be_visible()
    expect(tab.get_by_role("link", name="Continuation 8: right")).to_be_visible()
    tab.locator(".scatterlayer .point").nth(2).click(force=True)
    expect(tab).to_have_url(re.compile("cut=2"))
    tab.reload()
    expect(tab.locator(".sl-continuations .sl-forced")).to_have_text("No, it is not prime.")
    with tab.context.expect_page() as opened:
        tab.get_by_role("link", name="Continuation 1: wrong").click()
    expect(opened.value.get_by_text(f"run curve-{failure.id[:8]}")).to_be_visible()
