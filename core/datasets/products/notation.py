"""How a working is written: its numbers, its signs, and the equations that the readers find in it."""

import re
from typing import NamedTuple

NUMBER = r"(?:[0-9]{1,3}(?:[ ][0-9]{3}){1,200}(?![0-9]|,[0-9])|[0-9]{1,900}(?:,[0-9]{3}){0,200}(?![0-9]))"
_NUMBERING = re.compile(r"^[ >-]{0,6}(?:step \d{1,3}[.):]?(?: [-–—])?|\(?\d{1,2}[.)](?= )|\d{1,2}:(?= ))", re.M)
_LAYOUT = re.compile(r"&|\b(?:aligned|align|array[rlc@ ]{0,12}|gathered|equation)(?=\n|$)|\[\dpt\]")
_NAMED_PAIR = re.compile(rf"\b(?:multiply(?:ing)?|product of) {NUMBER} (by|and|with)(?= \d)")
_SIGNS = {
    "×": re.compile(r"[·⋅✕∗]|(?<![a-z])x(?= ?[\d(])|\b(?:times|multiplied by)(?= [\d(])"),
    "+": re.compile(r"\bplus(?= [\d(])"),
    "-": re.compile(r"[−–]|\bminus(?= [\d(])"),
    "÷": re.compile(r"/|\bdivided by(?= [\d(])"),
}


class Equation(NamedTuple):
    """Its place is in the plain text, and its sides are written as `arithmetic` reads them."""

    left: str
    right: str
    start: int
    end: int
    unsure: bool = False  # the reply may mean another left side


def digits_of(number: str) -> str:
    return re.sub(r"\D", "", number).lstrip("0") or "0"


def _padded(pattern: re.Pattern[str], sign: str, text: str) -> str:
    return pattern.sub(lambda found: sign.ljust(len(found[0])), text)


def in_signs(lower: str) -> str:
    """A text of the same length, with one sign for each operation, and without the numbers of its steps."""
    text = _padded(_LAYOUT, "", _padded(_NUMBERING, "", re.sub(r"[^\S\n ]", " ", lower)))
    text = _NAMED_PAIR.sub(lambda found: found[0].removesuffix(found[1]) + "×".ljust(len(found[1])), text)
    for sign, pattern in _SIGNS.items():
        text = _padded(pattern, sign, text)
    return text
