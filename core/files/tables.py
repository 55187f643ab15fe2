"""Tables to regress on: a user's own, and FActScore's facts. Whatever is left out or recoded is named in a note."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ..errors import SnowlabError
from .cells import Cell, flag, has_decimal_comma, is_missing, is_word, listed, typed, written
from .fetch import FACTS, identify, sources
from .rows import column_name
from .sheets import read_grid

_BANDS = ("very rare", "rare", "medium", "freq", "very freq")
_LABELS = ("model", "question")
_UNNAMED = re.compile(r"|unnamed_\d+(?:_\d+)*")
_IDENTIFIER = re.compile(r"(?:.*_)?id|id_.*")
_COUNTER = re.compile(r"index|idx|level_0|row(?:_?(?:id|no|num|number|names?))?|no|nr|obs|1")
_SUMMARY = re.compile(
    r"(?:.{1,30} )?(?:(?:sub)?totals?|sum|average|avg|mean|median|sd|std|stdev|count|min|max|overall|all"
    r"|summe|gesamt|mittelwert|moyenne|promedio)\b.{0,20}",
    re.I,
)


@dataclass(frozen=True)
class Table:
    rows: pd.DataFrame  # indexed by row number
    faults: dict[str, str]  # columns that cannot be used, and why
    notes: list[str]
    identifiers: list[str]  # numbers that name rows, and measure nothing
    sheets: tuple[str, ...]


def _named(raw: pd.DataFrame, header: Sequence[Cell], notes: list[str]) -> pd.DataFrame:
    columns: dict[str, pd.Series] = {}
    for i, heading in enumerate(header):
        name = column_name(written(heading)[:100])
        if _UNNAMED.fullmatch(name):
            if (raw[i] != "").any():
                notes.append(f"Column {i + 1} is left out: it has no name{', like an index' * (i == 0)}.")
        elif all(map(is_missing, raw[i])):
            notes.append(f"{name} is left out: it is empty.")
        else:
            if name in columns:
                notes.append(f"Two columns are named {name}. Column {i + 1} is read as {name}_{i + 1}.")
            while name in columns:
                name = f"{name}_{i + 1}"
            columns[name] = raw[i]
    return pd.DataFrame(columns)


def _summaries(raw: pd.DataFrame) -> dict[int, str]:
    """Rows such as a total. "Average" may be a true level too, so the row must also be unlike the others."""
    labels: dict[int, tuple[int, str]] = {}
    for i in range(raw.shape[1]):
        words = [cell for cell in raw[i].unique() if isinstance(cell, str) and _SUMMARY.fullmatch(cell)]
        labels |= {number: (i, raw[i][number]) for number in raw.index[raw[i].isin(words)]}
    plain = raw.drop(index=list(labels))
    if not labels or plain.empty:
        return {}
    given = {i: [cell for cell in plain[i].unique() if not is_missing(cell)] for i in range(raw.shape[1])}
    flags = [i for i, cells in given.items() if cells and all(flag(cell) is not None for cell in cells)]
    numbers = [i for i, cells in given.items() if cells and not any(map(is_word, cells))]
    odd = raw.loc[list(labels), flags].map(lambda cell: flag(cell) is None and not is_missing(cell)).any(axis=1)
    last = plain.index[-1]
    return {
        number: label
        for number, (i, label) in sorted(labels.items())
        if odd[number]
        or (i in numbers and len(labels) < len(raw) / 5)
        or (number > last and len(label.split()) == 1 and (raw[i] == label).sum() == 1)
    }


def _data(raw: pd.DataFrame, header: Sequence[Cell], notes: list[str]) -> pd.DataFrame:
    """Without the rows that are no observations."""
    if len(repeats := raw.index[(raw == list(header)).all(axis=1)]):
        notes.append(f"Rows that repeat the header are left out: {listed(repeats)}.")
    lone = raw[(raw != "").sum(axis=1) == 1]
    if remarks := [number for number, *cells in lone.itertuples() if any(map(is_word, cells))]:
        notes.append(f"Rows that hold only a remark are left out: {listed(remarks)}.")
    raw = raw.drop(index=[*repeats, *remarks])
    if summaries := _summaries(raw):
        notes.append(f"Rows that sum up others are left out: {listed(f'{n} ({s})' for n, s in summaries.items())}.")
    return raw.drop(index=list(summaries))


def _identifiers(table: pd.DataFrame, notes: list[str]) -> list[str]:
    found = []
    for name, column in table.select_dtypes("number").items():
        counter = _COUNTER.fullmatch(str(name)) and column.is_unique and (column % 1 == 0).all()
        if counter or (_IDENTIFIER.fullmatch(str(name)) and not column.dropna().isin((0, 1)).all()):
            found.append(str(name))
        elif len(column) > 9 and (column.diff().iloc[1:] == 1).all():
            notes.append(f"{name} counts the rows. If it is only an index, leave it out of the factors.")
    if found:
        notes.append(f"Numbers that only name rows are no factors unless chosen: {listed(found)}.")
    return found


def read_table(name: str, content: bytes, sheet: str | None = None) -> Table:
    grid = read_grid(name, content, sheet)
    if not grid.rows or not grid.header:
        raise SnowlabError(f"{name} has no rows.")
    notes, width = grid.notes, len(grid.header)
    padded = [row + [""] * (width - len(row)) for row in grid.rows.values()]
    raw = pd.DataFrame(padded, pd.Index(list(grid.rows), name="row"), dtype=object)
    raw = _named(_data(raw, grid.header, notes), grid.header, notes)
    if raw.empty:
        raise SnowlabError(" ".join([f"{name} has no rows.", *notes]))
    commas = any(map(has_decimal_comma, raw.head(200).to_numpy().flat))
    columns, faults = {}, {}
    for column in raw.columns:
        try:
            columns[column] = typed(raw[column], notes, labels=column in _LABELS, commas=commas)
        except SnowlabError as error:
            faults[column] = str(error)
    table = pd.DataFrame(columns)
    return Table(table, faults, notes, _identifiers(table, notes), grid.sheets)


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
