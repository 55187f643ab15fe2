"""eQASC's two-fact reasoning chains (Jhamtani and Clark 2020), which crowd workers labelled valid."""

import csv
import io
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...errors import SnowlabError
from ...files.fetch import identify, sources
from .chain import Chain, chain_of

SOURCE = "eqasc"


class Original(NamedTuple):
    id: str
    chain: Chain


def _tidy(text: str) -> str:
    text = text.strip()
    return f"{text[:1].upper()}{text[1:].rstrip('. ')}."


def read(content: bytes) -> list[Original]:
    """Each chain once. The file has no quoting: a quotation mark is part of its sentence."""
    rows = csv.DictReader(io.StringIO(content.decode(), newline=""), delimiter="\t", quoting=csv.QUOTE_NONE)
    found: dict[tuple[str, ...], Original] = {}
    for row in rows:
        chain = chain_of(_tidy(row["Fact1"]), _tidy(row["Fact2"]), _tidy(row["Combined"]))
        found.setdefault(chain.key, Original(row["QID"], chain))
    return list(found.values())


@lru_cache(maxsize=1)
def _held(path: Path, _changed: int) -> list[Original] | None:
    return read(content) if identify(content := path.read_bytes()) else None


def originals() -> list[Original]:
    source = sources()[SOURCE]
    path = source.folder / source.files[0].name
    if not path.exists() or not (found := _held(path, path.stat().st_mtime_ns)):
        raise SnowlabError(f"eQASC is not here yet, or is damaged. Run: snowlab fetch {SOURCE}")
    return found
