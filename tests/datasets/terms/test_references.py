import pytest

from core.datasets.terms.references import fetch_article
from core.errors import SnowlabError
from tests.support.terms import MockWikipedia


def test_wikipedia_is_given_the_contact_and_its_wait_is_kept(monkeypatch):
    monkeypatch.setenv("SNOWLAB_CONTACT", "lab@example.org")
    with MockWikipedia(monkeypatch) as site:
        site.waits = [0, 0]
        assert fetch_article("Firecrest").title == "Common firecrest"
    assert site.agents == ["SnowballLab/0.1 (lab@example.org)"] * 3


@pytest.mark.parametrize("waits", [[0, 0, 0], [3600]])
def test_a_limit_that_lasts_names_its_cure(monkeypatch, waits):
    with MockWikipedia(monkeypatch) as site:
        site.waits = list(waits)
        with pytest.raises(SnowlabError, match=r"limiting the rate.*SNOWLAB_CONTACT"):
            fetch_article("Firecrest")
    assert len(site.asked) == len(waits)
