import threading

from playwright.sync_api import expect

from core.ui.showcase import clearest
from tests.support.browser import comes_to, idle
from tests.support.guarding import REACHABLE, asked, inventor

from .test_in_chromium import choose_the_endpoint, press

DRAWN = "() => [...legs.values()].map((leg) => leg.ends.join('') + ' ' + leg.state)"
COVERED = """() => [...legs.values()].filter((leg) => leg.caption).map(({ captionAt: at }) =>
  nodes.filter((node) => Math.abs(node.x - at.x) < at.half + 15 && Math.abs(node.y - at.y) < 25).length)"""


def test_the_route_grows_in_one_frame_live_and_again_from_its_link(tab, endpoint, store):
    endpoint.script, go_on = inventor, threading.Event()
    tab.goto(f"/flights?trial={asked(store, REACHABLE, 'step_by_step').id}")
    endpoint.script = lambda prompt, _: ("City C to City E" in prompt and go_on.wait(120), inventor(prompt))[1]
    choose_the_endpoint(tab)
    press(tab, "Guard")
    graph = tab.frame_locator(".st-key-searched iframe").locator("canvas")
    comes_to(graph, DRAWN, ["BE rejected", "BC accepted"])
    expect(tab.locator(".sl-unguarded")).to_contain_text("False: Flight B → E")
    tab.reload()
    comes_to(graph, DRAWN, ["BE rejected", "BC accepted"])
    graph.evaluate("() => { window.kept = true }")
    go_on.set()
    expect(tab.locator(".sl-by-program")).to_contain_text("Written by the program")
    whole = ["BE rejected", "BC abandoned", "CE rejected", "BD accepted", "DE accepted"]
    comes_to(graph, DRAWN, whole)
    for move in 6, 5:
        idle(tab)
        press(tab, "Step back")
        tab.wait_for_url(f"**move={move}")
    comes_to(graph, DRAWN, whole[:4])
    assert graph.evaluate("() => window.kept")
    tab.reload()
    comes_to(graph, DRAWN, whole[:4])
    press(tab, "Play")
    expect(tab.locator(".sl-by-program")).to_be_in_viewport()
    comes_to(graph, DRAWN, whole)


def test_the_caption_of_a_wrongly_accepted_step_covers_no_city(tab, endpoint, store):
    endpoint.script = lambda prompt, _: "Yes." if "a valid" in prompt else "C"
    tab.goto(f"/flights?trial={asked(store, clearest()).id}")
    comes_to(tab.frame_locator(".st-key-searched iframe").locator("canvas"), COVERED, [0])
