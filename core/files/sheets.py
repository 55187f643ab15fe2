"""A file to fit, as a grid of cells under a header: delimited text, one sheet of a workbook, or JSON."""

import csv
import io
import json
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise, zip_longest
from typing import Any

from ..errors import SnowlabError
from .cells import Cell, flag, is_word, listed
from .rows import MAX_BYTES, refuse_large, text_lines

_TOP = 60  # rows in which the header is looked for
_NEEDS = "it needs a row of column names, with at least two, above rows of values"
_JSON = re.compile(r"""\s*(?:\{|\[\s*[\[\]{"])""")
Cells = list[Cell]


@dataclass
class Grid:
    header: Cells
    rows: dict[int, Cells]  # numbered as a spreadsheet or an editor counts. None is longer than the header
    notes: list[str] = field(default_factory=list)
    sheets: tuple[str, ...] = ()  # of a workbook, those that hold a table. The one that was read comes first


def _cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 2**53:
        return float(value)
    return "" if value is None else str(value).strip()


def _reach(row: Cells) -> int:
    return next((i for i in range(len(row), 0, -1) if row[i - 1] != ""), 0)


def _header(top: Sequence[Cells]) -> int | None:
    """A row of words that is as wide as the values, and right above them. A title is not both."""
    words = [sum(map(is_word, row)) for row in top]
    values = [sum(cell != "" for cell in row) - count for row, count in zip(top, words, strict=True)]
    width = max((_reach(row) for row, count in zip(top, values, strict=True) if count), default=0)
    below = dict(pairwise(i for i, row in enumerate(top) if _reach(row)))
    able = [i for i in below if words[i] > 1 and any(values[i + 1 :])]
    best = max(able, key=lambda i: (words[i] >= width - 1, not values[i], values[below[i]] > 0, words[i]), default=None)
    # Under several rows of values, it is one of them: the table has no header.
    return None if best is None or (values[best] and sum(map(bool, values[:best])) > 2) else best


def _grid(rows: list[Cells], at: int) -> Grid:
    above = [n for n, row in enumerate(rows[:at], 1) if _reach(row)]
    notes = [f"Row {at + 1} is the header. Rows above it are left out: {listed(above)}."] if above else []
    return Grid(rows[at], {n: row for n, row in enumerate(rows[at + 1 :], at + 2) if _reach(row)}, notes)


def _split(text: str, delimiter: str, *, strict: bool) -> Iterator[Cells]:
    for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict):
        yield [cell.strip() for cell in row]


def _delimited(name: str, text: str) -> Grid:
    csv.field_size_limit(MAX_BYTES)
    tops = {mark: list(islice(_split(text[:1_000_000], mark, strict=False), _TOP)) for mark in "\t;,| "}
    headers = {mark: at for mark, top in tops.items() if (at := _header(top)) is not None}
    if not headers:
        raise SnowlabError(f"{name} cannot be used: {_NEEDS}.")

    def evenness(mark: str) -> tuple[bool, int]:
        width, count = Counter(len(row) for row in tops[mark][headers[mark] + 1 :] if row).most_common(1)[0]
        return width > 1 and mark != " ", count

    delimiter, rows = max(headers, key=evenness), list[Cells]()
    try:
        rows.extend(_split(text, delimiter, strict=True))
    except csv.Error as error:
        raise SnowlabError(f"Row {len(rows) + 1}: a quotation mark is out of place ({error}).") from None
    grid = _grid(rows, headers[delimiter])
    body, width = grid.rows.values(), len(grid.header)
    if all(_reach(row) == width + 1 for row in body) and len({row[0] for row in body}) == len(body):
        grid.header.insert(0, "")  # R writes row names, and no heading for them
    for number, row in grid.rows.items():
        if _reach(row) > len(grid.header):
            raise SnowlabError(
                f"Row {number}: it has more cells than the header. Put quotes around text that holds the separator."
            )
        del row[len(grid.header) :]
    if short := [number for number, row in grid.rows.items() if 1 < len(row) < _reach(grid.header)]:
        grid.notes.append(f"Rows with fewer cells than the header are read as ending in empty ones: {listed(short)}.")
    return grid


def _workbook(name: str, archive: zipfile.ZipFile, content: bytes, wanted: str | None) -> Grid:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def cells(sheet: Any) -> Iterator[Cells]:
        sheet.reset_dimensions()
        for row in sheet.iter_rows(values_only=True):
            yield [_cell(unescape(cell) if isinstance(cell, str) else cell) for cell in row]

    def lacks_outcome(title: str) -> bool:
        columns = zip_longest(*tops[title][headers[title] + 1 :], fillvalue="")
        return not any({flag(cell) for cell in column if cell != ""} == {0, 1} for column in columns)

    book: dict[str, Any] = {
        sheet.title: sheet for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets
    }
    tops = {title: list(islice(cells(sheet), _TOP)) for title, sheet in book.items()}
    headers = {title: at for title, top in tops.items() if (at := _header(top)) is not None}
    hidden = {title for title, sheet in book.items() if sheet.sheet_state != "visible"}
    if not headers:
        raise SnowlabError(f"No sheet of {name} can be used: {_NEEDS}.")
    able = [title for title in headers if wanted is None or title.casefold() == wanted.casefold()]
    if not able:
        raise SnowlabError(f"{name} has no table on a sheet named {wanted!r}. These have one: {listed(headers, 40)}.")
    title = min(able, key=lambda title: (title in hidden, lacks_outcome(title)))
    grid = _grid(list(cells(book[title])), headers[title])
    grid.header += [""] * (max(map(len, grid.rows.values())) - len(grid.header))
    grid.sheets = title, *(other for other in headers if other != title)
    shown = {one: repr(one) + " (hidden)" * (one in hidden) for one in book}
    if others := [shown[other] for other, top in tops.items() if other != title and any(map(_reach, top))]:
        grid.notes.insert(0, f"The sheet {shown[title]} is read. Other sheets are left out: {', '.join(others)}.")
    if re.search(rb'<(?:row|col) [^>]*hidden="(?:1|true)"', archive.read(book[title]._worksheet_path)):
        grid.notes.append("The sheet has hidden or filtered rows or columns. They are read like the others.")
    return grid


def _json(name: str, text: str) -> Grid:
    lines = {n: line for n, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()}
    first = next(iter(lines.values())).strip()
    records, notes = {}, []
    for number, part in lines.items() if first[0] + first[-1] == "{}" else [(1, text)]:
        try:
            records[number] = json.loads(part)
        except (ValueError, RecursionError) as error:
            where = f"Row {number}: it" if part is not text else name
            raise SnowlabError(f"{where} is not valid JSON ({error}).") from None
    if len(records) == 1:
        (whole,) = records.values()
        if isinstance(whole, dict):
            lists = [
                key for key, held in whole.items() if isinstance(held, list) and held and isinstance(held[0], dict)
            ]
            if len(lists) != 1:
                raise SnowlabError(f"{name} cannot be used: it needs one list, with an object for each row.")
            if others := [key for key in whole if key != lists[0]]:
                notes.append(f"The list {lists[0][:40]!r} is read. Other keys are left out: {listed(others)}.")
            whole = whole[lists[0]]
        records = dict(enumerate(whole, 1))
    if strays := [number for number, record in records.items() if not isinstance(record, dict)]:
        raise SnowlabError(f"Row {strays[0]}: it is not an object.")
    keys = list(dict.fromkeys(key for record in records.values() for key in record))
    return Grid(keys, {n: [_cell(record.get(key)) for key in keys] for n, record in records.items()}, notes)


def read_grid(name: str, content: bytes, sheet: str | None = None) -> Grid:
    """The kind of file is told from its content, since names mislead."""
    refuse_large(name, len(content))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise SnowlabError(f"{name} is an old or a locked Excel file. Save it as .xlsx or CSV.")
    if content.startswith(b"PK\x03\x04"):
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
            refuse_large(f"{name}, unpacked,", sum(member.file_size for member in archive.infolist()))
            return _workbook(name, archive, content, sheet)
        except (KeyError, ValueError, SyntaxError, OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise SnowlabError(f"{name} is damaged, or is no workbook ({error}). Save it as .xlsx or CSV.") from None
    if sheet is not None:
        raise SnowlabError(f"{name} is not a workbook, so it has no sheet {sheet!r}.")
    text = "".join(text_lines(name, io.BytesIO(content)))
    if not text.strip():
        raise SnowlabError(f"{name} is empty, or is not text. Save it as UTF-8.")
    return _json(name, text) if _JSON.match(text) else _delimited(name, text)
