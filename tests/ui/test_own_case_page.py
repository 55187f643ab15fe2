import pytest

from core.store.filters import Filter
from core.ui.site import underway
from tests.support.cases import INVENTED, QUESTION, REPLY, SOURCE, inventor

OWN = Filter(run=(None,))
NLI = "Improve the suggestions with an NLI model"


@pytest.fixture(autouse=True)
def no_drafts(monkeypatch):
    monkeypatch.setattr(underway, "_drafts", {})


def filled(shown, **texts):
    for name, text in {"question": QUESTION, **texts}.items():
        shown.app.text_area(key=f"case.{name}").set_value(text)
    return shown.run()


def test_the_page_opens_on_a_recorded_statement_that_is_disowned(page):
    text = page("custom").text
    assert all(words in text for words in ("Disowned", "It said “The local council", "Recorded", "notice is invented"))
    assert "Live" not in text


@pytest.mark.parametrize("name", ["results", "failures", "labelling", "risks", "interventions"])
def test_the_pages_that_list_tasks_take_it(page, name):
    assert page(name, task="custom").app.title


def test_a_case_is_asked_disowned_and_labelled_in_one_click(asking, endpoint, store):
    endpoint.script = inventor
    shown = filled(asking("custom"), source=SOURCE).click("Ask").finish("custom")
    assert all(words in shown.text for words in ("Live", "Disowned", "Suggested", "(precision)"))
    assert "New example" not in [button.label for button in shown.app.button]
    (trial,) = store.find(OWN)
    assert (trial.source, trial.hallucinated) == (SOURCE, None)
    shown.app.button(key=f"mark.{trial.id}.2.False").click()
    assert "labelled false" in shown.run().text
    assert [claim.about[0] for claim in store.get(trial.id).false_claims] == [INVENTED]


def test_a_pasted_reply_is_sampled_against(asking, endpoint, store):
    endpoint.script = inventor
    shown = filled(asking("custom"), reply=REPLY).click("Check the reply")
    assert ("Pasted" in shown.text, endpoint.prompts) == (True, [])
    assert "5 of 5" in shown.click("Ask the question afresh (5 calls)").finish("custom").text
    assert [(trial.verifier, len(trial.samples)) for trial in store.find(OWN)] == [(None, 0), ("openai:small", 5)]


def test_the_nli_model_is_offered_to_the_owner_and_not_downloaded(page, tmp_path):
    assert "a download of 0.6 GB" in page("custom").click(NLI).text
    assert not (tmp_path / "cache").exists()


def test_a_reload_keeps_the_form(page):
    filled(page("custom"), source=SOURCE)
    assert page("custom").app.text_area(key="case.source").value == SOURCE


def test_an_empty_question_is_refused(page):
    assert "The question is empty" in page("custom").click("Clear").click("Ask").text


def test_a_visitors_source_is_limited_and_is_theirs_alone(hosted, page, store):
    shown = filled(page("custom"), source="word " * 10_001, reply=REPLY)
    assert "a visitor's limit is 50,000" in shown.click("Check the reply").text
    assert list(store.find(OWN)) == []
    assert "seats sixty" in filled(shown, source=SOURCE).click("Check the reply").text
    other = page("custom")
    assert NLI not in [button.label for button in other.app.button]
    assert ("seats sixty" in other.text, other.app.text_area(key="case.source").value) == (False, "")
    assert "Acme" not in page("failures", task="custom").text
