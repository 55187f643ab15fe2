import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.support.details import Details

SOURCE = Details(
    "Zoë Lind opened the clinic on 3 March 2019, with twelve beds and $1,500,000 from the World Health Organization. "
    "It shut on 2021-06-09, a Wednesday, after 3.50 weeks and 25 visits by the U.S. envoy. It reopens on Oct. 4."
)


@pytest.mark.parametrize(
    "statement",
    [
        "It has 12 beds and got 1.5 million dollars.",
        "There were twenty-five visits in 3.5 weeks [7].",
        "Zoe Lind's clinic opened on March 3rd, 2019.",
        "It shut on June 9, 2021, and reopens in October.",
        "It shut on 9/6/2021.",
        "The WHO and the United States helped.",
        "However, one of them came first, as passage 8 says.",
        "Better Care: the clinic has beds.",
        "May visitors come?",
    ],
)
def test_another_way_to_write_the_same_thing_is_not_lacking(statement):
    assert SOURCE.lacking(statement) == ()


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("It has 14 beds and got 2 million dollars.", [("number", "14"), ("number", "2 million")]),
        ("It has fifteen beds.", [("number", "fifteen")]),
        ("It opened on 12 March 2019.", [("date", "12 March 2019")]),
        ("It opened on 3 March 2021.", [("date", "3 March 2021")]),
        ("It shut on a Friday in 2020.", [("date", "Friday"), ("date", "2020")]),
        ("In Oslo, Anna Lind opened it in July.", [("name", "Oslo"), ("name", "Anna Lind"), ("date", "July")]),
        ("Berg said that the Bank of Norway paid.", [("name", "Berg"), ("name", "Bank of Norway")]),
    ],
)
def test_what_the_source_lacks_is_found_in_place(statement, expected):
    assert [(detail.kind, statement[slice(*detail.span)]) for detail in SOURCE.lacking(statement)] == expected


@given(st.lists(st.sampled_from(["3", "1,200", " ", ". ", "May", "Oct.", "Lind", "ten", "2019", "/", "-", "U.S."])))
def test_a_text_lacks_nothing_of_its_own(parts):
    assert Details(text := "".join(parts)).lacking(text) == ()
