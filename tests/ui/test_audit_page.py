import html
import re
from urllib.parse import parse_qs

import pytest

from core.engine.audit import audit_of, draw
from core.records import Run
from tests.support.scripted_reader import read, script_the_reader, scripted


@pytest.fixture
def run(store, monkeypatch):
    script_the_reader(monkeypatch)
    store.open_run(Run(name="a & <b>", origin="imported"))
    store.add(scripted("no 13", "No", "No", run="a & <b>") for _ in range(3))
    return "a & <b>"


def test_an_audit_is_drawn_checked_and_resumed(page, store, run):
    shown = page("labelling", view="audit", run=run)
    shown.widget("number_input", "Sample size").set_value(2)
    assert "Reply 1 of 2" in shown.click("Draw the sample").text
    shown.click("It is read right")

    reloaded = page("labelling", view="audit", run=run)
    assert "Reply 2 of 2" in reloaded.text
    reloaded.widget("checkbox", "Drop").check()
    assert "With a wrong red mark50.0%1/2" in reloaded.click("Save the correction").text
    second = audit_of(store, run).sample[1][0]
    assert (second.claims, second.read_by) == ((), "person")
    assert "Checked: misread, with a wrong red mark" in reloaded.click("Previous").text
    assert "Misread0.0%0/2" in reloaded.click("It is read right").text
    assert store.get(second.id).read_by == "rules"
    assert "Reply 3 of 3" in reloaded.click("Enlarge the sample").text


def test_a_faulty_correction_saves_nothing_and_no_link_skips_ahead(page, store, run):
    draw(store, run, 3, 0)
    shown = page("labelling", view="audit", run=run, item="3")
    assert "is not among the checked replies" in shown.text and "Reply 1 of 3" in shown.text
    shown.widget("text_input", "Divisor or product").set_value("")
    assert "needs its divisor" in shown.click("Save the correction").text
    assert audit_of(store, run).checks == []


def test_a_new_reader_is_audited_only_after_a_regrade(page, store, run, monkeypatch):
    draw(store, run, 2, 0)
    page("labelling", view="audit", run=run).click("It is read right")
    script_the_reader(monkeypatch, lambda *given: read(*given).model_copy(update={"assertions": ()}))
    shown = page("labelling", view="audit", run=run)
    assert "has since changed 1 of the 1" in shown.click("Regrade the run").text
    assert "Reply 1 of 2" in shown.click("Check a changed reading again").text
    assert "has since changed" not in shown.click("Cannot tell").text


def test_a_visitor_sees_the_result_alone(hosted, page, store, run):
    draw(store, run, 2, 0)
    assert "0 of 2 checked" not in page("labelling", view="audit", run=run).text
    store.list_run(run, True)
    shown = page("labelling", view="audit", run=run)
    assert "0 of 2 checked" in shown.text and "Only the owner" in shown.text
    assert "It is read right" not in [button.label for button in shown.app.button]


@pytest.mark.parametrize(
    ("view", "counts"), [("figure2", {2}), ("tables", {2}), ("hallucinated", {2}), ("rates", {2, 3})]
)
def test_the_counts_on_results_lead_to_their_trials(page, store, run, view, counts):
    store.add(scripted(reply, run=run) for reply in ("no unsure?", "yes 7?", "yes"))
    shown = page("results", run=run, view=view, questions="all")
    markup = "".join(element.proto.body for element in shown.app.get("html"))
    links = {(html.unescape(query), int(n)) for query, n in re.findall(r'href="failures\?([^"]+)"[^>]*>(\d+)', markup)}
    assert {n for _, n in links} == counts
    for query, n in links:
        assert f"{n} trials. Click" in page("failures", **parse_qs(query, keep_blank_values=True)).text


def test_failures_filters_by_review(page, store, run):
    store.add([scripted("no unsure?", run=run)])
    shown = page("failures", run=run)
    shown.app.multiselect(key="filter.needs_review").select("no")
    assert "3 trials" in shown.run().text and "needs_review" in shown.app.query_params
