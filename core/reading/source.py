"""A user's source text, cut into sentences that keep their places, and searched for those that bear on a statement."""

import math
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing

from ..errors import SnowlabError
from ..records import Span

MAX_SOURCE = 200_000

_LONGEST = 400  # characters of a sentence; a longer one is cut between words
# A line that is wrapped goes on in lower case, or follows a long line that has no closing mark.
_BREAK = re.compile(r"""[.!?]["'”’)\]]?(?=\s+[^\sa-z])|[。！？]|\n[ \t\r]*\n|\n(?![ \t]*[a-z])""")
_SHORTENED = re.compile(r"\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Sen|Gov|Rep|Gen|Lt|Col|Sgt|No|vs|e\.g|i\.e|approx)$")
_WRAPPED = re.compile(r"[^\n]{59}[\w,] ?\r?$")
_PIECE = re.compile(rf"\S.{{0,{_LONGEST - 1}}}(?<=\S)(?!\S)|\S{{1,{_LONGEST}}}", re.S)
_FUNCTION_WORDS = """a about after all also an and any are as at be because been before being between both but by can
    could did do does during each for from had has have he her here him his how i if in into is it its may me might more
    most my of on one or other our out over s she should so some such t than that the their them then there these they
    this those through to up us was we were what when where which while who whom whose will with would you your"""


def stems(texts: Sequence[str]) -> list[list[str]]:
    """Each text's words in order, without case, accents or endings (SQLite's Porter stemmer)."""
    found: list[list[str]] = [[] for _ in texts]
    storable = (text.encode(errors="replace").decode() for text in texts)
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize='porter unicode61 remove_diacritics 2')")
        index.execute("CREATE VIRTUAL TABLE terms USING fts5vocab(texts, instance)")
        index.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(storable))
        for at, term in index.execute("SELECT doc, CAST(term AS BLOB) FROM terms ORDER BY doc, offset"):
            found[at].append(term.decode(errors="replace"))
    return found


COMMON = frozenset(stems([_FUNCTION_WORDS])[0])


def _ends(text: str) -> Iterator[int]:
    for stop in _BREAK.finditer(text):
        before = text[max(0, stop.start() - 62) : stop.start()]
        shortened = stop[0] == "." and _SHORTENED.search(before)
        wrapped = stop[0] == "\n" and _WRAPPED.search(before) and text[stop.end() : stop.end() + 1].isalnum()
        if not (shortened or wrapped):
            yield stop.end()
    yield len(text)


def _sentences(text: str) -> Iterator[Span]:
    start = 0
    for end in _ends(text):
        yield from (piece.span() for piece in _PIECE.finditer(text, start, end))
        start = end


class Source:
    """Every character but white space is in one of `sentences`, so nothing is out of a search's reach."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_SOURCE:
            raise SnowlabError(f"The source has {len(text):,} characters. The limit is {MAX_SOURCE:,}: shorten it.")
        if not text.strip():
            raise SnowlabError("The source is empty. Give the text that the reply should rest on.")
        self.text = text
        self.sentences = list(_sentences(text))
        self.stems = stems([text[start:end] for start, end in self.sentences])
        self._holders: dict[str, set[int]] = defaultdict(set)
        for at, sentence in enumerate(self.stems):
            for stem in sentence:
                self._holders[stem].add(at)

    def __contains__(self, stem: str) -> bool:
        return stem in self._holders

    def search(self, said: Sequence[str], most: int = 3) -> list[int]:
        """The sentences that together hold most of these stems, best first. Rare stems count for more.

        Each further sentence is chosen for the stems that those before it lack, since a summary joins several.
        """
        wanted = {stem: 1.0 for stem in said if stem in self and stem not in COMMON}
        chosen: list[int] = []
        while len(chosen) < most and any(share == 1 for share in wanted.values()):
            scores = Counter[int]()
            for stem, share in wanted.items():
                weight = share * math.log(1 + len(self.sentences) / len(self._holders[stem]))
                scores.update(dict.fromkeys(self._holders[stem].difference(chosen), weight))
            chosen.append(best := max(scores, key=lambda at: (scores[at], -at)))
            wanted |= {stem: 0.2 for stem in self.stems[best] if stem in wanted}
        return chosen

    def passage(self, found: Sequence[int]) -> Span | None:
        """The best of the sentences found, with any of the others that stand next to it."""
        if not found:
            return None
        first = last = found[0]
        while first - 1 in found:
            first -= 1
        while last + 1 in found:
            last += 1
        return self.sentences[first][0], self.sentences[last][1]

    def excerpt(self, found: Sequence[int]) -> str:
        """The sentences found, in the source's order and on one line."""
        return " ".join(" ".join(self.text[slice(*self.sentences[at])].split()) for at in sorted(found))
