"""The tables of terms: ours, for the Wikispeedia corpus, and the one that `snowlab corpus` makes of a user's."""

import json
from bisect import bisect_left
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from ...errors import SnowlabError
from ...settings import DATA, Settings
from .figures import Figures

SHIPPED = DATA / "terms.json"
CORPORA = ("wikispeedia", "own")


class Table:
    def __init__(self, source: str, figures: dict[str, Figures]) -> None:
        self.source, self.figures = source, figures
        # Ties go by a hash, so that a tail's edge favours no letter.
        self.rarest_first = sorted(figures, key=lambda t: (figures[t].frequency, sha256(t.encode()).digest()))
        self._titles = {title.casefold(): title for title in figures}
        self._columns = dict(zip(Figures._fields, map(sorted, zip(*figures.values(), strict=True)), strict=True))

    def title(self, typed: str) -> str | None:
        return typed if typed in self.figures else self._titles.get(typed.casefold())

    def tail(self, percent: int) -> list[str]:
        return self.rarest_first[: max(1, len(self.figures) * percent // 100)]

    def share_below(self, factor: str, value: float) -> float:
        return bisect_left(self._columns[factor], value) / len(self.figures)


def as_json(source: str, figures: dict[str, Figures]) -> str:
    """One term a line."""
    rows = ",\n".join(json.dumps([title, *row], ensure_ascii=False) for title, row in figures.items())
    head = json.dumps({"source": source, "columns": ["title", *Figures._fields]}, ensure_ascii=False)
    return f'{head[:-1]}, "terms": [\n{rows}\n]}}\n'


@lru_cache(maxsize=4)
def _load(path: Path, stamp: int) -> Table:
    try:
        held = json.loads(path.read_bytes())
        return Table(held["source"], {title: Figures(*row) for title, *row in held["terms"]})
    except (ValueError, KeyError, TypeError):
        raise SnowlabError(f"{path.name} is damaged. Run `snowlab corpus FILE` again.") from None


def own_folder() -> Path:
    return Settings().home / "corpus"


def shipped() -> Table:
    return _load(SHIPPED, 0)


def own() -> Table | None:
    path = own_folder() / SHIPPED.name
    return _load(path, path.stat().st_mtime_ns) if path.is_file() else None


def table(corpus: str) -> Table:
    found = own() if corpus == "own" else shipped()
    if found is None:
        raise SnowlabError("There is no corpus of your own yet. Add one with `snowlab corpus FILE`.")
    return found
