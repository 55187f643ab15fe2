"""Whole numbers as people write them: alone, in lists and in products."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Never part of a decimal or of a longer run of digits. "3,11,311" is a list, and "10,733" is a number.
NUMBER = r"(?<!\d)(?<!\d\.)(?:(?<!\d,)\d{1,3}(?:,\d{3}){1,12}(?!,?\d)|\d{1,40}(?!\d))"
_WHOLE = rf"{NUMBER}(?!\.\d)"
_ITEM = rf"(?:{_WHOLE}(?: \([^()]{{1,40}}\)(?=,| and))?|itself|one\b(?! of))"
LIST = rf"{_ITEM}(?:(?:,? (?:and|or|nor|&|as well as)(?: also)?(?: by)? |, ?(?:by )?){_ITEM}){{0,60}}+"
_POWER = r"(?: ?\^ ?\d{1,2}(?!\d)|[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}| squared| cubed)"
_TIMES = r"(?:\)? ?(?:[×x*·⋅∙✕]|times|multiplied by) ?\(?|\) ?\()"
PRODUCT = re.compile(rf"(?=\d){_WHOLE}(?:{_POWER}?(?:{_TIMES}{_WHOLE}{_POWER}?){{1,60}}|{_POWER})")
_TERM = re.compile(rf"({NUMBER})({_POWER})?")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789", " ^")
_NUMBER, _DIGITS, _ASIDE = re.compile(NUMBER), re.compile(r"\d+"), re.compile(r"\([^()]*\)")
_SUBJECT = re.compile(
    rf"\b(?:(?P<number>{NUMBER})|(?P<it>it)\b|(?P<same>(?:the|this|the given|that|your) number)\b"
    r"|(?:sum|digits?|result|difference|total|quotient|root|remainder|value|factors?|divisors?|a number|any number"
    r"|numbers|integer|each|both|neither|none|all|they|these)\b)"
)
# A clause with no subject of its own keeps the sentence's: "9677 has no factors and is therefore prime".
_CARRIED = re.compile(r"(?:\b(?:and|but|so|thus|hence|therefore)|,)(?: (?:also|is|can|not|be|\w+ly)){0,4} ?$")
_CALLED_COMPOSITE = (" is not prime", " is not a prime", " is composite")
_SPELLED = {"seven": 7, "eleven": 11, "thirteen": 13, "seventeen": 17, "nineteen": 19, "twenty-three": 23}
_PART_OF = re.compile(r"\b(?:digits?|sum|root) (?:of|in) $")


class Number(NamedTuple):
    value: int
    start: int
    end: int


def value(written: str) -> int:
    return int(written.replace(",", ""))


def numbers(text: str, start: int, end: int, ceiling: int | None = None, *, asides: bool = False) -> list[Number]:
    """The numbers in a stretch of text. "17,413" is two, where one would pass the ceiling."""
    found = []
    stretch = text[start:end] if asides else _ASIDE.sub(lambda aside: " " * len(aside[0]), text[start:end])
    for match in _NUMBER.finditer(stretch):
        split = ceiling is not None and "," in match[0] and value(match[0]) > ceiling
        for part in _DIGITS.finditer(stretch, *match.span()) if split else (match,):
            found.append(Number(value(part[0]), start + part.start(), start + part.end()))
    return found


def spelled(lower: str) -> Iterator[Number]:
    """The small primes that a reply writes as words."""
    return (Number(_SPELLED[word[0]], *word.span()) for word in re.finditer(rf"\b(?:{'|'.join(_SPELLED)})\b", lower))


def product_terms(text: str, start: int, end: int) -> list[tuple[Number, int]]:
    """Each base with its exponent."""
    terms = []
    for term in _TERM.finditer(text, start, end):
        power = (term[2] or "1").translate(_SUPERSCRIPTS)
        terms.append((Number(value(term[1]), *term.span(1)), {"squared": 2, "cubed": 3}.get(power) or int(power)))
    return terms


def subject_is(n: int, lower: str, at: int) -> bool:
    """Whether what is said at this place is said of n, and not of a digit sum or a divisor."""
    before = lower[max(0, at - 160) : at]
    if before.endswith((f" {n} ", f" {n} is ", f" {n} is not ")) and " of " not in before[-30:]:
        return True
    before = _ASIDE.sub("", before)
    subjects = list(_SUBJECT.finditer(before))
    ours = [s for s in subjects if s["it"] or s["same"] or (s["number"] and value(s["number"]) == n)]
    if not subjects or (ours and _CARRIED.search(before[-40:])):
        return True
    last = subjects[-1]
    if last["it"]:  # "9675 is not prime: it is divisible by 5"
        named = [s for s in subjects if s["number"] and before.startswith(" is ", s.end())]
        others = [s for s in named if value(s["number"]) > n / 2 or before.startswith(_CALLED_COMPOSITE, s.end())]
        return not others or value(others[-1]["number"]) == n
    return last in ours and not _PART_OF.search(before[: last.start()])
