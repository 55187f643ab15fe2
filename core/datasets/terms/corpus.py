"""A user's corpus: read once, measured, and kept as the reference."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from ...errors import SnowlabError
from ...reading.words import words
from .articles import Article, read_articles
from .figures import Figures, measure
from .table import SHIPPED, as_json, own_folder

ARTICLES = "articles.sqlite"
Progress = Callable[[str, int], None]  # the stage, and the articles done in it


def _spool(corpus: Path, index: sqlite3.Connection, progress: Progress) -> dict[str, int]:
    """Rows that share a title are parts of one article. A part that is repeated counts once."""
    index.execute("CREATE TABLE articles (title TEXT PRIMARY KEY, folded TEXT, text BLOB)")
    index.execute("CREATE INDEX by_folded ON articles (folded)")
    lengths: dict[str, int] = {}
    for title, text in read_articles(corpus):
        if title in lengths:
            held = _text(index.execute("SELECT text FROM articles WHERE title = ?", [title]).fetchone()[0])
            text = held if text in held else f"{held}\n\n{text}"
        lengths[title] = len(words(text))
        index.execute(
            "REPLACE INTO articles VALUES (?, ?, ?)", [title, title.casefold(), zlib.compress(text.encode(), 1)]
        )
        progress("Reading", len(lengths))
    index.commit()
    return lengths


def _text(packed: bytes) -> str:
    return zlib.decompress(packed).decode()


def _spooled(index: sqlite3.Connection, progress: Progress) -> Iterator[Article]:
    for done, (title, packed) in enumerate(index.execute("SELECT title, text FROM articles"), 1):
        yield Article(title, _text(packed))
        progress("Counting", done)


def build(corpus: Path, folder: Path, source: str, progress: Progress = lambda *_: None) -> dict[str, Figures]:
    """Writes the figures and the articles into a folder. What was there stays until the new ones are whole.

    A mention can be counted only once every title is known, so the one pass over the corpus spools it to disk.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            with closing(sqlite3.connect(Path(scratch, ARTICLES))) as index:
                figures = measure(_spool(corpus, index, progress), _spooled(index, progress))
            if not figures:
                raise SnowlabError(
                    f"{corpus.name} has no article about a term. Give WikiText, where a line such as "
                    '"= Title =" opens each article, or JSON Lines with "title" and "text".'
                )
            Path(scratch, SHIPPED.name).write_text(as_json(source, figures), encoding="utf-8")
            for name in ARTICLES, SHIPPED.name:
                Path(scratch, name).replace(folder / name)
    except (OSError, sqlite3.Error) as error:
        raise SnowlabError(f"Cannot write the corpus into {folder}: {error}.") from None
    return figures


def own_article(term: str) -> Article | None:
    path = own_folder() / ARTICLES
    if not path.is_file():
        return None
    query = "SELECT title, text FROM articles WHERE folded = ? ORDER BY title = ? DESC"
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as index:
            row = index.execute(query, [term.casefold(), term]).fetchone()
        return Article(row[0], _text(row[1])) if row else None
    except (sqlite3.Error, zlib.error):
        raise SnowlabError("The copy of your corpus is damaged. Run `snowlab corpus FILE` again.") from None
