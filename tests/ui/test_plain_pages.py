import pytest

from core.datasets import DATASETS
from core.store.filters import Filter
from core.views.html import div, quiet, table


@pytest.mark.parametrize("task", list(DATASETS))
def test_a_dataset_page_says_what_to_watch_for_and_slides_only_numbers(page, task):
    shown = page(task)
    assert DATASETS[task].watch_for in shown.text
    sliders = {slider.label for slider in shown.app.select_slider}
    assert sliders == {one.label for one in DATASETS[task].settings if str not in map(type, one.choices)}


def test_a_choice_from_a_list_makes_the_question(page):
    shown = page("rules")
    shown.app.selectbox(key="rules.depth").set_value(5)
    assert shown.run().app.session_state["stage.rules"].question.factors["depth"] == 5


def test_the_menu_leads_to_the_wrong_answers_and_a_bare_link_to_every_trial(page, store):
    runs = tuple(run.name for run in store.runs() if run.pooled)
    assert f"{len(store.matching(Filter(run=runs, outcome=('wrong',)))):,} trials" in page("wrong_answers").text
    assert f"{len(store.matching(Filter(run=runs))):,} trials" in page("failures").text


@pytest.mark.parametrize("run", ["recorded-curves-granite", "recorded-grid-ea5543c5"])
def test_a_rerun_is_listed_only_with_its_run_or_its_star(page, store, run):
    def runs(**link):
        return list(page("failures", **link).app.dataframe[0].value["Run"])

    rerun = next(store.find(Filter(run=(run,))))
    assert run not in runs(key=rerun.key)
    assert runs(run=run) == [run] * store.run_sizes()[run]
    store.change(rerun.id, lambda held: held.model_copy(update={"starred": True}))
    assert runs(starred="yes") == [run]


def test_a_cell_carries_its_heading_as_text():
    made = table(["", div("", '"A" <b>', quiet("nats"))], [["row", 1]])
    assert '<td data-heading="&#34;A&#34; &lt;b&gt; nats">1</td>' in made
