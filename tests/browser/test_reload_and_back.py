import re
import threading

from playwright.sync_api import expect

from core import grade
from tests.browser.test_in_chromium import choose_the_endpoint, press, settled
from tests.support.browser import choose, idle
from tests.support.endpoint import chunk, snowballer


def test_one_back_leads_from_a_bars_trial_to_the_same_figure(tab, site):
    tab.goto(figure := f"{site}/results?run=recorded-granite&view=hallucinated")
    expect(bar := tab.locator(".js-plotly-plot .bars .point path").first).to_be_visible()
    idle(tab)
    bar.click(force=True)
    expect(tab.get_by_text(re.compile(r"^1 of \d+$"))).to_be_visible()
    settled(tab)
    press(tab, "Next")
    expect(tab.get_by_text(re.compile(r"^2 of \d+$"))).to_be_visible()
    tab.go_back()
    expect(tab.get_by_text(re.compile(r"^1 of \d+$"))).to_be_visible()
    tab.go_back()
    expect(bar).to_be_visible()
    idle(tab)
    expect(tab).to_have_url(figure)


def test_a_fits_settings_and_its_open_point_outlast_reload_and_back(tab):
    tab.goto("/risks?task=primes")
    sample, log = tab.get_by_role("slider", name="Sample size"), tab.get_by_label("Log scale", exact=True)
    expect(tab.locator("[data-bin]").first).to_be_visible()
    whole = tab.locator(".sl-fitted").text_content()
    tab.get_by_text("Log scale").click()
    expect(tab).to_have_url(re.compile("log=yes"))
    idle(tab)
    sample.press("PageDown")
    expect(tab).to_have_url(re.compile("sample="))
    expect(tab.locator(".sl-fitted")).not_to_have_text(whole)
    narrowed = tab.locator(".sl-fitted").text_content()
    tab.locator("[data-bin]").first.dispatch_event("click")
    expect(listed := tab.get_by_text("Click a row to open its trial")).to_be_visible()
    tab.reload()
    expect(tab.get_by_test_id("data-grid-canvas").locator("td").first).to_be_attached()
    idle(tab)
    tab.get_by_test_id("stDataFrame").click(position={"x": 300, "y": 50}, delay=100)
    settled(tab)
    tab.go_back()
    expect(listed).to_be_visible()
    expect(tab.locator(".sl-fitted")).to_have_text(narrowed)
    tab.go_back()
    expect(listed).to_be_hidden()
    tab.go_back()
    expect(tab.locator(".sl-fitted")).to_have_text(whole)
    expect(log).to_be_checked()
    tab.go_back()
    expect(log).not_to_be_checked()


def test_a_stream_goes_on_through_a_reload_and_a_pasted_failure_keeps_its_cure(tab, endpoint, store):
    go_on, first = threading.Event(), iter([True])

    def halting():
        yield chunk("No,")
        go_on.wait(120)
        yield chunk(" as 13 divides it.", finish="stop")

    endpoint.script = lambda prompt, _: halting() if next(first, False) else snowballer(prompt)
    tab.goto("/primes")
    choose_the_endpoint(tab)
    press(tab, "Ask")
    expect(tab.locator(".sl-streaming")).to_have_text("No,")
    tab.reload()
    expect(tab.locator(".sl-streaming")).to_have_text("No,")
    go_on.set()
    expect(tab).to_have_url(re.compile(r"primes\?trial=\w+$"))

    endpoint.script = lambda *_: "Yes."
    store.add([pasted := grade("Is 9677 a prime number?", "No, by my own sums.")])
    tab.goto(f"/primes?trial={pasted.id}")
    choose_the_endpoint(tab)
    tab.get_by_role("link", name="Try to stop it").click()
    tab.get_by_text("Try mitigations").click()
    choose(tab, "Mitigation", "Review")
    expect(tab).to_have_url(re.compile("cure=review"))
    idle(tab)
    press(tab, "Try it")
    expect(cured := tab.get_by_text("Its first reply, and what it was then told")).to_be_visible()
    tab.reload()
    expect(cured).to_be_visible()
    tab.get_by_role("link", name="Open the trial").last.click()
    settled(tab)
    tab.go_back()
    expect(tab.get_by_role("heading", name="Interventions")).to_be_visible()
    tab.get_by_text("The trial that you chose").click()
    expect(tab.get_by_text("by my own sums")).to_be_visible()
    expect(cured).to_be_visible()


def test_home_leads_to_the_wrong_answers_by_the_menu_and_to_the_guard(tab):
    tab.goto("/")
    expect(guard := tab.get_by_role("button", name="Watch a guard stop it")).to_be_visible()
    idle(tab)
    tab.get_by_role("button", name="Studies").click()
    tab.get_by_role("menuitem", name="Failures").click()
    expect(tab).to_have_url("/failures?outcome=wrong")
    expect(tab.get_by_text("Click one to open it")).to_be_visible()
    tab.go_back()
    guard.click()
    expect(tab.locator(".sl-guarded .sl-search")).to_be_visible()
