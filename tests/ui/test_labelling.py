from functools import partial

import pytest

from core.grading.examples import generate, typed
from core.grading.grade import grade_reply, labelled
from core.records import Label, Mark, Run
from core.store.filters import Filter
from core.ui.labelling.desk import Desk
from tests.support.terms import MockWikipedia, add_corpus, strict_judge

REPLY = "It is a <i>lamp</i> <img src=x>. It burns wax."


@pytest.fixture
def trial(store, tmp_path):
    add_corpus(tmp_path)
    store.open_run(Run(name="lamps", origin="imported"))
    made = grade_reply(typed("terms", "Glimmerwick"), REPLY, run="lamps", model="secret-author")
    store.add([made])
    return made


def signed_in(shown, name):
    shown.widget("text_input", "Your name").set_value(name)
    return shown.click("Start labelling")


def test_labelling_is_blind_and_can_be_undone(page, store, trial):
    marks = {"It burns wax.": Mark(holds=False, reason="secret-reason")}
    for by, kind in ("secret-judge", "model"), ("secret-person", "person"):
        store.change(trial.id, partial(labelled, label=Label(by=by, kind=kind, clean=False, marks=marks)))
    shown = signed_in(page("labelling", run="lamps"), "Ana")
    markup = "".join(e.proto.body for e in shown.app.get("html") if "<style>" not in e.proto.body)
    assert not any(leak in markup for leak in ("secret", "sl-false", "<img"))
    assert "small green lamp" in shown.text and "Ana: 0 of 1" in shown.text
    assert "Statement 2 of 2" in shown.click("True").text
    shown.widget("text_input", "Your reason").set_value("Oil.")
    assert "labelled them all" in shown.click("False").text
    saved = store.get(trial.id).labels[-1]
    assert saved.by == "Ana"
    assert saved.clean is False
    assert saved.marks["It burns wax."].reason == "Oil."
    assert "Statement 2 of 2" in shown.click("Undo").text
    assert len(store.get(trial.id).labels) == 2


def test_two_people_settle_a_reply_and_disagreements_stay_hidden_from_a_third(page, store, trial):
    signed_in(page("labelling", trial=trial.id), "Ana").click("Clean")
    assert store.get(trial.id).outcome == "unjudged"
    second = signed_in(page("labelling", trial=trial.id), "Bo").click("Clean")
    assert (store.get(trial.id).outcome, store.get(trial.id).judged_by) == ("correct", "people")
    second.click("Label it again").click("Faulty")
    third = page("labelling", run="lamps", view="agreement")
    assert "0 of 1" in third.text and "Kappa needs 10" in third.text and "burns wax" not in third.text
    third.app.toggle[0].set_value(True)
    assert "burns wax" in third.run().text
    second.click("Undo")
    assert store.get(trial.id).outcome == "correct"


def test_a_visitor_cannot_replace_a_namesakes_label(hosted, page, store, trial):
    for verdict in "Faulty", "Clean":
        signed_in(page("labelling", trial=trial.id), "Ana").click(verdict)
    labels = [one.label for one in store.get(trial.id).proposals]
    assert [label.clean for label in labels] == [False, True] and len({label.owner for label in labels}) == 2


@pytest.mark.parametrize("task", ["primes", "counterfactuals"])
def test_any_tasks_reply_can_be_faulted(page, store, task):
    example = generate(task)[0]
    made = grade_reply(example, f"{example.truth.title()}.")
    store.add([made])
    signed_in(page("labelling", trial=made.id), "Ana").click("Faulty")
    assert (store.get(made.id).outcome, store.get(made.id).hallucinated) == ("correct", True)


def test_a_key_pressed_twice_labels_one_reply(store, trial):
    other = grade_reply(typed("terms", "Moss oil"), "It is oil.")
    store.add([other])
    desk = Desk("Ana", "owner")
    desk.take([trial, other])
    first = desk.current(store)
    for _ in range(2):
        desk.decide(store, first, True)
    assert sum(len(held.labels) for held in store.find(Filter(run=("lamps", None)))) == 1


def test_bad_links_and_names_say_so(page):
    shown = page("labelling", trial="gone", task="poems", run="nowhere")
    assert all(words in shown.text for words in ("names a trial that is not", "'poems'", "'nowhere'"))
    assert "Give a name" in signed_in(shown, "  ").text


def test_the_page_judges_and_says_who_did(asking, endpoint, store, trial):
    endpoint.script = strict_judge
    shown = asking("terms", trial=trial.id)
    assert "never wax" in shown.text and "66% of terms have fewer" in shown.text
    shown.click("Propose labels")
    if "terms.judging" in shown.app.session_state:
        shown.app.session_state["terms.judging"].wait()
    assert "Model-labelled (openai:small): It burns moss oil." in shown.run().text
    assert "Not judged" in shown.click("Remove").text


def test_only_the_owner_fetches(page, store, monkeypatch):
    made = grade_reply(typed("terms", "Firecrest"), "It is a green bird.")
    store.add([made])
    with MockWikipedia(monkeypatch) as site:
        monkeypatch.setenv("SNOWLAB_HOSTED", "true")
        assert not any("Fetch" in button.label for button in page("terms", trial=made.id).app.button)
        monkeypatch.delenv("SNOWLAB_HOSTED")
        shown = page("terms", trial=made.id)
        assert not site.asked
        text = shown.click("Fetch the Wikipedia article").text
    assert "<b>tiny</b> green bird" in text and "CC BY-SA" in text


def test_labelling_the_whole_reply_again_keeps_ones_own_marks(page, store, trial):
    shown = signed_in(page("labelling", trial=trial.id), "Ana").click("True").click("False")
    for verdict, holds in ("Faulty", [True, False]), ("Clean", [True, None]):
        shown.click("Label it again").click(verdict)
        assert [claim.holds for claim in store.get(trial.id).claims] == holds


def test_the_owner_declines_and_accepts_a_visitors_label(hosted, page, store, trial, monkeypatch):
    assert "if the owner accepts it" in signed_in(page("labelling", trial=trial.id), "Ana").click("Faulty").text
    assert "Ana" not in page("labelling", view="visitors").text
    monkeypatch.delenv("SNOWLAB_HOSTED")
    shown = page("labelling", view="visitors")
    assert "Ana" in shown.text and "No label is waiting" in shown.click("Decline").text
    assert store.get(trial.id).outcome == "unjudged"
    shown.app.toggle[0].set_value(True)
    shown.run().click("Accept all 1")
    assert (store.get(trial.id).outcome, store.get(trial.id).proposals) == ("wrong", ())
