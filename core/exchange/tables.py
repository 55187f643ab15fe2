"""Tables to regress on: a user's own, and FActScore's facts."""

import json
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..errors import SnowlabError
from .fetch import FACTS, identify, sources
from .files import Header, Rejected, column_name, read_rows

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "?", "inf", "-inf"}
_FLAGS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?")
_BANDS = ("very rare", "rare", "medium", "freq", "very freq")


def _names_columns(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """A header is as wide as the rows under it, where a title is narrower."""
    widths = sorted(sum(map(bool, other)) for other in below if any(other))
    named = [cell for cell in row if cell]
    return len(named) >= max(2, widths[len(widths) // 2] - 1 if widths else 2) and not all(
        c[0].isdigit() for c in named
    )


ANY_COLUMNS = Header(_names_columns, "it needs a row of column names, with at least two")


def _typed(name: str, cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """Numbers where every cell is one. A column that is nearly all numbers has a slip in it, and is no category."""
    written = cells.map(lambda cell: "" if cell is None else str(cell).strip())
    plain = written.str.lower().str.replace("−", "-")
    given = plain[~plain.isin(_MISSING)]
    if given.isin(_FLAGS).all():
        given = given.map(_FLAGS).astype(str)
    given = given.str.replace(r"(?<=\d)[ \xa0\u202f](?=\d{3}\b)", "", regex=True)
    marked = given[given.str.fullmatch(r"[-+]?\d+[.,]\d+")]
    if len(marked) and marked.str.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}").all():
        among_hundreds = given.str.fullmatch(r"[-+]?\d{3}").any()
        if among_hundreds or "," in marked.iloc[0]:
            cell = f"Row {marked.index[0]}: {name} is {marked.iloc[0]}"
            raise SnowlabError(f"{cell}: thousands or a decimal? Remove the mark, or write four decimals.")
    given = given.mask(given.index.isin(marked.index), given.str.replace(",", "."))
    numeric = given.str.fullmatch(_NUMBER)
    if numeric.all():
        return given.astype(float).reindex(cells.index)
    if numeric.mean() > 0.7:
        row = numeric.index[~numeric][0]
        raise SnowlabError(f"Row {row}: {name} is {written[row][:30]!r}, among numbers. Correct it, or leave it empty.")
    return written.where(cells.index.isin(given.index)).astype("category")


def read_table(name: str, content: bytes) -> tuple[pd.DataFrame, dict[str, str]]:
    """The table, indexed by row number, and why any column of it cannot be used."""
    records = {}
    for row in read_rows(name, content, ANY_COLUMNS):
        if isinstance(row, Rejected) or not isinstance(row.record, dict):
            raise SnowlabError(str(row) if isinstance(row, Rejected) else f"Row {row.number}: it is not an object.")
        records[row.number] = {column_name(key): value for key, value in row.record.items() if column_name(key)}
    if not records:
        raise SnowlabError(f"{name} has no rows.")
    raw, columns, faults = pd.DataFrame(list(records.values()), list(records), dtype=object), {}, {}
    for column in raw.columns:
        try:
            columns[column] = _typed(column, raw[column])
        except SnowlabError as error:
            faults[column] = str(error)
    return pd.DataFrame(columns), faults


def factscore_facts() -> pd.DataFrame:
    """A row for each fact that people labelled supported or not. Those that they found irrelevant are left out."""
    source, rows = sources()[FACTS], []
    for file in source.files:
        path = source.folder / file.name
        if not path.exists() or not identify(content := path.read_bytes()):
            raise SnowlabError(f"FActScore is not here yet. Fetch it on the Data page, or run: snowlab fetch {FACTS}")
        for biography in map(json.loads, content.splitlines()):
            for sentence, labels in enumerate(biography["annotations"] or (), 1):
                rows += [
                    {
                        "model": path.stem,
                        "biography": biography["topic"],
                        "hallucinated": float(fact["label"] == "NS"),
                        "frequency_band": _BANDS.index(biography["cat"][0]) + 1,
                        "sentence": sentence,
                        "region": biography["cat"][1],
                        "reply_length": len(biography["output"]),
                    }
                    for fact in labels["human-atomic-facts"] or ()
                    if fact["label"] in ("S", "NS")
                ]
    return pd.DataFrame(rows).astype(dict.fromkeys(("model", "biography", "region"), "category"))
