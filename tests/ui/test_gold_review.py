import pytest

from core.grading.examples import own_example
from core.grading.grade import grade_reply


@pytest.fixture
def unclear(store):
    trial = grade_reply(own_example("custom", "What is the capital of Australia?", gold="Canberra"), "It is Canbera.")
    store.add([trial])
    return trial


def test_an_unmatched_answer_is_settled_with_a_click_or_by_typing(page, store, unclear):
    shown = page("custom", trial=unclear.id)
    assert all(words in shown.text for words in ("Truth: Canberra.", "Answers “Canbera” (in doubt)", "Needs review"))
    assert "Read by a person as the gold answer." in shown.click("Right").text
    assert store.get(unclear.id).outcome == "correct"
    shown.click("Undo").widget("text_input", "What the reply answers").set_value("Perth")
    assert "It answers “Perth”, and the gold answer is “Canberra”." in shown.click("Match it with the gold answer").text


@pytest.mark.parametrize("view", ["commitment", "force", "cures"])
def test_interventions_open_on_a_gold_answer(page, unclear, view):
    shown = page("interventions", trial=unclear.id, view=view)
    assert "Truth: Canberra." in shown.text
    assert ("needs a Yes or No question" in shown.text) == (view == "force")


def test_failures_lists_an_unmatched_answer_for_review(page, unclear):
    (row,) = page("failures", text="canbera").app.dataframe[0].value["Outcome"]
    assert row.endswith("Needs review")
