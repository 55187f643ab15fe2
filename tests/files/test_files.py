import csv
import io
import json
import zipfile

import openpyxl
import pytest

from core.datasets import generated_tasks
from core.errors import SnowlabError
from core.files import rows as files
from core.files.formats import read_trials
from core.files.rows import Rejected

ROWS = [
    ["Is 9677 a prime number?", 'No; it’s 13 × 745,\n"I think".'],
    ["Is 7 a prime number?", "Yes — déjà vu."],
]


def delimited(header=("question", "response"), delimiter=",", before=(), rows=ROWS):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([*before, header, *rows])
    return out.getvalue()


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Notes on this study"])
    sheet = book.create_sheet()
    for row in [["Replies"], [], ["Prompt", "Output"], ROWS[0], [], ROWS[1]]:
        sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


RECORDS = [{"Question": question, "Response": response} for question, response in ROWS]
FORMS = {
    "clean": delimited().encode(),
    "semicolons": delimited(delimiter=";").encode(),
    "tabs": delimited(delimiter="\t").encode(),
    "byte-order mark": delimited().encode("utf-8-sig"),
    "utf-16": delimited(delimiter="\t").encode("utf-16"),
    "windows-1252": delimited().encode("cp1252"),
    "title rows": delimited(before=[["My study; March"], []]).encode(),
    "sep line": ("sep=;\n" + delimited(delimiter=";")).encode(),
    "blank rows": delimited(rows=[[], ROWS[0], ["", ""], ROWS[1]]).encode(),
    "other names": delimited([" PROMPT ", "Answer"]).encode(),
    "answer beside response": delimited(["answer", "question", "response"], rows=[["x", *r] for r in ROWS]).encode(),
    "excel": workbook(),
    "json": json.dumps(RECORDS, indent=1).encode(),
    "wrapped json": json.dumps({"version": 1, "rows": RECORDS}).encode(),
    "jsonl": "\r\n\r\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS).encode("utf-16"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_one(form):
    assert [[item.trial.question, item.trial.response] for item in read_trials("file", FORMS[form])] == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le"])
def test_a_short_file_keeps_its_signs(encoding):
    for factor in range(100, 140):
        row = [f"Is {12000 + factor} a prime number?", f"No.\n\nIts factorization is: {factor} × 121."]
        (item,) = read_trials("file", delimited(rows=[row]).encode(encoding))
        assert item.trial.response == row[1]


def outline(text):
    return [str(item) if isinstance(item, Rejected) else item.number for item in read_trials("file", text.encode())]


def test_unusable_rows_are_reported_by_number_and_the_rest_are_kept():
    rows = [
        ["What is love?", "No."],
        ROWS[1],
        ["", "Yes"],
        [ROWS[1][0]],
        [*ROWS[1], "stray"],
        [ROWS[1][0], "x" * 200_001],
    ]
    first, kept, *others = outline(delimited(rows=rows))
    assert first.startswith(
        f"Row 2: The question is not about {', '.join(generated_tasks())}: 'What is love?'. To bring"
    )
    assert kept == 3
    assert [line[:30] for line in others] == [
        "Row 4: it has no question.",
        "Row 5: it has no reply.",
        "Row 6: it has more cells than ",
        "Row 7: The reply has 200,001 c",
    ]


def test_a_bad_line_of_jsonl_costs_only_itself():
    good = json.dumps(RECORDS[0])
    found = outline("\n".join([good, good[:-9], "[1]", json.dumps({"question": ROWS[0][0], "response": 5}), good]))
    assert [str(item)[:26] for item in found] == [
        "1",
        "Row 2: it is not valid JSO",
        "Row 3: it is not an object",
        "Row 4: its reply is not te",
        "5",
    ]


def test_an_open_quote_does_not_swallow_rows_in_silence():
    assert "all later rows were not read" in outline('question,response\nIs 7 prime?,"Yes\nIs 9 prime?,No\n')[0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"question,response\n", "no rows"),
        (b"a,b\n1,2\n", "needs a column of questions"),
        (b"question,response,response\n1,2,3\n", "Two columns"),
        (b'[{"question": ', "not valid JSON"),
        (workbook()[:500], "damaged"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
    ],
)
def test_unusable_files(content, words):
    with pytest.raises(SnowlabError, match=words):
        list(read_trials("file", content))


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(SnowlabError, match="limit is 200 MB"):
        files.load(tmp_path / "big.csv")


def zipped(content):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("rows.csv", content)
    return out.getvalue()


LONG = {
    "csv": delimited(rows=ROWS * 10_000).encode(),
    "jsonl": "".join(f"{json.dumps(record)}\n" for record in RECORDS * 10_000).encode(),
}


@pytest.mark.parametrize("form", LONG)
def test_an_open_file_is_read_as_far_as_it_is_needed_and_has_no_limit(form, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 200_000)
    rows = files.read_rows("file", file := io.BytesIO(LONG[form]))
    next(rows)
    assert file.tell() < 300_000 < len(LONG[form])
    assert sum(1 for _ in rows) == 19_999
    assert sum(1 for _ in files.read_rows("file", file)) == 20_000
    assert sum(1 for _ in files.read_rows("file", io.BytesIO(zipped(LONG[form])))) == 20_000


@pytest.mark.parametrize(
    "content",
    [
        LONG["csv"],
        zipped(LONG["csv"]),
        io.BytesIO(json.dumps(RECORDS * 10_000, indent=1).encode()),
        io.BytesIO(b"x" * 200_001),
    ],
    ids=["bytes", "zipped bytes", "one document", "one line"],
)
def test_what_is_held_whole_has_a_limit(content, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 200_000)
    with pytest.raises(SnowlabError, match="the limit is"):
        list(files.read_rows("file", content))


def test_text_beyond_the_sample_is_utf_8_or_is_refused(monkeypatch):
    monkeypatch.setattr(files, "_SAMPLE", 30)
    text = delimited(rows=[["Is 9 a prime number?", "No: 3 × 3."]])
    assert [row.record["response"] for row in files.read_rows("file", text.encode())] == ["No: 3 × 3."]
    with pytest.raises(SnowlabError, match="Save it as UTF-8"):
        list(files.read_rows("file", text.encode("cp1252")))


def test_a_damaged_zip_is_refused():
    packed = bytearray(zipped(LONG["csv"]))
    packed[100:110] = bytes(10)
    with pytest.raises(SnowlabError):
        list(files.read_rows("file", bytes(packed)))
