"""Dates as people write them. A part that is left out stays unknown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"""\b(?: (\d{{4}})[-/](\d\d?)[-/](\d\d?)(?:[ t]00:00:00)? | (\d\d?)[-/.](\d\d?)[-/.](\d{{4}})
      | (?:{_DAY}\.?[ -](?:of\ )?)?({MONTH})\b(?:\.?\ (?:the\ )?{_DAY}\b)?(?:\.?,?[ -](?:of\ )?(\d{{3,4}}))?
      | (?<![\d][.,])([12]\d{{3}})(?![.,]\d) )\b""",
    re.X,
)

Day = tuple[int | None, int | None, int | None]  # year, month, day


class Date(NamedTuple):
    start: int
    end: int
    readings: tuple[Day, ...]  # 3/4/2020 has two


def dates(lower: str) -> Iterator[Date]:
    """A year alone is a date. A month alone is not."""
    for found in _DATE.finditer(lower):
        parts = [int(part) if part and part.isdigit() else None for part in found.groups()]
        readings: list[Day] = [(parts[10], None, None)]
        if found[1]:
            readings = [(parts[0], parts[1], parts[2])]
        elif found[4]:
            readings = [(parts[5], parts[3], parts[4]), (parts[5], parts[4], parts[3])]
        elif found[8]:
            day = parts[6] or parts[8]
            readings = [(parts[9], _MONTHS.index(found[8][:3]) + 1, day)] if day or parts[9] else []
        if real := tuple(dict.fromkeys(one for one in readings if (one[1] or 0) <= 12 and (one[2] or 0) <= 31)):
            yield Date(*found.span(), real)
