"""The number that a question asks about."""

import re

from ...errors import SnowlabError
from .arithmetic import LIMIT

_WRITTEN = r"(?<![\w.,])(?P<n>-?\d(?:[\d,._ ]{0,200}\d)?)"
_QUESTIONS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\bis (?:the (?:number|integer) )?{_WRITTEN} (?:an? )?prime\b(?! factor)",
        rf"\b(?:whether|if)(?: or not)? (?:the (?:number|integer) )?{_WRITTEN} is (?:an? )?prime\b(?! factor)",
    )
]


def _whole_number(written: str) -> int:
    if not re.fullmatch(r"\d{1,40}|\d{1,3}(?:[,_ ]\d{3}){1,12}", written):
        raise SnowlabError(f"{written[:40]!r} is not a whole number from 0 to 10^18. Type one such as 9677.")
    n = int(re.sub(r"\D", "", written))
    if n > LIMIT:
        raise SnowlabError(f"{n} is too large. The limit is 10^18.")
    return n


def parse(text: str) -> int | None:
    for pattern in _QUESTIONS:
        if matches := list(pattern.finditer(text)):
            return _whole_number(matches[-1]["n"])  # any before the last are worked examples
    return None


def parse_short(text: str) -> int:
    if power := re.fullmatch(r"10 ?(?:\^|\*\*) ?(\d\d?)", text):
        text = "1" + "0" * int(power[1])
    return _whole_number(text)
