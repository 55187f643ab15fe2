import re

from playwright.sync_api import expect

from core import grade
from tests.support.browser import comes_to, idle

TRIAL = "08583fb6420459dcbf92ee1b"
# What scrolls, is cut off or lies outside the screen. A half in parts shows one at a time, and says so.
FAULTS = """() => {
  const faults = [], main = document.querySelector(".stMain");
  if (!document.querySelector(".st-key-half-left")?.style.zoom) faults.push("not fitted yet");
  if (main.scrollHeight > main.clientHeight + 1 || main.scrollWidth > main.clientWidth + 1) faults.push("scrolls");
  for (const one of main.querySelectorAll("[class*='sl-'], [class*='st-key-half-'], h1, iframe, table")) {
    const box = one.getBoundingClientRect(), parted = one.closest("[data-parts]");
    if (!one.checkVisibility() || !box.height) continue;
    if (main.querySelector(".st-key-guard-slide") && one.closest(".sl-moves")) continue;  // it keeps the newest in view
    if (box.bottom > innerHeight + 1 || (!parted && box.right > innerWidth + 1)) faults.push(`out: ${one.className}`);
    const spills = one.scrollHeight > one.clientHeight + 2 || (one !== parted && one.scrollWidth > one.clientWidth + 2);
    if (spills && !/visible|clip/.test(getComputedStyle(one).overflow)) faults.push(`cut off: ${one.className}`);
  }
  return faults;
}"""
# The numbered lines of a reply that are on the screen.
SEEN = """() => {
  const half = document.querySelector(".st-key-half-right"), edge = half.getBoundingClientRect(), seen = [];
  const texts = document.createTreeWalker(half.querySelector(".sl-reply"), NodeFilter.SHOW_TEXT), range = new Range();
  while (texts.nextNode()) for (const found of texts.currentNode.data.matchAll(/thought (\\d+)/g)) {
    range.setStart(texts.currentNode, found.index);
    range.setEnd(texts.currentNode, found.index + found[0].length);
    const box = range.getBoundingClientRect();
    if (box.left >= edge.left && box.right <= edge.right && box.bottom <= innerHeight) seen.push(+found[1]);
  }
  return seen;
}"""


def fits(tab):
    idle(tab)
    comes_to(tab.locator("body"), FAULTS, [])


def press(tab, key="ArrowRight"):
    """Until the slide or its part changes."""
    where = "location.href + [...document.querySelectorAll('.sl-parts:not([hidden])')].map((one) => one.textContent)"
    idle(tab)
    before = tab.evaluate(where)
    tab.keyboard.press(key)
    tab.wait_for_function(f"(before) => {where} !== before", arg=before)
    idle(tab)


def walk(tab):
    """From here to the last beat, each of which must fit."""
    expect(onward := tab.locator(".st-key-Right button")).to_be_visible()
    fits(tab)
    links = [tab.url]
    while onward.is_enabled():
        press(tab)
        fits(tab)
        links.append(tab.url)
    return links


def open_a_room(tab, link):
    tab.goto(link)
    for name in "Let the class vote", "Open a room":
        tab.get_by_role("button", name=name).click()
    expect(tab.locator(".sl-note")).to_contain_text("Phones cannot reach this address")
    fits(tab)
    address = tab.locator(".sl-address").text_content()
    press(tab)
    return f"http://{address}"


def test_every_beat_fits_the_screen_with_and_without_a_room(tab):
    tab.goto("/present")
    assert len(tour := walk(tab)) >= 16
    tab.goto(f"/present?trial={TRIAL}")
    assert len(walk(tab)) == 4
    code = open_a_room(tab, "/present").rpartition("/")[2]
    assert len(walk(tab)) == len(tour)
    tab.goto(f"/present?trial={TRIAL}&room={code}")
    assert len(walk(tab)) == 6


def test_the_keys_show_all_of_a_long_reply_and_work_after_a_click_on_the_graph(tab, store):
    lines = (f"Here is thought {n}, which goes on for a while." for n in range(90))
    store.add([trial := grade("Is 9677 a prime number?", "No, as 13 divides it.\n" + "\n".join(lines))])
    tab.goto(f"/present?trial={trial.id}&beat=2")
    expect(tab.get_by_text("Part 1 of")).to_be_visible()
    press(tab, "End")
    assert 89 in tab.evaluate(SEEN)
    press(tab, "Home")
    seen = []
    while "beat=2" in tab.url:
        fits(tab)
        seen += tab.evaluate(SEEN)
        press(tab)
    assert seen == list(range(90))
    walk(tab)

    tab.goto(f"/present?trial={TRIAL}")
    for key, beat in ("ArrowRight", 2), ("PageDown", 3):
        tab.frame_locator(".st-key-half-left iframe").locator("canvas").click()
        comes_to(tab.locator("body"), "document.activeElement.tagName === 'IFRAME'", False)
        press(tab, key)
        expect(tab).to_have_url(re.compile(f"beat={beat}"))


def test_the_guards_step_is_one_screen_however_long_its_search(tab):
    tab.goto("/present?step=guard&beat=2&move=3")
    expect(latest := tab.locator(".sl-latest")).to_be_visible()
    idle(tab)
    latest.evaluate("it => { for (let i = 0; i < 60; i++) it.before(it.parentNode.firstChild.cloneNode(true)); }")
    fits(tab)
    expect(tab.locator(".sl-latest").last).to_be_in_viewport(ratio=0.9)
    expect(tab.get_by_text("In all, errors go from")).to_be_in_viewport(ratio=0.9)
    expect(tab.locator("[data-parts]")).to_have_count(0)


def test_on_the_last_slide_next_turns_the_parts_that_remain(tab):
    tab.goto(f"/present?trial={TRIAL}&beat=4")
    expect(onward := tab.locator(".st-key-Right button")).to_be_disabled()
    fits(tab)
    tab.locator(".st-key-half-right .sl-pair").first.evaluate(
        "it => { for (let i = 0; i < 12; i++) it.before(it.cloneNode(true)); }"
    )
    expect(pager := tab.locator(".sl-parts:not([hidden])")).to_contain_text("Part 1 of")
    onward.click()
    expect(pager).to_contain_text("Part 2 of")
    press(tab, "Home")
    press(tab, "End")
    expect(onward).to_be_disabled()


def test_a_phone_votes_once_changes_its_mind_and_hears_the_answer_at_the_reveal(tab, browser):
    address = open_a_room(tab, f"/present?trial={TRIAL}")
    with browser.new_context(viewport={"width": 360, "height": 700}) as context:
        (phone := context.new_page()).goto(address)
        phone.get_by_role("button", name="Right").click()
        expect(tab.locator(".sl-vote > b")).to_have_text(["1", "0", "0"])
        phone.reload()
        expect(phone.get_by_role("status")).to_contain_text("Your vote for A is in")
        phone.get_by_role("button", name="Wrong").click()
        expect(tab.locator(".sl-vote > b")).to_have_text(["0", "1", "0"])
        press(tab)
        expect(tab.locator(".sl-beside")).to_have_text("The model was wrong. 100% of the class guessed it (1 of 1).")
        expect(phone.get_by_role("status")).to_have_text("The model was wrong. You chose B: ✓ right.")
        expect(phone.get_by_role("button", name="Right")).to_be_disabled()
        press(tab)
        expect(phone.get_by_text("Which of its claims is false?")).to_be_visible()
    tab.get_by_role("button", name="Room", exact=True).click()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download the votes").click()
    assert '"Wrong","1","True"' in download.value.path().read_text("utf-8")
