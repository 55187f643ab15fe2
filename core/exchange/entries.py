"""What every format comes down to."""

from dataclasses import dataclass
from typing import Any

from ..records import Finish


@dataclass(frozen=True)
class Entry:
    """A question and a reply, with what else the file knows of them."""

    number: int
    question: str
    response: str
    model: str | None = None
    temperature: float | None = None
    finish: Finish | None = None
    reasoning: str = ""


def temperature_of(value: Any) -> float | None:
    """A spreadsheet may write 0,6."""
    try:
        temperature = float(str(value).replace(",", "."))
    except ValueError:
        return None
    return temperature if 0 <= temperature < 100 else None
