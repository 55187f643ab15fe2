"""A reference text, and its passages that bear on a statement, ranked by SQLite's BM25."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache

from ..records import Record
from .words import name_of, words

_LONGEST = 450  # characters, so that a small judge can read several
_PIECE = re.compile(rf"\S.{{0,{_LONGEST}}}$|\S.{{80,{_LONGEST}}}[.!?](?= )|\S.{{0,{_LONGEST}}}(?= )|\S{{1,{_LONGEST}}}")
_DEFINES = re.compile(r".{0,300}? (?:is|was|are|were) (?:an?|the|one) ")
_FUNCTION_WORDS = """a also an and are as at be been but by for from had has have he her his in into is it its known of
    on or s she such that the their these they this to was were which while who with"""
_COMMON = frozenset(_FUNCTION_WORDS.split())


class Reference(Record):
    """What a free-text reply is judged against."""

    title: str
    text: str
    credit: str
    url: str | None = None  # of the very revision; None for a text of the user's own


def telling_words(text: str) -> list[str]:
    return [word for word in dict.fromkeys(words(text)) if word not in _COMMON]


def _passages(article: str) -> Iterator[str]:
    """A line that is wrapped goes on in lower case. Headings and captions are too short to settle anything."""
    for paragraph in re.split(r"\n(?![a-z])", article):
        for piece in _PIECE.findall(" ".join(paragraph.split())):
            if len(piece) > (15 if piece.endswith(".") else 60):
                yield piece


def _lead(title: str, passages: Sequence[str]) -> str:
    """The defining sentence, past any table of facts above it."""
    name = set(name_of(title)) - _COMMON
    defining = (p for p in passages[:25] if name & set(words(p)[:8]) and _DEFINES.match(p))
    return next(defining, passages[0])


@lru_cache(maxsize=64)
def relevant(title: str, article: str, statements: tuple[str, ...], each: int) -> tuple[str, list[list[str]]]:
    """The article's lead, and for each statement its best passages, which may be none."""
    passages = list(dict.fromkeys(_passages(article))) or [article.strip()[:_LONGEST]]
    best = "SELECT rowid FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT ?"
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE passages USING fts5(text, tokenize='porter unicode61')")
        index.executemany("INSERT INTO passages (rowid, text) VALUES (?, ?)", enumerate(passages))
        queries = (" OR ".join(f'"{word}"' for word in telling_words(said)) for said in statements)
        found = [[passages[at] for (at,) in index.execute(best, [query, each])] if query else [] for query in queries]
    return _lead(title, passages), found
