"""A file as people save it, to numbered records. What the records mean is left to formats.py."""

import csv
import io
import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from charset_normalizer import from_bytes

from ..errors import SnowlabError

Content = bytes | IO[bytes]  # an open file must be one that can seek
MAX_BYTES = 200_000_000
_TITLE_ROWS = 50  # how far down the header may be
_JSON = re.compile(r"""\s*(?:(?:#|//|```).*\s+){0,5}(?:\{|\[\s*[\[\]{"])""")  # perhaps under a comment
# In order of preference: our own CSV has both `response` and `answer`.
QUESTION_NAMES = ("question", "prompt", "query", "input", "instruction")
RESPONSE_NAMES = ("response", "reply", "output", "completion", "model_response", "model_output", "answer")
NO_COLUMNS = (
    f"it needs a column of questions ({', '.join(QUESTION_NAMES)}) "
    f"and one of replies ({', '.join(RESPONSE_NAMES[:4])}, "
    "answer)"
)


class Row(NamedTuple):
    number: int  # as a spreadsheet or an editor counts
    record: Any


class Rejected(NamedTuple):
    number: int
    reason: str

    def __str__(self) -> str:
        return f"Row {self.number}: {self.reason}"


def refuse_large(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise SnowlabError(f"{name} holds {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES // 10**6} MB. Split it.")


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """The file, to be read a row at a time. What comes through a pipe is first put on disk."""
    with ExitStack() as stack:
        try:
            file: IO[bytes] = stack.enter_context(path.open("rb"))
            if not file.seekable():
                pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, file)
        except OSError as error:
            raise SnowlabError(f"Could not read {path}: {error.strerror}.") from None
        yield file


def size_of(content: Content) -> int:
    return len(content) if isinstance(content, bytes) else content.seek(0, io.SEEK_END)


def whole(content: Content) -> bytes:
    if isinstance(content, bytes):
        return content
    content.seek(0)
    return content.read()


def load(path: Path) -> bytes:
    try:
        refuse_large(path.name, path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise SnowlabError(f"Could not read {path}: {error.strerror}.") from None
    refuse_large(path.name, len(content))
    return content


@lru_cache(maxsize=1024)
def column_name(cell: Any) -> str:
    return re.sub(r"\W+", "_", str(cell or "").casefold()).strip("_")


class Header(NamedTuple):
    """How a table's header is known, given a row's names and the rows below it; and what to say if none is."""

    fits: Callable[[Sequence[str], Sequence[Sequence[str]]], bool]
    needs: str

    def find(self, rows: Iterable[Sequence[Any]]) -> tuple[int, list[str]] | None:
        top = [
            [column_name(str(cell)[:100]) if cell is not None else "" for cell in row]
            for row in islice(rows, _TITLE_ROWS + 1)
        ]
        return next(((n, names) for n, names in enumerate(top, 1) if self.fits(names, top[n:])), None)


REPLIES = Header(lambda names, _: bool({*names} & {*QUESTION_NAMES} and {*names} & {*RESPONSE_NAMES}), NO_COLUMNS)


def _table(rows: Iterable[Sequence[Any]], header: tuple[int, list[str]]) -> Iterator[Row | Rejected]:
    top, names = header
    for name in *QUESTION_NAMES, *RESPONSE_NAMES:
        if names.count(name) > 1:
            raise SnowlabError(f"Two columns are named {name}. Rename or remove one.")
    keys = [f"{name}_{i + 1}" if name and name in names[:i] else name for i, name in enumerate(names)]
    for number, row in enumerate(rows, 1):
        filled = [i for i, cell in enumerate(row) if cell not in (None, "") and not str(cell).isspace()]
        if number <= top or not filled or all(column_name(str(c)[:100]) == n for c, n in zip(row, names, strict=False)):
            continue
        if filled[-1] >= len(names):
            yield Rejected(
                number, "it has more cells than the header. Put quotes around text that holds the separator."
            )
        else:
            yield Row(number, dict(zip(keys, row, strict=False)))


def _delimited(name: str, text: str, wanted: Header) -> Iterator[Row | Rejected]:
    csv.field_size_limit(MAX_BYTES)

    tops = {
        d: list(islice(csv.reader(io.StringIO(text[:200_000], newline=""), delimiter=d), _TITLE_ROWS + 1))
        for d in ",;\t|"
    }
    headers = {delimiter: header for delimiter, top in tops.items() if (header := wanted.find(top))}
    if not headers:
        raise SnowlabError(f"{name} cannot be used: {wanted.needs}.")
    delimiter = max(headers, key=lambda delimiter: (len(headers[delimiter][1]), -headers[delimiter][0]))
    header, top = headers[delimiter], tops[delimiter]
    # As in `question, response`. Elsewhere, a space that opens a reply is the reply's own.
    spaced = all(cell.startswith(" ") for cell in top[header[0] - 1][1:])
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=spaced, strict=True)
    last = header[0]
    try:
        for row in _table(rows, header):
            last = row.number
            yield row
    except csv.Error as error:
        yield Rejected(last + 1, f"a quotation mark is out of place ({error}), so it and all later rows were not read.")


def _workbook(name: str, content: bytes, wanted: Header) -> Iterator[Row | Rejected]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def cells(sheet: Any) -> Iterator[list[Any]]:
        sheet.reset_dimensions()
        for row in sheet.iter_rows(values_only=True):
            yield [unescape(cell) if isinstance(cell, str) else cell for cell in row]

    try:
        sheets = load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets
        tables = [(sheet, header) for sheet in sheets if (header := wanted.find(cells(sheet)))]
        for sheet, (top, names) in tables:
            for row in _table((row + [""] * (len(names) - len(row)) for row in cells(sheet)), (top, names)):
                yield (
                    row
                    if isinstance(row, Rejected)
                    else Row(row.number, {k: "" if v is None else v for k, v in row.record.items()})
                )
    except (KeyError, ValueError, SyntaxError, OSError, zipfile.BadZipFile) as error:
        raise SnowlabError(f"{name} is a damaged workbook ({error}). Save it again.") from None
    if not tables:
        raise SnowlabError(f"No sheet of {name} can be used: {wanted.needs}.")


def _json(name: str, text: str) -> Iterator[Row | Rejected]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        lines = [(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]
        if not any(line.startswith("{") and line.rstrip().endswith("}") for _, line in lines[:_TITLE_ROWS]):
            raise SnowlabError(f"{name} is not valid JSON: {error}.") from None
        for number, line in lines:
            try:
                yield Row(number, json.loads(line))
            except (ValueError, RecursionError) as fault:
                yield Rejected(number, f"it is not valid JSON ({getattr(fault, 'msg', 'nested too deep')}).")
        return
    if isinstance(document, dict) and not {column_name(key) for key in document} & {*QUESTION_NAMES, "eval"}:
        lists = [
            value for value in document.values() if isinstance(value, list) and value and isinstance(value[0], dict)
        ]
        document = lists[0] if len(lists) == 1 else document
    yield from (
        Row(number, record) for number, record in enumerate(document if isinstance(document, list) else [document], 1)
    )


def _decoded(content: bytes) -> str:
    """Valid UTF-8 is taken as such: in a short file, the detector can mistake its × for two other characters."""
    if b"\x00" not in content[:20]:  # UTF-16 without a mark can be valid UTF-8 too
        with suppress(UnicodeDecodeError):
            return content.decode("utf-8-sig")
    found = from_bytes(content, cp_isolation=["utf_16", "utf_16_le", "utf_16_be", "cp1252"], threshold=1).best()
    return str(found or "").lstrip("\ufeff")


def read_rows(name: str, content: Content, wanted: Header = REPLIES) -> Iterator[Row | Rejected]:
    """The kind of file is told from its content, since names mislead."""
    refuse_large(name, size_of(content))
    content = whole(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise SnowlabError(f"{name} is an old or a locked Excel file. Save it as .xlsx or CSV.")
    if content.startswith(b"PK\x03\x04"):
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
        except zipfile.BadZipFile:
            raise SnowlabError(f"{name} is damaged or cut short. Copy it again.") from None
        refuse_large(f"{name}, unpacked,", sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.xml" in archive.namelist():
            return _workbook(name, content, wanted)
        from .inspect_log import read_archive

        return iter([Row(1, read_archive(name, archive, content))])
    if not (text := _decoded(content)).strip():
        raise SnowlabError(f"{name} is empty, or is not text. Save it as UTF-8.")
    return _json(name, text) if _JSON.match(text) else _delimited(name, text, wanted)
