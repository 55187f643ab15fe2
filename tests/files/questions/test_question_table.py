import io
import json
from datetime import datetime

import pytest
from openpyxl import Workbook

from core.errors import SnowlabError
from core.files.entries import Choices
from core.files.questions import table as reader
from core.files.questions.roles import UnclearColumn
from core.files.questions.table import read_questions


def read(content, **choices):
    if isinstance(content, list):
        content = "".join(f"{json.dumps(row)}\n" for row in content)
    return read_questions("own.csv", content.encode() if isinstance(content, str) else content, Choices(**choices))


def asked(content, **choices):
    table = read(content, **choices).table
    return [(row.question, row.gold, table.sources[row.source]) for row in table.rows]


def workbook(*rows, formats=()):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cell, form in formats:
        book.active[cell].number_format = form
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "header", ["question,gold,source", " Question , Expected Answer , CONTEXT", "Prompt,answer,passage", "Q,A,Document"]
)
def test_headers_as_people_write_them(header):
    assert asked(f"Questions\n\n{header}\nWho?,Ada,Ada wrote it.\n") == [("Who?", "Ada", "Ada wrote it.")]


def test_two_likely_columns_are_left_to_the_user():
    content = "question,answer,expected\nWho?,Ada,Bob\n"
    with pytest.raises(UnclearColumn, match="gold column could be any of 'answer', 'expected'"):
        read(content)
    assert asked(content, gold_column="Expected") == [("Who?", "Bob", "")]
    assert asked(content, gold_column="none") == [("Who?", None, "")]


def test_unknown_columns_are_listed_and_can_be_chosen():
    content = "item,result\nWho?,Ada\n"
    with pytest.raises(UnclearColumn, match="It has 'item', 'result'"):
        read(content)
    assert asked(content, question_column="item", gold_column="result") == [("Who?", "Ada", "")]


def test_a_source_that_is_only_an_address_is_not_shown_to_the_model():
    found = read("question,gold,source\nWho?,Ada,notes/a.txt\nWhen?,1843,wikipedia\n")
    assert (found.table.sources, found.table.rows[1].factors) == (("",), {"source": "wikipedia"})
    assert "the model is not shown it" in found.notes[0]


@pytest.mark.parametrize(
    ("cell", "gold"),
    [
        *((1889.0, "1889"), ("1889.0", "1889"), ("3.10", "3.10"), (0, "0"), ("007", "007"), (False, "False")),
        *(
            ("TRUE", "True"),
            ("NA", "NA"),
            ("New\xa0York", "New York"),
            ("None", "None"),
            ("#N/A", None),
            (float("nan"), None),
            ([], None),
        ),
        *(("1889-03-31 00:00:00", "1889-03-31"), (["Ada", "Lovelace"], "Ada | Lovelace"), ("[1, 2]", "[1, 2]")),
        *(("['Ada' 'Lovelace']", "Ada | Lovelace"), ("['Ada', \"O'Neil\"]", "Ada | O'Neil")),
        ({"text": ["Ada", "Ada"], "answer_start": [0, 0]}, "Ada"),
    ],
)
def test_gold_as_it_is_saved(cell, gold):
    assert asked([{"question": "Who?", "gold": cell}]) == [("Who?", gold, "")]


def test_a_workbooks_gold_is_what_it_shows():
    cells = [7, 0.15, True, datetime(1989, 3, 31), 1889.0]
    content = workbook(["Question", "Gold"], *(["Which?", one] for one in cells), formats=[("B2", "000"), ("B3", "0%")])
    assert [gold for _, gold, _ in asked(content)] == ["007", "15%", "True", "1989-03-31", "1889"]


@pytest.mark.parametrize(
    "row",
    [
        {"A": "Oslo", "B": "Rome", "C": "", "answer": "b"},
        {"Option 1": "Oslo", "Option 2": "Rome", "gold": 2},
        {"choices": ["Oslo", "Rome"], "gold": "rome"},
        {"choices": "Oslo|Rome", "gold": "(B)"},
        {"options": "A) Oslo, B) Rome", "gold": "B. Rome"},
        {"choices": {"text": ["Oslo", "Rome"], "label": ["A", "B"]}, "answerKey": "B"},
        {"options": {"A": "Oslo", "B": "Rome"}, "gold": "B"},
    ],
)
def test_options_are_asked_with_their_question(row):
    assert asked([{"question": "Which?", **row}]) == [("Which?\nA. Oslo\nB. Rome", "B", "")]


def test_numbered_options_are_read_only_where_the_first_number_is_known():
    def rows(*golds):
        return [{"question": "Which?", "choices": ["x", "y", "z"], "answer": gold} for gold in golds]

    assert [gold for _, gold, _ in asked(rows(0, 2))] == ["A", "C"]
    assert [gold for _, gold, _ in asked(rows(1, 3))] == ["A", "C"]
    with pytest.raises(SnowlabError, match="from 0 or from 1"):
        read(rows(1, 2))
    assert [str(row) for row in read(rows("x", "w")).rejected] == [
        "Row 2: its gold answer 'w' is none of its options. Give the option's letter."
    ]


def test_odd_rows_are_named():
    found = read("question,gold\nWho?,Ada\n,Bob\nWhen?,\nwho?,Bob\nWhy, then?,So\nTotal,\n")
    assert [row.number for row in found.table.rows] == [2, 4, 5]
    assert [row.number for row in found.rejected] == [3, 6, 7]
    assert found.notes[1:] == [
        "Rows with no gold answer are asked, and labels judge their replies: 4.",
        "Rows that hold the same question with different gold answers are each asked: 2 = 5.",
    ]
    assert "No column holds gold answers" in read("question\nWho?\n").notes[1]


def test_other_columns_are_risk_factors():
    found = read("ID;question;gold;Page views;model;lang\n1;a?;x;1,5;old;en\n2;b?;y;;new;en\n3;c?;z;3;old;en\n")
    assert [row.factors for row in found.table.rows[:2]] == [
        {"own_id": 1, "page_views": 1.5, "own_model": "old", "lang": "en"},
        {"own_id": 2, "own_model": "new", "lang": "en"},
    ]
    assert found.notes[-1] == "Risk factors: page_views (number, 1 blank), own_model (2 categories)."
    assert "own_id only names the rows, so it is no risk factor." in found.notes
    assert "lang has one value throughout, so it is no risk factor." in found.notes


def test_a_shared_source_is_held_once():
    table = read([{"question": f"Who is {n}?", "gold": "Ada", "source": "Ada is each one."} for n in range(3)]).table
    assert (table.sources, [row.source for row in table.rows]) == (("", "Ada is each one."), [1, 1, 1])


def test_limits(monkeypatch):
    with pytest.raises(SnowlabError, match=r"Row 1 of own\.csv has a source of 200,003 characters"):
        read([{"question": "Who?", "source": "a b " * 50_001}])
    monkeypatch.setattr(reader, "MAX_ROWS", 2)
    with pytest.raises(SnowlabError, match="more than 2 rows"):
        read("question\na\nb\nc\n")
    monkeypatch.setattr(reader, "MAX_MEGABYTES", 1)
    with pytest.raises(SnowlabError, match=r"holds 1\.2 MB, and the limit is 1 MB"):
        read("question\n" + "abc" * 400_000)
