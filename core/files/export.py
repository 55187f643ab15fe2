"""Trials as JSON Lines, which come back whole, and as CSV, for a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..records import Run, Trial

RUN_KEY = "run_record"  # on an export's first line, so that every line is still a trial
_COLUMNS = (
    *(
        "id",
        "run",
        "task",
        "model",
        "verifier",
        "style",
        "temperature",
        "repeat",
        "recipe",
        "question",
        "truth",
        "flag",
    ),
    *("response", "finish", "opening", "answer", "outcome", "snowballed", "controlled_snowball", "hallucinated"),
    *("error", "read_by", "origin", "created", "starred", "note"),
)
# These follow the derived columns, so that no column of an earlier release moves.
_LATER_COLUMNS = (
    *("factors", "seed", "slot", "prompt", "prefill", "reasoning", "tokens_in", "tokens_out", "seconds"),
    *("source", "gold", "answer_text"),
    *("effort", "system", "reasoning_tokens"),
)
CSV_FIELDS = (*_COLUMNS, *_LATER_COLUMNS)
CSV_LEAVES_OUT = (
    "probes, labels, corrections, comments, audits, earlier turns, a mitigation's "
    "steps, token probabilities and settings"
)
_UTF8_MARK = "\ufeff"  # tells Excel the encoding
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def as_json(trial: Trial, **extra: Any) -> str:
    """One line. It is ASCII, so that no console's encoding and no Unicode line break can spoil it."""
    return json.dumps({**trial.model_dump(mode="json"), "condition": trial.condition, **extra})


def jsonl_lines(run: Run | None, trials: Iterable[Trial]) -> Iterator[str]:
    for i, trial in enumerate(trials):
        yield as_json(trial, **({RUN_KEY: run.model_dump(mode="json")} if run and i == 0 else {})) + "\n"


def to_cell(value: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    text = "" if value is None else json.dumps(value) if isinstance(value, dict) else str(value)
    return f"'{text}" if isinstance(value, str) and _FORMULA.match(text) else text


def from_cell(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _line(cells: Iterable[Any]) -> str:
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_ALL).writerow(map(to_cell, cells))
    return out.getvalue()


def csv_of(rows: Iterable[Mapping[str, object]]) -> str:
    """Any rows, with a column for each name that one of them has."""
    held = list(rows)
    header = list(dict.fromkeys(name for row in held for name in row))
    return "".join([_UTF8_MARK, _line(header), *(_line(map(row.get, header)) for row in held)])


def csv_lines(trials: Iterable[Trial]) -> Iterator[str]:
    header = [*_COLUMNS, "claims", "false_claims", "rejected_claims", "needs_review", *_LATER_COLUMNS]
    yield _UTF8_MARK + _line(header)
    for trial in trials:
        groups = trial.claims, trial.false_claims, [claim for claim in trial.claims if claim.rejected]
        listed = ("; ".join(f"{claim.kind}({', '.join(claim.about)})" for claim in claims) for claims in groups)
        first, later = ([getattr(trial, column) for column in columns] for columns in (_COLUMNS, _LATER_COLUMNS))
        yield _line([*first, *listed, trial.needs_review, *later])
