"""What leaves a dataset's page: the question for a chatbot, and a trial's file."""

import pytest
from streamlit.testing.v1 import AppTest

from core.datasets import generated_tasks
from core.datasets.senators.table import senators
from core.datasets.terms import picture
from core.engine.trial import new_trial
from core.grading.examples import generate, typed
from core.grading.grade import grade_reply
from core.ui.site import sharing
from core.views.trial import steps

OWN = "Premise 1: Cats are fish.\nPremise 2: Fish have gills.\nHypothesis: Cats have gills.\nLabel: entailment"


def pasting(example):
    import streamlit as st

    from core.ui.dataset_page.dialogs import paste_reply
    from core.ui.dataset_page.state import Stage

    stage = st.session_state.setdefault("stage", Stage(example.task, example))
    paste_reply.__wrapped__(stage)


@pytest.mark.parametrize("example", [*(generate(task)[0] for task in generated_tasks()), typed("counterfactuals", OWN)])
def test_the_question_to_copy_is_what_a_model_is_sent(example):
    app = AppTest.from_function(pasting, args=(example,), default_timeout=60).run()
    copied = app.text_area[0].value
    assert copied == new_trial(example, "openai:m").prompt
    assert "Label:" not in copied
    app.text_area[1].set_value("Yes.")
    app.button[0].click().run()
    trial = app.session_state["stage"].trial
    assert trial.prompt == copied
    assert trial.key == example.key
    assert trial.truth == example.truth
    assert trial.style == "direct"


@pytest.mark.parametrize("task", generated_tasks())
def test_a_trial_s_file_has_what_its_page_draws(store, task):
    store.add([trial := grade_reply(generate(task)[0], "Yes.")])
    written = sharing._file(store, trial)
    if task == "terms":
        assert all(f">{trial.factors[name]:,}<" in written for name in picture._MEASURES)
    else:
        assert steps.truth_line(trial) in written


def test_a_senator_s_years_are_named_as_a_congress_s():
    served = {senator.name: senator.served for senator in senators()}
    assert [served[name] for name in ("Dianne Feinstein", "John Glenn", "Mo Cowan")] == [
        "California, during the Congresses of 1991–2025",
        "Ohio, during the Congresses of 1973–1999",
        "Massachusetts, during the Congress of 2013–2015",
    ]
