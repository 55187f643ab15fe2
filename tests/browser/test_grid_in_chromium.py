from playwright.sync_api import expect

from core.grading.examples import generate
from core.grading.grade import grade_reply


def test_one_click_fills_a_grid_that_outlasts_reload_and_back(tab, endpoint, store):
    reworded = ("Does", "Can", "Is it", "Using")
    endpoint.script = lambda prompt, _: "No." if prompt.partition("Question: ")[2].startswith(reworded) else "Yes."
    failure = grade_reply(generate("flights")[0], "Yes.", model="openai:small", origin="live", finish="stop")
    store.add([failure])
    tab.goto(f"/why?trial={failure.id}")
    expect(tab.get_by_text("It asks for 13 replies")).to_be_visible()
    tab.get_by_role("button", name="Ask again with small changes").click()
    expect(finding := tab.get_by_text("For openai:small, it cannot be told")).to_be_visible()
    tab.reload()
    expect(finding).to_be_visible()
    tab.get_by_role("link", name="Open the trial").click()
    expect(tab.get_by_role("link", name="Why did it fail?")).to_be_visible()
    tab.go_back()
    with tab.context.expect_page() as opened:
        tab.get_by_role("link", name="Renamed cities 2, openai:small: wrong").click()
    expect(opened.value.get_by_text(f"run grid-{failure.id[:8]}")).to_be_visible()
