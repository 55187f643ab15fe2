"""Whole numbers as people write them: alone, in lists and in products."""

import re
from typing import NamedTuple

# Never part of a decimal or of a longer run of digits. "3,11,311" is a list, and "10,733" is a number.
NUMBER = r"(?<!\d)(?<!\d\.)(?:(?<!\d,)\d{1,3}(?:,\d{3}){1,12}(?!,?\d)|\d{1,40}(?!\d))"
_WHOLE = rf"{NUMBER}(?!\.\d)"
_ITEM = rf"(?:{_WHOLE}(?: \([^()]{{1,40}}\)(?=,| and))?|itself|one\b(?! of))"
LIST = rf"{_ITEM}(?:(?:,? (?:and|or|nor|&|as well as)(?: also)?(?: by)? |, ?(?:by )?){_ITEM}){{0,200}}"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_POWER = r"(?: ?\^ ?(?P<power>\d{1,2})(?!\d)|(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})| (?P<named>squared|cubed))"
_TERM = re.compile(rf"(?P<base>{NUMBER}){_POWER}?")
_ANY_POWER = re.sub(r"\?P<\w+>", "?:", _POWER)
PRODUCT = re.compile(
    rf"{_WHOLE}(?:{_ANY_POWER}?(?:\)? ?(?:[×x*·⋅∙✕]|times|multiplied by) ?\(?{_WHOLE}{_ANY_POWER}?){{1,60}}|{_ANY_POWER})"
)
_NUMBER = re.compile(NUMBER)
_SUBJECT = re.compile(
    rf"(?P<number>{NUMBER})|\b(?P<same>it|the number|this number|the given number|that number|your number)\b"
    r"|\b(?P<other>sum|digits?|result|difference|total|quotient|root|remainder|value|factors?|divisors?|a number|any number|numbers"
    r"|integer|each|both|neither|none|all|they|these)\b"
)


class Number(NamedTuple):
    value: int
    start: int
    end: int

    def moved(self, offset: int) -> "Number":
        return Number(self.value, self.start + offset, self.end + offset)


def value(written: str) -> int:
    return int(written.replace(",", ""))


def numbers(text: str, start: int, end: int, ceiling: int | None = None, *, asides: bool = False) -> list[Number]:
    """The numbers in a stretch of text. "17,413" is two where one would pass the ceiling."""
    found = []
    stretch = text[start:end] if asides else re.sub(r"\([^()]*\)", lambda aside: " " * len(aside[0]), text[start:end])
    for match in _NUMBER.finditer(stretch):
        split = ceiling is not None and value(match[0]) > ceiling
        parts = re.compile(r"\d+").finditer(stretch, *match.span()) if split else [match]
        found += [Number(value(part[0]), start + part.start(), start + part.end()) for part in parts]
    return found


def product_terms(text: str, start: int, end: int) -> list[tuple[Number, int]]:
    """Each base with its exponent."""
    terms = []
    for term in _TERM.finditer(text, start, end):
        power = (
            term["power"]
            or (term["raised"] or "").translate(_SUPERSCRIPTS)
            or {"squared": 2, "cubed": 3}.get(term["named"], 1)
        )
        terms.append((Number(value(term["base"]), *term.span("base")), int(power)))
    return terms


def subject_is(n: int, lower: str, at: int) -> bool:
    """Whether what is said at this place is said of n, and not of a digit sum or a divisor."""
    before = re.sub(r"\([^()]*\)", "", lower[max(0, at - 160) : at])
    subjects = list(_SUBJECT.finditer(before))
    # A clause with no subject of its own keeps the sentence's: "9677 has no factors and is therefore prime".
    carried = re.search(
        r"(?:\b(?:and|but|so|thus|hence|therefore)|,)(?: (?:thus|hence|therefore|also|is|can|not|be|\w+ly)){0,4} ?$",
        before,
    )
    if carried and not re.search(r"\bwhich\b[^,]{0,20}$", before):
        subjects = [s for s in subjects if s["same"] or (s["number"] and value(s["number"]) == n)] or subjects
    if not subjects:
        return True
    last = subjects[-1]
    if last["number"]:
        return value(last["number"]) == n and not re.search(
            r"\b(?:digits?|sum|root) (?:of|in) $", before[: last.start()]
        )
    return bool(last["same"])
