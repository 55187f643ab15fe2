import re

import pytest
from playwright.sync_api import expect

from core.engine.recordings import load_recordings
from core.store.collections import Collections
from tests.browser.test_downloads_in_chromium import saved
from tests.support import collecting
from tests.support.browser import comes_to, idle

SPILLS = """() => [...document.querySelectorAll("[class*=st-key-half-]")]
  .map((half) => half.getBoundingClientRect()).filter((box) => box.bottom > innerHeight || box.right > innerWidth)
  .length + (document.querySelector(".stMain").scrollHeight > innerHeight)"""
PART = "location.href + [...document.querySelectorAll('.sl-parts:not([hidden])')].map((one) => one.textContent)"


@pytest.fixture
def held(store):
    load_recordings(store)
    return Collections(store.database)


def test_gathering_editing_and_importing(held, tab, tmp_path):
    pages = "flights", "risks", "results?view=compare", "interventions?view=scoreboard"
    for page in pages:
        tab.goto(f"/{page}")
        tab.get_by_role("button", name="Add to a collection").click()
        if page == "flights":
            tab.get_by_label("Its name").fill("Week 3")
        tab.get_by_label("Note (optional)").fill(page)
        tab.get_by_role("button", name="Add", exact=True).click()
        expect(tab.get_by_text("Added to “Week 3”.")).to_be_visible()
    tab.get_by_role("link", name="Open the collection").click()
    expect(tab.locator(".sl-item .sl-moral")).to_have_text(list(pages))
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Export").click()
    download.value.save_as(file := tmp_path / "week3.json")
    tab.get_by_role("button", name="Edit").click()
    tab.get_by_label("Note on item 1").fill("Typed, and then moved")
    tab.get_by_role("button", name="Down", exact=True).first.click()
    expect(tab.get_by_label("Note on item 2").first).to_have_value("Typed, and then moved")  # two, in mid-redraw
    idle(tab)
    tab.reload()
    expect(tab.get_by_label("Note on item 2")).to_have_value("Typed, and then moved")
    tab.get_by_role("button", name="All collections").click()
    tab.locator("input[type=file]").set_input_files(file)
    tab.get_by_role("button", name="Keep both").click()
    expect(tab.locator(".sl-item .sl-moral")).to_have_text(list(pages))
    assert [one.name for one in held.listed()] == ["Week 3 (copy)", "Week 3"]


def test_each_slide_fits_and_the_file_works_offline(store, held, browser, tab, tmp_path):
    made = collecting.lesson(store)
    tab.goto(f"/present?collection={made}")
    count = int(re.findall(r" · 1 of (\d+)", tab.locator(".sl-dated").inner_text())[0])
    while True:
        beat = int((re.findall(r"beat=(\d+)", tab.url) or [1])[0])
        expect(tab.locator(".sl-dated").last).to_contain_text(f"Week 3 <b>* · {beat} of {count}")
        idle(tab)
        comes_to(tab.locator("body"), SPILLS, 0)
        if beat == count:
            break
        before = tab.evaluate(PART)
        tab.keyboard.press("ArrowRight")
        tab.wait_for_function(f"(before) => {PART} !== before", arg=before)
    expect(tab.locator(".sl-moral")).to_have_text("On the board.")
    tab.goto(f"/collection?id={made}")
    expect(tab.frame_locator("iframe").last.locator("canvas")).to_be_visible()
    assert "75%" in saved(tab, "risk-factors-rules")[0]
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download as HTML").click()
    download.value.save_as(file := tmp_path / "week3.html")
    assert file.read_text("utf-8").count("https://visjs.github.io/vis-network/") == 1
    with browser.new_context(offline=True) as context:
        offline, faults = context.new_page(), []
        offline.on("pageerror", lambda error: faults.append(error))
        offline.on("request", lambda request: request.url.startswith("http") and faults.append(request.url))
        offline.goto(file.as_uri())
        for i in range(2):
            expect(offline.frame_locator("iframe").nth(i).locator("canvas")).to_be_visible()
        expect(offline.locator("path.sl-fit").first).to_be_visible()
        expect(offline.locator(".sl-moral").first).to_have_text(collecting.MARKUP)
        assert faults == []
