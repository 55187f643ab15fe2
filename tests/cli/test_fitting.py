import pytest

from tests.support.needs import ROOT

TABLES = ROOT / "tests" / "data" / "tables"


@pytest.mark.parametrize(
    ("command", "terms", "rows", "words"),
    [
        ("spss-null.csv", "depth score", [40], "read as missing: #NULL! (20)"),
        ("percent.csv --outcome y", "share n", [60], "99% is read as 0.99"),
        ("brackets.csv --outcome y", "score count", [80], "(0.86) is read as -0.86"),
        ("empty-column.csv --outcome y", "score count", [80], "name is left out: it is empty"),
        ("index-column.csv", "depth score", [60], "Column 1 is left out"),
        ("r-write-table.tsv", "depth score", [60], "Column 1 is left out"),
        ("two-sheets.xlsx --factors depth", "depth", [300], "left out: 'Pilot'. Choose with --sheet"),
        ("two-sheets.xlsx --factors depth --sheet Pilot", "depth", [120], "left out: 'Main study'"),
        ("average-row.xlsx --factors depth", "depth", [300], "left out: 302 (Average)"),
        ("category-none.csv --factors retrieval", "retrieval=BM25 retrieval=Dense", [300], "not in the fit: depth"),
        ("reference-level.csv --factors topic", "topic=Law topic=Maths", [600, 600], "not in the fit: depth"),
        ("blank-model.csv --factors depth", "depth", [149, 150], "name no model are left out: 9"),
    ],
)
def test_tables_from_other_programs(snowlab, command, terms, rows, words):
    lines = snowlab(f"fit {TABLES}/{command} --json")
    assert [(line["term"], line["n"]) for line in lines] == [
        (term, n) for n in rows for term in ("intercept", *terms.split())
    ]
    assert words in snowlab.err
    assert all(words in " ".join(line["notes"]) and line["needs_review"] is None for line in lines)


def test_sheets_are_never_merged(snowlab):
    assert snowlab(f"fit {TABLES}/two-sheets.xlsx --json")[1]["coef"] == pytest.approx(0.718, abs=5e-4)
    snowlab(f"fit {TABLES}/two-sheets.xlsx --sheet Final", 1)
    assert "These have one: Main study, Pilot." in snowlab.err
    for source in TABLES / "percent.csv", "recorded-granite":
        snowlab(f"fit {source} --sheet Pilot", 1)
        assert "workbook" in snowlab.err


def test_a_stray_outcome_is_named_by_its_row(snowlab, tmp_path):
    (tmp_path / "t.csv").write_text("y,x\n1,2\n0,3\n0.5,2.5\n")
    snowlab(f"fit {tmp_path}/t.csv --outcome y", 1)
    assert "Row 4 holds '0.5'" in snowlab.err


def test_rows_that_need_review_are_a_key(snowlab):
    most = max(snowlab("fit recorded-granite --json"), key=lambda line: line["needs_review"])
    assert most["needs_review"] == 9
    assert "Rows that need review: 9 of the 98 fitted" in " ".join(most["notes"])
