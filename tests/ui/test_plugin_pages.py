import pytest
from streamlit.util import calc_hash

from core.cli.main import main
from core.store.filters import Filter
from core.ui import shell
from tests.support.plugins import installed, miscounter


def visit(page, route, **params):
    """AppTest itself can only switch to a file."""
    shown = page("home")
    shown.app._page_hash = calc_hash(route)
    shown.app.query_params.update(params)
    return shown.run()


@pytest.fixture
def stored(endpoint, store):
    endpoint.script = miscounter
    with installed():
        assert (
            main(["run", "letters", "--name", "r", "--model", "openai:small", "-n", "8", "--condition", "spell_first"])
            == 0
        )
    return next(store.find(Filter(task=("letters",), snowballed=(True,), style=("spell_first",))))


def test_a_dataset_comes_before_the_other_pages_of_its_menu():
    with installed():
        menus = shell.menus()
    assert list(menus["Snowballs"])[:3] == ["flights", "primes", "senators"]
    assert list(menus["Snowballs"])[-1] == "interventions"
    assert menus["More tasks"]["letters"] == "Letters"
    assert list(menus)[-3:] == ["Studies", "Your own", "This site"]


def test_the_home_page_has_a_plugins_card(page):
    with installed():
        labels = [link.proto.label for link in page("home").app.get("page_link")]
    assert "**Letters** · It miscounts the r's in a word." in labels
    assert "**Primes** · It makes up a factor of a prime." in labels


def test_a_plugin_has_a_page_with_no_file(page, stored):
    with installed():
        assert "hold the letter r three times?" in visit(page, "letters").text
        shown = visit(page, "letters", trial=stored.id)
        assert "Snowballed" in shown.text
        assert shown.click("Type your own").widget("text_area", "Your question").value.startswith("Does the word")


@pytest.mark.parametrize("owner", [True, False])
def test_a_broken_plugin_is_named_and_only_the_owner_sees_why(page, owner, request):
    if not owner:
        request.getfixturevalue("hosted")
    with installed("1 / 0", datasets={"other": "trial_plugin:D"}, conditions={"odd": "trial_plugin:C"}):
        text = page("primes").text
    assert "The dataset plugin 'other' from some-plugin was skipped" in text
    assert "The condition plugin 'odd' from some-plugin was skipped" in text
    assert ("division by zero" in text) == owner


def test_a_trial_opens_once_its_plugin_is_gone(page, stored):
    text = page("primes", trial=stored.id).text
    assert "Snowballed" in text
    assert stored.response in text
    assert "Truth, as stored: Yes." in text
    assert "No working plugin gives the task 'letters'" in text


@pytest.mark.parametrize("gone", [False, True])
def test_the_other_pages_take_a_plugins_trials(page, stored, gone):
    def visit_all():
        for name in "results", "failures", "risks", "runs":
            assert "There is no task" not in page(name, run="r", task="letters").text
        for name in "labelling", "interventions", "present":
            page(name, trial=stored.id)

    (visit_all if gone else installed()(visit_all))()


def test_a_plugins_mitigation_is_offered_for_as_long_as_it_is_installed(page):
    def offered():
        return page("interventions", view="cures").widget("selectbox", "Mitigation").options

    usual = offered()
    with installed():
        assert offered() == [*usual, "Spell it first"]
    assert offered() == usual
