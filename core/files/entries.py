"""What every format comes down to."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from .rows import Content, Rejected


class Brought(NamedTuple):
    """How a row reads as someone's own question, should it be no built-in task's."""

    forced: bool  # it is their own, whatever it asks
    question: str = ""
    source: str = ""
    gold: str | None = None
    factors: dict[str, int | float | str] | None = None
    note: str = ""  # which columns were taken
    lacks_gold: bool = False
    fault: str = ""  # why it cannot be read so


@dataclass(frozen=True)
class Entry:
    """A question and a reply, with what else the file knows of them."""

    number: int
    question: str
    response: str
    model: str | None = None
    temperature: float | None = None
    ended: str | None = None  # why the reply ended, in the file's own word
    reasoning: str = ""
    system: str = ""
    history: tuple[str, ...] = ()
    later_turns: tuple[str, ...] = ()
    prefill: str = ""
    brought: Brought | None = None


class Note(NamedTuple):
    """Something to tell the user about how the file was read. It is said once, with its count if it has one."""

    words: str
    times: int = 0
    columns: tuple[str, ...] = ()  # of a table, from which the user may choose others


Found = Iterator[Entry | Note | Rejected]


class Notes:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def add(self, note: Note) -> None:
        self._counts[note.words] += note.times

    def __iter__(self) -> Iterator[str]:
        return (f"{words}: {count:,}." if count else words for words, count in self._counts.items())


class Choices(NamedTuple):
    """What the user says about a file that does not explain itself."""

    question_column: str | None = None
    reply_column: str | None = None
    batch_input: Content | None = None
    gold_column: str | None = None
    source_column: str | None = None
    own_questions: bool = False  # no row is taken for a built-in task's


NO_CHOICES = Choices()
GUESSED_CUT = Note("The file does not say how replies ended. Taken as cut off, for breaking off near the limit", 1)
_TOKEN = re.compile(r"[^\W\d]+|\S|\n+")
_ENDING = re.compile(r"""(?:[.!?。]|\b(?:yes|no|true|false|unknown))[\s"'”’)\]}*_$`]*\Z""", re.I)


def seems_cut(reply: str, limit: Any) -> bool:
    """Whether a reply stops in mid-sentence at about `limit` tokens. With no tokenizer, the count is an estimate."""
    if not isinstance(limit, int) or _ENDING.search(reply.rstrip()[-40:]):
        return False
    return len(reply.split()) <= limit <= len(_TOKEN.findall(reply)) * 1.4


def temperature_of(value: Any) -> float | None:
    """A spreadsheet may write 0,6."""
    try:
        temperature = float(str(value).replace(",", "."))
    except ValueError:
        return None
    return temperature if 0 <= temperature < 100 else None


def dig(value: Any, *path: str) -> Any:
    """What nested objects hold at a path, or None."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def first(record: dict[str, Any], *names: str) -> Any:
    return next((record[name] for name in names if record.get(name) not in (None, "")), None)


def failed(number: int, error: Any = None) -> Rejected:
    said = " ".join(str(dig(error, "message") or error or "").split())[:120]
    return Rejected(number, f"it has no reply: its call failed{f' ({said})' if said else ''}.")
