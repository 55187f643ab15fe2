"""A table's other columns, as the risk factors of its rows."""

import re
from collections.abc import Collection, Mapping

import pandas as pd

from ...errors import SnowlabError
from ..cells import Cell, has_decimal_comma, typed
from ..columns import Record
from .roles import LONGEST_LEVEL, MAX_FACTORS, factor_name
from .row import text_of

_IDENTIFIER = re.compile(
    r"(?:.*_)?(?:id|uid|uuid|qid)|id_.*|(?:own_)?(?:index|idx|row|no|nr|(?:row|question)_(?:no|number))"
)


def unusable(name: str, values: Collection[object]) -> str | None:
    """Why a column cannot be a risk factor, given its value for each question that has one."""
    distinct = set(values)
    if len(distinct) == 1:
        return f"{name} has one value throughout, so it is no risk factor."
    named = _IDENTIFIER.fullmatch(name) or (len(values) > 9 and all(isinstance(value, str) for value in distinct))
    return f"{name} only names the rows, so it is no risk factor." if named and len(distinct) == len(values) else None


def _cell(value: object) -> Cell:
    return float(value) if isinstance(value, float) and value == value else text_of(value)


def _kept(value: object) -> int | float | str:
    return (int(value) if value.is_integer() else value) if isinstance(value, float) else str(value)


def factors_in(
    records: Mapping[int, Record], taken: Collection[str | None], notes: list[str]
) -> dict[int, dict[str, int | float | str]]:
    """By row number. A blank cell gives its row no value."""
    names = [name for name in dict.fromkeys(name for row in records.values() for name in row) if name not in taken]
    if len(names) > MAX_FACTORS:
        raise SnowlabError(f"The table has {len(names):,} other columns, and the limit is {MAX_FACTORS}. Remove some.")
    columns = {name: [_cell(row.get(name)) for row in records.values()] for name in names}
    commas = any(has_decimal_comma(cell) for cells in columns.values() for cell in cells[:200])
    found: dict[int, dict[str, int | float | str]] = {number: {} for number in records}
    kinds = []
    for name, cells in columns.items():
        if re.fullmatch(r"|unnamed_\d+", name):
            notes += ["A column with no name is left out."] * any(cell != "" for cell in cells)
            continue
        nested = any(isinstance(row.get(name), list | dict) for row in records.values())
        if nested or max(len(str(cell)) for cell in cells) > LONGEST_LEVEL:
            notes.append(f"{name} is left out: it holds {'lists or objects' if nested else 'long text'}.")
            continue
        try:
            column = typed(pd.Series(cells, list(records), object, name), notes, commas=commas).dropna()
        except SnowlabError as error:
            notes.append(f"{name} is left out. {error}")
            continue
        if column.empty:
            notes.append(f"{name} is left out: it is empty.")
            continue
        if (kept := factor_name(name, names)) != name:
            notes.append(f"{name} is kept as {kept}, since results have a column of that name.")
        for number, value in zip(column.index, column, strict=True):
            found[number][kept] = _kept(value)
        if why := unusable(kept, list(column)):
            notes.append(why)
        else:
            blank = f", {len(cells) - len(column):,} blank" * (len(column) < len(cells))
            kinds.append(f"{kept} ({'number' if column.dtype == float else f'{column.nunique():,} categories'}{blank})")
    if kinds:
        notes.append(f"Risk factors: {', '.join(kinds)}.")
    return found
