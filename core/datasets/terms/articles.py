"""A corpus as a stream of articles. It is WikiText, or JSON Lines of titles and texts, either perhaps gzipped."""

import gzip
import io
import json
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...errors import SnowlabError
from ...records import valid_text

_TITLE = re.compile(r"= ?([^=\s].*?) ?=")
_HEADING = re.compile(r"(?:= ?){2,}(.*?)(?: ?=){2,}")
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f]")
# WikiText sets every sign apart, and wraps those that stood inside a word or a number in @.
_SPACED = re.compile(r" @([-,.])@ |(?<=\d) (–) (?=\d)| ([,.;:!?%)\]]|'(?:s|t|re|ve|ll|d|m)\b)(?= |$)|([(\[$£]) ")


class Article(NamedTuple):
    title: str
    text: str


def _untokenised(line: str) -> str:
    return _SPACED.sub(lambda found: found[found.lastindex or 0], line)


def _wikitext(lines: Iterable[str]) -> Iterator[Article]:
    """A title has a blank line beside it. A formula or a table's legend may look like one, and has none."""
    title, body, before, line = None, list[str](), "", ""
    for after in chain(map(str.strip, lines), [""]):
        found = _TITLE.fullmatch(line)
        # A file with no blank lines has no such sign, so there the first title settles the layout.
        if found and title is None:
            spaced = not after
        if found and (title is None or not spaced or not (before and after)):
            if title is not None:
                yield Article(title, "\n\n".join(body))
            title, body = _untokenised(found[1]), []
        elif line:
            heading = _HEADING.fullmatch(line)
            body.append(_untokenised(heading[1] if heading else line))
        before, line = line, after
    if title is not None:
        yield Article(title, "\n\n".join(body))


def _json_lines(lines: Iterable[tuple[int, str]], name: str) -> Iterator[Article]:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            raise SnowlabError(f"{name}, line {number}: not valid JSON. Put one article on each line.") from None
        fields = {key.strip().lower(): value for key, value in row.items()} if isinstance(row, dict) else {}
        title, text = fields.get("title"), fields.get("text")
        if type(title) not in (str, int) or not str(title).strip() or not isinstance(text, str):
            raise SnowlabError(f'{name}, line {number}: an article needs a "title" and a "text".')
        yield Article(valid_text(str(title)), valid_text(text))


def _articles(lines: Iterator[tuple[int, str]], name: str) -> Iterator[Article]:
    for number, first in lines:
        if first.lstrip().startswith(("{", "[")):
            yield from _json_lines(chain([(number, first)], lines), name)
        elif first.strip():
            yield from _wikitext(chain([first], (line for _, line in lines)))


def read_articles(path: Path) -> Iterator[Article]:
    """Reads the file once, from start to end, so it may be a pipe."""
    try:
        with path.open("rb") as file:
            source = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            wide = source.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff")
            lines = io.TextIOWrapper(source, encoding="utf-16" if wide else "utf-8-sig")
            for title, text in _articles(enumerate(lines, 1), path.name):
                title = " ".join(_CONTROLS.sub(" ", title).split())
                yield Article(unicodedata.normalize("NFC", title), unicodedata.normalize("NFC", text))
    except UnicodeError:
        raise SnowlabError(f"{path.name} is not UTF-8 text. Save it as UTF-8, plain or gzipped.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise SnowlabError(f"{path.name} is a damaged or incomplete gzip file. Download it again.") from None
    except OSError as error:
        raise SnowlabError(f"Cannot read {path}: {error.strerror}.") from None
