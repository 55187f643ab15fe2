"""Equations that are laid out in columns: long multiplication, and sums."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...reading.text import Text
from ...records import Span
from .arithmetic import is_shifted
from .notation import NUMBER, Equation, digits_of

_ROW = re.compile(
    rf"^[ •]{{0,40}}(?P<sign>[-+×=]?) {{0,40}}(?P<number>{NUMBER})(?P<plus> ?\+)? {{0,40}}"
    r"(?P<note>(?:\(|←|<-)[^\n]{0,200})?\.?$",
    re.M,
)
_NOTED = re.compile(rf"\W{{1,4}}(?:this is |that's |which is )?({NUMBER}) +× +({NUMBER})(?:\)? *$|, )")
_BETWEEN_ROWS = re.compile(r"[\s+=_─━—‾-]*")
_RULE = re.compile(r"[-=_─━—‾–]{3}|\\[hc]line|\\overline")
_ANSWER = re.compile(r"<answer>|\\boxed")
_ADDS = re.compile(r"\b(?:add|sum|total)")
_NEXT_NUMBER = re.compile(rf"[^\d×+]{{0,160}}(?P<number>{NUMBER})(?![.,]?\w| *[-+×÷=(])")


class Row(NamedTuple):
    sign: str
    digits: str
    start: int
    end: int
    ruled: bool  # a line is drawn above it
    note: str


def _blocks(text: Text, signs: str) -> Iterator[list[Row]]:
    """Rows that follow one another. Markup is gone from the plain text, so a rule is sought in the reply as written."""
    block: list[Row] = []
    for found in _ROW.finditer(signs):
        (start, end), gap = found.span("number"), ""
        if block:
            gap = text.raw[text.span(block[-1].end - 1, block[-1].end)[1] : text.span(start, end)[0]]
            if _ANSWER.search(gap) or not _BETWEEN_ROWS.fullmatch(signs, block[-1].end, found.start()):
                yield block
                block = []
        if block or not (found["sign"] == "=" or signs[max(0, start - 9) : found.start()].rstrip().endswith("=")):
            sign = found["sign"] or "+" * bool(found["plus"])
            ruled = bool(block) and (sign == "=" or bool(_RULE.search(gap)))
            block.append(Row(sign, digits_of(found["number"]), start, found.end(), ruled, found["note"] or ""))
    yield block


def _sum(rows: Sequence[Row], total: Row, *, unsure: bool = False) -> Iterator[Equation]:
    """Nothing where the total is right for rows that stand shifted, or under a row of carries."""
    numbers, reached = [int(row.digits) for row in rows], int(total.digits)
    if not 2 <= len(rows) <= 100 or any(row.sign == "×" for row in rows):
        return
    left = " + ".join(row.digits for row in rows)
    if rows[0].sign != "-" and any(row.sign == "-" for row in rows):
        left = rows[0].digits + "".join(f" {'-' if row.sign == '-' else '+'} {row.digits}" for row in rows[1:])
    elif sum(numbers) != reached:
        shifted = [sum(n * 10**place for place, n in enumerate(order)) for order in (numbers, numbers[::-1])]
        if reached in (*shifted, sum(numbers[1:])):
            return
        unsure = unsure or not sum(numbers) < 5 * reached < 25 * sum(numbers)
    yield Equation(left, total.digits, rows[0].start, total.end, unsure)


def _partial_products(top: Row, by: Row, rows: Sequence[Row]) -> Iterator[Equation]:
    """Rows with no note, where there is one for each digit and most are right."""
    places = [(int(digit), place) for place, digit in enumerate(reversed(by.digits))]
    places = places if len(places) == len(rows) else [(digit, place) for digit, place in places if digit]
    if len(places) != len(rows) or any(row.note for row in rows):
        return

    def right(order: list[tuple[int, int]]) -> int:
        pairs = zip(order, rows, strict=True)
        return sum(is_shifted(int(top.digits) * digit, int(row.digits)) for (digit, _), row in pairs)

    order = max(places, places[::-1], key=right)
    for (digit, place), row in zip(order, rows, strict=True):
        padded = row.digits.endswith("0" * place) and len(row.digits) >= len(top.digits) + place
        left = f"{top.digits} × {digit * 10**place if padded else digit}"
        yield Equation(left, row.digits, row.start, row.end, 2 * right(order) < len(rows))


def _long_multiplication(top: Row, by: Row, groups: list[list[Row]]) -> Iterator[Equation]:
    whole, (rows, *below) = f"{top.digits} × {by.digits}", groups
    if len(rows) == 1 and not below:
        partial = len(by.digits) > 1 and len(rows[0].digits) < len(top.digits) + len(by.digits) - 1
        if not rows[0].note and not partial:
            yield Equation(whole, rows[0].digits, top.start, rows[0].end)
        return
    yield from _partial_products(top, by, rows)
    if below:
        total, product = below[0][0], int(top.digits) * int(by.digits)
        if abs(sum(int(row.digits) for row in rows) - product) * 5 < product:  # the rows have their zeros
            yield from _sum(rows, total)
        else:
            yield Equation(whole, total.digits, total.start, total.end)


def _open_sum(signs: str, rows: list[Row]) -> Iterator[Equation]:
    """A column with no rule: its total is its last row, or else the next number that the reply gives."""
    *above, last = rows
    if len(above) > 1 and sum(int(row.digits) for row in above) == int(last.digits):
        yield from _sum(above, last)
        return
    adds = any(row.sign == "+" for row in rows) or _ADDS.search(signs, max(0, rows[0].start - 100), rows[0].start)
    if adds and (found := _NEXT_NUMBER.match(signs, last.end)):
        total = Row("", digits_of(found["number"]), *found.span("number"), ruled=False, note="")
        if total.digits == last.digits:
            yield from _sum(above, last)
        elif int(total.digits) > max(int(row.digits) for row in rows):
            yield from _sum(rows, total)


def _equations(signs: str, block: list[Row], terms: set[str]) -> Iterator[Equation]:
    groups: list[list[Row]] = [[]]
    for row in block:
        groups += [[]] if row.ruled else []
        groups[-1].append(row)
        if noted := _NOTED.match(row.note):
            yield Equation(f"{digits_of(noted[1])} × {digits_of(noted[2])}", row.digits, row.start, row.end)
    head = groups[0]
    if len(head) == 2 and (head[1].sign == "×" or {row.digits for row in head} <= terms):
        if len(groups) > 1:
            yield from _long_multiplication(head[0], head[1], groups[1:])
    elif len(groups) == 1:
        yield from _open_sum(signs, head)
    else:
        for rows, (total, *_) in pairwise(groups):
            yield from _sum(rows, total)


def in_columns(text: Text, signs: str, terms: set[str]) -> tuple[list[Equation], list[Span]]:
    """The equations, and the places of the columns that hold them."""
    blocks = [block for block in _blocks(text, signs) if len({row.digits for row in block}) > 1]
    found = [equation for block in blocks for equation in _equations(signs, block, terms)]
    return found, [(block[0].start, block[-1].end) for block in blocks]
