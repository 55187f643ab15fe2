"""A file as people save it, to numbered records. What the records mean is left to formats.py."""

import csv
import io
import json
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import IO, Any, NamedTuple

import chardet

from ..errors import SnowlabError

Content = bytes | IO[bytes]  # an open file must be one that can seek
MAX_BYTES = 200_000_000  # of what is held whole: bytes, a workbook, one JSON document, one line
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SAMPLE = 20_000_000  # the bytes from which the encoding is told
_TOP = 200_000  # the characters from which the kind of text is told
_TITLE_ROWS = 50  # how far down the header may be
_JSON = re.compile(r"""\s*(?:(?:#|//|```).*\s+){0,5}(?:\{|\[\s*[\[\]{"])""")  # perhaps under a comment
# In order of preference: our own CSV has both `response` and `answer`.
QUESTION_NAMES = ("question", "prompt", "query", "input", "instruction")
RESPONSE_NAMES = ("response", "reply", "output", "completion", "model_response", "model_output", "answer")
# A document with one of these keys is one row.
_WHOLE = ("eval", "testcases", "conversationaltestcases", "chat_messages", "messages", "average_best_score")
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


class NoHeader(SnowlabError):
    """No row of a table has the column names that were looked for."""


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
WIDEST = Header(lambda names, below: 1 < sum(map(bool, names)) >= max(sum(map(bool, row)) for row in [[], *below]), "")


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


def _delimited(name: str, text: str, lines: Iterable[str], wanted: Header) -> Iterator[Row | Rejected]:
    csv.field_size_limit(MAX_BYTES)

    tops = {d: list(islice(csv.reader(io.StringIO(text, newline=""), delimiter=d), _TITLE_ROWS + 1)) for d in ",;\t|"}
    headers = {delimiter: header for delimiter, top in tops.items() if (header := wanted.find(top))}
    if not headers:
        raise NoHeader(f"{name} cannot be used: {wanted.needs}.")
    delimiter = max(headers, key=lambda delimiter: (len(headers[delimiter][1]), -headers[delimiter][0]))
    header, top = headers[delimiter], tops[delimiter]
    # As in `question, response`. Elsewhere, a space that opens a reply is the reply's own.
    spaced = all(cell.startswith(" ") for cell in top[header[0] - 1][1:])
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    last = header[0]
    try:
        for row in _table(rows, header):
            last = row.number
            yield row
    except csv.Error as error:
        yield Rejected(last + 1, f"a quotation mark is out of place ({error}), so it and all later rows were not read.")


def _shown(cell: Any) -> Any:
    """A workbook holds 007 as 7 and 15% as 0.15, and shows them through a format."""
    if type(cell.value) not in (int, float):
        return cell.value
    if re.fullmatch(r"00+", form := cell.number_format or "") and cell.value % 1 == 0:
        return f"{cell.value:0{len(form)}.0f}"
    return f"{cell.value * 100:.12g}%" if form.endswith("0%") else cell.value


def _workbook(name: str, content: bytes, wanted: Header, as_shown: bool) -> Iterator[Row | Rejected]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def cells(sheet: Any) -> Iterator[list[Any]]:
        sheet.reset_dimensions()
        for row in sheet.iter_rows(values_only=not as_shown):
            yield [
                unescape(cell) if isinstance(cell, str) else cell for cell in (map(_shown, row) if as_shown else row)
            ]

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
        raise NoHeader(f"No sheet of {name} can be used: {wanted.needs}.")


def _json_lines(lines: Iterable[str]) -> Iterator[Row | Rejected]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield Row(number, json.loads(line))
            except (ValueError, RecursionError) as fault:
                yield Rejected(number, f"it is not valid JSON ({getattr(fault, 'msg', 'nested too deep')}).")


def _json(name: str, size: int, top: list[str], lines: Iterable[str]) -> Iterator[Row | Rejected]:
    objects = [line.startswith("{") and line.rstrip().endswith("}") for line in top if line.strip()]
    if (True, True) in pairwise(objects):  # which no single document has
        yield from _json_lines(lines)
        return
    refuse_large(name, size)
    text = "".join(lines)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        if not any(objects[:_TITLE_ROWS]):
            raise SnowlabError(f"{name} is not valid JSON: {error}.") from None
        yield from _json_lines(io.StringIO(text, newline=""))
        return
    if isinstance(document, dict) and not {column_name(key) for key in document} & {*QUESTION_NAMES, *_WHOLE}:
        lists = [
            value for value in document.values() if isinstance(value, list) and value and isinstance(value[0], dict)
        ]
        document = lists[0] if len(lists) == 1 else document
    yield from (
        Row(number, record) for number, record in enumerate(document if isinstance(document, list) else [document], 1)
    )


def text_lines(name: str, file: IO[bytes]) -> Iterator[str]:
    file.seek(0)
    encoding = chardet.detect(file.read(_SAMPLE), max_bytes=_SAMPLE, include_encodings=_ENCODINGS)["encoding"]
    encoding = "utf-8" if encoding == "ascii" else encoding  # its superset, for what follows the sample
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, newline="")
    try:
        while encoding and (line := text.readline(MAX_BYTES + 1)):
            refuse_large(f"A line of {name}", len(line))
            yield line
    except UnicodeError:
        raise SnowlabError(f"Part of {name} is not {encoding} text. Save it as UTF-8, and import it again.") from None
    finally:
        with suppress(ValueError):
            text.detach()  # the file is the caller's to close


def _text(name: str, file: IO[bytes], size: int, wanted: Header) -> Iterator[Row | Rejected]:
    rest, top, length = text_lines(name, file), [], 0
    for line in rest:
        top.append(line)
        if (length := length + len(line)) > _TOP and len(top) > _TITLE_ROWS:
            break
    if not (text := "".join(top)[:_TOP]).strip():
        raise SnowlabError(f"{name} is empty, or is not text. Save it as UTF-8.")
    if text.lstrip().lower().startswith("<!doctype html"):
        raise SnowlabError(f"{name} is a web page, which cannot be read as data. Export the run as JSON Lines.")
    lines = chain(top, rest)
    return _json(name, size, top, lines) if _JSON.match(text) else _delimited(name, text, lines, wanted)


def _unpacked(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo, wanted: Header) -> Iterator[Row | Rejected]:
    try:
        with archive.open(member) as file:
            yield from _text(name, file, member.file_size, wanted)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise SnowlabError(f"{name} is damaged or locked ({error}). Unpack it, or copy it again.") from None


def read_rows(
    name: str, content: Content, wanted: Header = REPLIES, *, as_shown: bool = False
) -> Iterator[Row | Rejected]:
    """The kind of file is told from its content, since names mislead.

    JSON Lines and delimited text in an open file, zipped or not, are read a row at a time, and may have any size.
    `as_shown` gives a workbook's padded numbers and percentages as text.
    """
    size, held = size_of(content), isinstance(content, bytes)
    if held:
        refuse_large(name, size)
    file = io.BytesIO(content) if isinstance(content, bytes) else content
    file.seek(0)
    if (mark := file.read(4)) == b"\xd0\xcf\x11\xe0":
        raise SnowlabError(f"{name} is an old or a locked Excel file. Save it as .xlsx or CSV.")
    if mark != b"PK\x03\x04":
        return _text(name, file, size, wanted)
    try:
        archive = zipfile.ZipFile(file)
    except zipfile.BadZipFile:
        raise SnowlabError(f"{name} is damaged or cut short. Copy it again.") from None
    members = [one for one in archive.infolist() if not one.is_dir() and not one.filename.startswith("__MACOSX/")]
    one_table = len(members) == 1 and members[0].filename.lower().endswith((".jsonl", ".csv", ".tsv"))
    if held or not one_table:
        refuse_large(f"{name}, unpacked,", max(size, sum(member.file_size for member in archive.infolist())))
    if one_table:
        return _unpacked(name, archive, members[0], wanted)
    if "xl/workbook.xml" in archive.namelist():
        return _workbook(name, whole(content), wanted, as_shown)
    from .logs.inspect_log import read_archive

    return iter([Row(1, read_archive(name, archive, whole(content)))])
