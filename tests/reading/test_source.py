import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import SnowlabError
from core.reading.source import MAX_SOURCE, Source, stems


def sentences(text):
    return [text[start:end] for start, end in Source(text).sentences]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Lind met J. Ost. It cost 3.5 euros.", ["Dr. Lind met J. Ost.", "It cost 3.5 euros."]),
        ("Hours\r\n\r\n- Monday\r\n- Friday", ["Hours", "- Monday", "- Friday"]),
        ('She said "No." He left\nat once.', ['She said "No."', "He left\nat once."]),
        ("word " * 13 + "of\nLind. Next", ["word " * 13 + "of\nLind.", "Next"]),
    ],
)
def test_a_source_is_cut_into_sentences(text, expected):
    assert sentences(text) == expected


@given(
    st.lists(st.sampled_from(["a", "B", ". ", "\n", " ", "é", "\0", "\ud800", "x" * 500, "to go " * 90])).map("".join)
)
def test_no_character_is_left_out(text):
    found = sentences(text := "Z" + text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert max(map(len, found)) <= 400


def test_stems_ignore_case_accents_and_endings():
    assert stems(["Cafés opened", "", "the cafe opens"]) == [["cafe", "open"], [], ["the", "cafe", "open"]]


def test_a_second_sentence_is_chosen_for_what_the_first_lacks():
    source = Source("The ferry sails daily. The red ferry sails daily to Holm. Gulls nest here. Tickets are free.")
    found = source.search(stems(["The red ferry sails daily, and tickets are free."])[0])
    assert found == [1, 3]
    assert source.text[slice(*source.passage(found))] == "The red ferry sails daily to Holm."
    assert source.excerpt(found) == "The red ferry sails daily to Holm. Tickets are free."
    assert source.text[slice(*source.passage([3, 2, 0]))] == "Gulls nest here. Tickets are free."


@pytest.mark.parametrize(
    ("text", "cause"), [(" \n", "is empty"), ("x" * (MAX_SOURCE + 1), "The limit is 200,000")], ids=["empty", "long"]
)
def test_a_bad_source_is_refused(text, cause):
    with pytest.raises(SnowlabError, match=cause):
        Source(text)
