import json
from urllib.parse import parse_qs, urlsplit

import pytest

from core.analysis.rates import cells
from core.datasets import generated_tasks
from core.engine.trial import new_trial
from core.grading.examples import generate
from core.grading.grade import grade_reply, labelled
from core.records import Label, Run
from core.ui.site import sharing
from core.views.results.exports import export
from core.views.trial.file import trial_file


@pytest.fixture
def copied(monkeypatch):
    """The page and parameters of the last link that was offered."""
    urls = []
    monkeypatch.setattr(sharing, "_COPIER", lambda data, key: urls.append(urlsplit(data["url"])))
    return lambda: (urls[-1].path.strip("/"), parse_qs(urls[-1].query, keep_blank_values=True))


@pytest.fixture
def every_task(store):
    """A run with every task: for each question the reply "Yes.", which a model has labelled as faulty."""
    store.open_run(Run(name="every", origin="imported"))
    label = Label(by="judge", kind="model", clean=False)
    for task in generated_tasks():
        for style in "direct", "force_yes":
            replies = [grade_reply(example, "Yes.", run="every", style=style) for example in generate(task, 4)]
            store.add([labelled(replies[0], label), *replies[1:]] if task == "terms" else replies)


def test_a_comparisons_link_spells_out_every_choice(page, copied):
    shown = page("results", view="compare")
    shown.app.selectbox(key="results.second").select_index(2)
    text = shown.run().text
    name, params = copied()
    assert (name, set(params)) == ("results", {"run", "view", "questions", "first", "second"})
    assert json.loads(params["second"][0])[0] in params["run"]
    assert page(name, **params).text == text
    assert "not among the chosen runs" in page(name, **{**params, "first": "gone"}).text


def test_a_filters_link_and_a_trials(page, copied):
    page("failures", task="primes", text="a&b c", snowballed="")
    assert copied() == ("failures", {"task": ["primes"], "snowballed": [""], "text": ["a&b c"]})
    trial = page("senators").click("Next recording").app.session_state["stage.senators"].trial
    assert copied() == ("senators", {"trial": [trial.id]})


@pytest.mark.parametrize(("name", "value"), [("task", "chess"), ("outcome", "Wrong"), ("temperature", "nan")])
def test_a_value_that_cannot_be_is_named(page, name, value):
    assert f"{name} cannot be {value!r}" in page("failures", **{name: value}).text


def test_results_and_the_report_take_every_task(every_task, page, store):
    from core.store.filters import Filter

    found = {(c.task, c.series.style, c.baseline): c.as_json() for c in cells(store.counts(Filter(run=("every",))))}
    assert len(found) == 18
    assert [found["counterfactuals", "direct", twin]["trials"] for twin in (False, True)] == [2, 2]
    terms = found["terms", "direct", False]
    assert terms["hallucinated"] == 1
    assert terms["undecided"] == 3
    assert terms["judged_by"] == {"model": 1}
    assert (terms["accuracy"]["value"], terms["paper_error_rate"]["value"]) == (None, None)
    assert [found["primes", style, False]["initial_committal"]["value"] for style in ("direct", "force_yes")] == [
        1,
        None,
    ]

    charts = {"hallucinated": 8, "figure2": 3, "tables": 6, "compare": 0, "rates": 0}
    shown = {view: page("results", run="every", view=view) for view in charts}
    assert {view: len(one.app.get("plotly_chart")) for view, one in shown.items()} == charts
    for text in shown["rates"].text, "".join(export(store, "every", "html")).replace("&#39;", "'"):
        assert all(words in text for words in ("Answer and reasoning right", "twins (baseline)", "a model's labels"))


@pytest.mark.parametrize("task", generated_tasks())
def test_a_trials_file_holds_its_reply_as_text(store, task):
    store.add([trial := grade_reply(generate(task)[0], "Yes. <img src=x>")])
    written = sharing._file(store, trial)
    assert "&lt;img src=x&gt;" in written
    assert "<img src=x>" not in written
    assert ("<iframe" in written) == (task in ("flights", "courses"))
    assert "No reply came" in trial_file(new_trial(generate(task)[0], "openai:small"))
