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
    assert f"{len(store.matching(Filter(outcome=('wrong',)))):,} trials" in page("wrong_answers").text
    assert f"{len(store.matching()):,} trials" in page("failures").text


def test_a_cell_carries_its_heading_as_text():
    made = table(["", div("", '"A" <b>', quiet("nats"))], [["row", 1]])
    assert '<td data-heading="&#34;A&#34; &lt;b&gt; nats">1</td>' in made
