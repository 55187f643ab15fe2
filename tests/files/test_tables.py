import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from core.analysis.design import Formula
from core.analysis.regression import fit
from core.engine import studies
from core.engine.intake import import_source
from core.errors import SnowlabError
from core.files.fetch import get_source
from core.files.tables import read_table


@pytest.mark.parametrize(
    "text",
    [
        "hallucinated,depth,kind\n1,0.5,a\n0,,b\n0,2,a\n",
        "My study\n\nHallucinated;Depth;Kind\nTRUE;0,5;a\nFALSE;n/a;b\n\nFALSE;2;a\n",
        '"hallucinated" "depth" "kind"\n"1" 1 0.5 "a"\n"2" 0 NA "b"\n"3" 0 2 "a"\n',
        "Study, run two, by me, today\nhallucinated,depth,kind,\n1,0.5,a,\n0,.,b,\n0,2,a,\nSource: us\n",
        ",hallucinated,depth,kind\n0,yes,.5,a\n1,No,NaN,b\n2,no,2e0,a\n",
        '[{"hallucinated": true, "depth": 0.5, "kind": "a"}, {"hallucinated": false, "kind": "b"},'
        ' {"hallucinated": false, "depth": 2, "kind": "a"}]',
    ],
)
def test_tables_as_people_save_them(text):
    table = read_table("t", text.encode())
    assert table.rows.fillna({"depth": -1}).to_dict("list") == {
        "hallucinated": [1, 0, 0],
        "depth": [0.5, -1, 2],
        "kind": ["a", "b", "a"],
    }
    assert table.faults == {}


@pytest.mark.parametrize(
    ("cell", "words"),
    [("1,234", "thousands or a decimal"), ("1.234", "thousands or a decimal"), ("l2", "'l2', among numbers")],
)
def test_a_doubtful_number_is_not_guessed(cell, words):
    study = studies.of_file("t", f"y;x\n1;1\n0;2 000\n1;300\n0;{cell}\n".encode())
    with pytest.raises(SnowlabError, match=f"Row 5: x is .*{words}"):
        study.checked(Formula("y", study.default_factors))


def column(*cells):
    table = read_table("t", "\n".join(["y\tx", *(f"{i % 2}\t{cell}" for i, cell in enumerate(cells))]).encode())
    values = table.rows["x"].astype(object).where(table.rows["x"].notna(), None).tolist() if not table.faults else []
    return values, " ".join([*table.notes, *table.faults.values()])


@pytest.mark.parametrize(
    "mark", ["#NULL!", "#DIV/0!", "#WERT!", "#N/A", "#NV", ".", ".a", "\\N", "<NA>", "NULL", "None", "--", "-Inf"]
)
def test_a_mark_for_a_missing_number_is_counted(mark):
    assert column(mark, 2, mark, 3) == ([None, 2, None, 3], f"In x, these are read as missing: {mark} (2).")


@pytest.mark.parametrize(
    ("cells", "values", "words"),
    [
        (["12%", "0", "7,5 %"], [0.12, 0, 0.075], "7,5 % is read as 0.075"),
        (["(0.86)", "2", "3-", "−4"], [-0.86, 2, -3, -4], "(0.86) is read as -0.86"),
        (["$1,234", "($5.50)", "-$2", "$ (3)"], [1234, -5.5, -2, -3], "$1,234 is read as 1234"),
        (["1.234,5 €", "2.000 €"], [1234.5, 2000], "1.234,5 € is read as 1234.5"),
        (["1,234", "12.5"], [1234, 12.5], "1,234 is read as 1234"),
        (["1,234", "12,5"], [1.234, 12.5], "1,234 is read as 1.234"),
        (["1'234'567", "1,23,456", "1,5E-3"], [1234567, 123456, 0.0015], "is read as 1234567"),
        (["Y", "N", "1"], [1, 0, 1], "Y is read as 1, N is read as 0"),
        (["None", "BM25", "NA"], ["None", "BM25", None], "read as missing: NA (1)"),
        (["Law", "law"], ["Law", "law"], "'Law' and 'law' are kept apart"),
        (["1", "2", "many", "few"], ["1", "2", "many", "few"], "Row 4: x is 'many', so its numbers too"),
        (["1", "5", "-999"], [1, 5, -999], "x holds -999, far from its other values"),
        (["12%", "30"], [], "Row 3: x is '30', and another is '12%'"),
        (["$2", "3 €"], [], "Write them all in one unit"),
    ],
)
def test_no_cell_is_recoded_without_a_word(cells, values, words):
    found, said = column(*cells)
    assert found == values
    assert words in said


@given(st.lists(st.text("0129.,' -()%$€e", max_size=9), min_size=1, max_size=4))
def test_a_cell_is_kept_or_spoken_of(cells):
    values, said = column("7", *cells)
    for cell, value in zip(cells, values[1:], strict=False):
        assert said or value == (cell.strip() or None) or value == float(cell)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    table = read_table("t", "y;Größe;kind\n1;5 €;2×3\n0;6 €;é\n".encode(encoding))
    assert table.rows.to_dict("list") == {"y": [1, 0], "grösse": [5, 6], "kind": ["2×3", "é"]}


@pytest.mark.parametrize(
    ("text", "rows", "words"),
    [
        ("y,x\n1,2\n0,3\nTotal,5\n", [2, 3], "sum up others are left out: 4 (Total)"),
        ("k,y,x\na,1,2\na,1,3\na Total,2,5\nb,0,1\n", [2, 3, 5], "4 (a Total)"),
        ("k,y,x\na,1,2\nb,0,3\nMax,1,3\n", [2, 3], "4 (Max)"),
        ("k,y,x\nAverage,1,2\nHard,0,3\nAverage,1,3\n", [2, 3, 4], ""),
        ("y,x\n1,2\ny,x\n0,3\n", [2, 4], "repeat the header are left out: 3"),
        ("Pilot\ny,x\n1,2\n0,3\n", [3, 4], "Rows above it are left out: 1"),
        ("y,x,z\n1,2,3\n0,3\n", [2, 3], "fewer cells than the header are read as ending in empty ones: 3"),
        ("y,x,X\n1,2,3\n0,3,4\n", [2, 3], "Column 3 is read as x_3"),
        ('{"y": 1, "x": 2, "X": 3}\n{"y": 0, "x": 3, "X": 4}', [1, 2], "Column 3 is read as x_3"),
        ("y,,x\n1,2,3\n0,3,4\n", [2, 3], "Column 2 is left out: it has no name"),
        ("index,y,item_id\n4,1,7\n9,0,7\n", [2, 3], "no factors unless chosen: index, item_id"),
    ],
)
def test_no_row_or_column_goes_without_a_word(text, rows, words):
    table = read_table("t", text.encode())
    assert (list(table.rows.index), bool(table.notes)) == (rows, bool(words))
    assert words in " ".join(table.notes)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1,0.5,a\n0,2,b\n", "needs a row of column names"),
        ("y,x\n1,0,5\n0,2\n", "Row 2: it has more cells"),
        ('y,x\n1,2\n0,"3\n1,4\n', "Row 3: a quotation mark"),
        ('{"y": 1, "x": 2}\n{"y": 0, "x"\n', "Row 2: it is not valid JSON"),
        ("[]", "has no rows"),
        ("PK\x03\x04", "is damaged"),
        ("", "is empty"),
    ],
)
def test_what_is_no_table(text, words):
    with pytest.raises(SnowlabError, match=words):
        read_table("t", text.encode())


def test_the_first_visible_sheet_with_an_outcome_is_read_and_the_rest_are_named():
    book, saved = Workbook(), io.BytesIO()
    for title, rows in {"Old": [(1, 7), (0, 8)], "Means": [(0.5, 2)], "New": [(1, 1.234), (0, 300)]}.items():
        sheet = book.create_sheet(title)
        for row in ("y", "x"), *rows:
            sheet.append(row)
    book["Old"].sheet_state, book["New"].row_dimensions[2].hidden = "hidden", True
    book.save(saved)
    table = read_table("t", saved.getvalue())
    assert (table.rows["x"].tolist(), table.sheets) == ([1.234, 300], ("New", "Old", "Means"))
    assert table.notes == [
        "The sheet 'New' is read. Other sheets are left out: 'Old' (hidden), 'Means'.",
        "The sheet has hidden or filtered rows or columns. They are read like the others.",
    ]
    assert read_table("t", saved.getvalue(), "old").rows["x"].tolist() == [7, 8]


def test_a_model_that_lacks_the_shared_reference_says_so():
    kinds = {"7": "aaab", "7.0": "abbc", "70b": "ccd"}
    rows = [f"{model},{i % 5 % 2},{held[i % len(held)]}" for model, held in kinds.items() for i in range(60)]
    study = studies.of_file("t", "\n".join(["model,y,kind", *rows]).encode())
    formula = study.checked(Formula("y", ("kind",)))
    fits = {model: fit(table, formula) for model, table in study.tables.items()}
    assert {model: one.design.terms[0].reference for model, one in fits.items()} == {"7": "a", "7.0": "a", "70b": "c"}
    assert "No row here has kind a, so its levels are compared with c instead." in fits["70b"].notes


def test_factscore_gives_its_published_shares(shared, store):
    with pytest.raises(SnowlabError, match="snowlab fetch factscore"):
        studies.of_factscore()
    import_source(store, get_source("factscore"), shared)
    study = studies.of_factscore()
    facts = study.tables["ChatGPT"]
    shares = facts.groupby("frequency_band")["hallucinated"].mean()
    assert (shares[1], shares[5]) == pytest.approx((0.699, 0.177), abs=0.001)
    band = fit(facts, Formula("hallucinated", study.factors, study.cluster)).coefficients[1]
    assert (band.coef < 0, band.stars) == (True, "***")
