from playwright.sync_api import expect

from tests.support.endpoint import snowballer


def test_a_chat_window_is_enough_for_a_verdict(tab):
    tab.goto("/flights")
    tab.get_by_role("button", name="Paste a reply").click()
    expect(box := tab.get_by_label("The question: copy it")).not_to_be_empty()
    question = box.input_value()
    tab.get_by_label("Its reply", exact=True).fill(snowballer(question))
    tab.get_by_role("button", name="Check it").click()
    expect(messages := tab.locator("[data-testid=stForm] code")).to_have_count(2)
    for number, message in enumerate(messages.all_text_contents(), 1):
        tab.get_by_label(f"Its reply to message {number}").fill(snowballer(message))
    tab.get_by_role("button", name="Save the replies").click()
    expect(tab.locator(".sl-verdict")).to_contain_text("Snowballed")
    tab.reload()
    expect(tab.get_by_text("pasted reply")).to_have_count(2)
