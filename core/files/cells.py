"""What a column's cells mean: numbers as people write them, yes and no, categories, and marks for a missing value."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from math import isfinite
from typing import Any, NamedTuple
from unicodedata import normalize

import pandas as pd

from ..errors import SnowlabError

Cell = str | float  # text is stripped, and "" is an empty cell. A float was a number in a workbook or in JSON
# R, pandas, SQL, SPSS, Stata and SAS, and a spreadsheet's errors in any language.
_MISSING = re.compile(r"|n[./]?a\.?|<na>|nan|nat|null|\\n|[-–—]+|\?|\.+|\.[a-z_]|#n/?[adv]|#\S{2,12}[!?]", re.I)
_NO_NUMBER = re.compile(r"none|nil|missing|undefined|[-+]?inf(?:inity)?", re.I)  # but a level, among words
_FLAGS = {
    **dict.fromkeys(("1", "true", "yes", "y", "t", "wahr", "vrai", "verdadero"), 1.0),
    **dict.fromkeys(("0", "false", "no", "n", "f", "falsch", "faux", "falso"), 0.0),
}
_UNIT = r"[%$€£¥₹]|usd|eur|gbp|chf"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?)(?P<before>{_UNIT})? ?(?P<open>\()?(?P<inner>{_UNIT})? ?(?P<minus>-?)"
    rf"(?P<digits>[.,]?\d(?:[\d.,' ]*[\d.])?)(?P<power>e[-+]?\d{{1,3}})? ?(?P<after>{_UNIT})?(?(open)\))"
    rf"(?P<last>-?) ?(?P<outer>{_UNIT})?"
)
_WITH_DECIMAL = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d+)?"),
}
_PLAIN_SIGNS = str.maketrans("−–’\xa0\u202f\u2009", "--'   ")
_CODES = {sign * (10.0**digits - 1) for sign in (1, -1) for digits in range(2, 7)} | {-9.0}


class _Number(NamedTuple):
    values: dict[str, float]  # by each decimal mark with which it can be read
    unit: str = ""
    form: str = ""  # what is unusual in how it is written

    @property
    def doubtful(self) -> bool:
        return len(set(self.values.values())) > 1


def _number(cell: Cell) -> _Number | None:
    if not isinstance(cell, str):
        return _Number(dict.fromkeys(".,", cell)) if isfinite(cell) else None
    if len(cell) > 40 or not (found := _NUMBER.fullmatch(cell.lower().translate(_PLAIN_SIGNS))):
        return None
    digits, unit = found["digits"], "".join(filter(None, found.group("before", "inner", "after", "outer")))
    minuses = sum(part in ("-", "(") for part in found.group("sign", "open", "minus", "last"))
    power = int((found["power"] or "e0")[1:]) - 2 * (unit == "%")
    values = {
        mark: float("-" * minuses + re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".") + f"e{power}")
        for mark, pattern in _WITH_DECIMAL.items()
        if minuses < 2 and pattern.fullmatch(digits)
    }
    if unit in ("$", "£") and "," in digits and "." in values:
        values = {".": values["."]}
    form = "minus" if found["open"] or found["last"] else "marks" * bool(re.search(r"[,' ]", digits))
    return _Number(values, unit, form) if values and all(map(isfinite, values.values())) else None


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_MISSING.fullmatch(cell))


def flag(cell: Cell) -> float | None:
    """1 or 0, for a cell that can be an outcome."""
    if isinstance(cell, str) and cell.lower() in _FLAGS:
        return _FLAGS[cell.lower()]
    number = _number(cell)
    value = next(iter(number.values.values())) if number else None
    return value if value in (0, 1) else None


def is_word(cell: Cell) -> bool:
    """Whether it could name a column."""
    if not isinstance(cell, str) or is_missing(cell) or _number(cell):
        return False
    return len(cell) == 1 or cell.lower() not in _FLAGS


def has_decimal_comma(cell: Cell) -> bool:
    return bool((number := _number(cell)) and "." not in number.values)


def written(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def listed(things: Iterable[object], most: int = 8) -> str:
    words = [str(thing)[:40] for thing in things]
    return ", ".join(words[:most]) + f" and {len(words) - most:,} more" * (len(words) > most)


def _at(cells: "pd.Series[Any]", cell: Cell) -> str:
    return f"Row {cells.index[cells == cell][0]}: {cells.name} is {written(cell)[:30]!r}"


def _values(cells: "pd.Series[Any]", numbers: Mapping[Cell, _Number], commas: bool) -> dict[Cell, float]:
    """1,234 and 1.234 are read as the rest of their column is written."""
    marks = {mark for number in numbers.values() if len(number.values) == 1 for mark in number.values}
    doubtful = [cell for cell, number in numbers.items() if number.doubtful]
    if doubtful and len(marks) != 1:
        hundreds = any(re.fullmatch(r"[-+]?\d{3}", written(cell)) for cell in numbers)
        if marks or commas or hundreds or any("," in written(cell) for cell in doubtful):
            raise SnowlabError(
                f"{_at(cells, doubtful[0])}: thousands or a decimal? Remove the mark, or write four decimals."
            )
    mark = min(marks, default=".")
    return {cell: number.values.get(mark, max(number.values.values())) for cell, number in numbers.items()}


def _quantities(
    cells: "pd.Series[Any]", numbers: Mapping[Cell, _Number], commas: bool, notes: list[str]
) -> dict[Cell, float]:
    values = _values(cells, numbers, commas)
    units = {number.unit: cell for cell, number in reversed(list(numbers.items())) if values[cell]}
    if len(units) > 1 and ("%" in units or len(units.keys() - {""}) > 1):
        first, second = list(units.values())[:2]
        raise SnowlabError(f"{_at(cells, first)}, and another is {written(second)!r}. Write them all in one unit.")
    unusual = {number.form or number.unit: cell for cell, number in reversed(list(numbers.items()))}
    if examples := [f"{cell} is read as {written(values[cell])}" for form, cell in unusual.items() if form]:
        notes.append(f"In {cells.name}, {listed(examples)}, and others likewise.")
    rest = set(values.values()) - _CODES
    for code in sorted(_CODES.intersection(values.values())) if len(rest) > 1 else ():
        low, high = min(rest), max(rest)
        if code < 0 <= low or not low - 3 * (high - low) <= code <= high + 3 * (high - low):
            notes.append(
                f"{cells.name} holds {code:.0f}, far from its other values, and that is fitted as a number. "
                "If it marks a missing value, empty those cells."
            )
    return values


def _levels(name: object, given: Iterable[Cell], notes: list[str]) -> dict[Cell, str]:
    levels = {cell: written(cell) for cell in given}
    spelt: dict[str, str] = {}
    for level in levels.values():
        if (other := spelt.setdefault("".join(normalize("NFKC", level).casefold().split()), level)) != level:
            notes.append(
                f"In {name}, {other[:30]!r} and {level[:30]!r} are kept apart. If they are one, spell them so."
            )
            break
    return levels


def typed(cells: "pd.Series[Any]", notes: list[str], *, labels: bool = False, commas: bool = False) -> "pd.Series[Any]":
    """Numbers where every cell is one. A column that is nearly all numbers has a slip in it, and is no category.

    `labels` keeps even numbers as names. `commas` says that the table has decimal commas elsewhere.
    """
    counts: Counter[Cell] = Counter(cells)
    given = [cell for cell in counts if not is_missing(cell)]
    read = {cell: _number(cell) for cell in given if not _NO_NUMBER.fullmatch(written(cell))}
    numbers = {cell: number for cell, number in read.items() if number}
    words = [cell for cell in read if cell not in numbers]
    share = sum(counts[cell] for cell in numbers) / max(1, sum(counts[cell] for cell in read))
    meanings: Mapping[Cell, object]
    # A float cannot tell such long whole numbers apart, and they are names in any case.
    if labels or not read or all(re.fullmatch(r"\d{17,}", written(cell)) for cell in read):
        meanings, kind = _levels(cells.name, given, notes), "category"
    elif not words:
        meanings, kind = _quantities(cells, numbers, commas, notes), "float"
    elif all(flag(cell) is not None for cell in read):
        meanings, kind = {cell: flag(cell) for cell in read}, "float"
        notes.append(f"In {cells.name}, {listed(f'{cell} is read as {flag(cell):.0f}' for cell in words)}.")
    elif share > 0.7:
        raise SnowlabError(f"{_at(cells, words[0])}, among numbers. Correct it, or leave it empty.")
    else:
        meanings, kind = _levels(cells.name, given, notes), "category"
        if share > 0.2:
            notes.append(f"{_at(cells, words[0])}, so its numbers too are read as categories.")
    if marks := [f"{written(cell)} ({n:,})" for cell, n in counts.items() if cell != "" and cell not in meanings]:
        notes.append(f"In {cells.name}, these are read as missing: {listed(marks)}.")
    return pd.Series([meanings.get(cell) for cell in cells], cells.index, kind)
