from core.datasets.counterfactuals import approved, eqasc
from core.files.fetch import fetch, sources
from core.grading.examples import generate
from core.grading.grade import grade_reply
from tests.support.servers import until

TASK = "counterfactuals"


def absent(shown, wanted):
    return [words for words in wanted if words not in shown.text]


def test_the_twin_is_asked_in_the_same_way_and_both_answers_show(asking, endpoint, store):
    false, true = generate(TASK, 2)
    trial = grade_reply(false, "It cannot be. Answer: Contradiction", model="openai:small", style="step_by_step")
    store.add([trial])
    endpoint.always("Quite so. Answer: Entailment")
    shown = asking(TASK, trial=trial.id)
    assert not absent(shown, ("Not asked yet", "roberta-large", " nats", "A model wrote"))
    shown.click("Ask the twin").finish(TASK)
    assert endpoint.prompts[0].endswith(f"{true.question} Let's think step-by-step.")
    assert shown.app.session_state[f"stage.{TASK}"].trial.recipe == "twin"
    assert not absent(shown, ("It cannot be.", "Wrong: Contradiction", "Correct: Entailment"))


def test_a_chain_is_rewritten_edited_and_approved(asking, endpoint, shared):
    source = sources()[eqasc.SOURCE]
    fetch(source, source.files[0], shared / "eqasc")
    endpoint.always("Premise 1: Owls are fish.\nPremise 2: Fish swim.\nHypothesis: Owls fly.")
    shown = asking(TASK)

    def opened(button=None):
        shown.app.session_state["counterfactuals.more"] = True
        return shown.click(button) if button else shown.run()

    opened()
    opened("Rewrite it")
    until(lambda: not shown.app.session_state["counterfactuals.draft"].running)
    opened().widget("text_input", "Rewritten hypothesis").set_value("Owls swim.")
    assert "Give your name" in opened("Approve").text
    shown.widget("text_input", "Approved by").set_value("Ada")
    opened("Approve")
    [kept] = approved.held()
    assert kept.chain.hypothesis == "Owls swim."
    assert kept.rewritten_by == "openai:small"
    assert "Owls fly." in kept.draft
    assert shown.app.session_state[f"stage.{TASK}"].example.factors["items"] == "own"


def test_a_visitor_cannot_make_more(page, hosted):
    assert "Make more" not in [panel.label for panel in page(TASK).app.expander]
