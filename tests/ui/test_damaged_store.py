import pytest

from core.store.connect import DAMAGED
from tests.support.damage import DAMAGES


@pytest.mark.parametrize("kind", ["truncated", "corrupt pages", "bad trial"])
@pytest.mark.parametrize("name", ["risks", "failures"])
def test_a_page_says_that_the_database_is_damaged(page, home, kind, name):
    DAMAGES[kind][0](home / "snowlab.db")
    assert DAMAGED in page(name).text
