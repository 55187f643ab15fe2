"""From any file that we take to graded trials. `grade`, `import`, `fetch` and the uploader all read through here."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any

from ..errors import SnowlabError
from ..records import Recipe, valid_text
from ..tasks.examples import recognise
from ..tasks.grading import grade_reply
from . import garak_report, proofwriter
from .entries import Entry, temperature_of
from .export import from_cell
from .files import NO_COLUMNS, QUESTION_NAMES, RESPONSE_NAMES, Content, Rejected, Row, column_name, read_rows
from .own_exports import Read as Read
from .own_exports import is_ours, read_ours


def _first(record: dict[str, Any], names: tuple[str, ...]) -> Any:
    return next((record[name] for name in names if name in record), None)


def _plain(number: int, written: dict[str, Any]) -> Iterator[Entry | Rejected]:
    record = {column_name(name): value for name, value in written.items()}
    if "controlled_snowball" in record:  # our own CSV, whose cells may be guarded
        record = {name: from_cell(value) if isinstance(value, str) else value for name, value in record.items()}
    record = proofwriter.as_plain(record)
    question = _first(record, QUESTION_NAMES)
    replies = record.get("self_evaluations", _first(record, RESPONSE_NAMES))  # SAC3 has ten for each question
    if not isinstance(question, str) or not question.strip():
        yield Rejected(number, "it has no question.")
        return
    tokens, limit = (str(record.get(name, "")) for name in ("answer_token", "max_tokens"))  # LLMDrift's
    truncated = (
        str(record.get("truncated")).strip().lower() in ("true", "1", "yes")
        or _first(record, ("finish", "finish_reason")) == "length"
        or (tokens.isdecimal() and tokens == limit)
    )
    model = str(_first(record, ("model", "model_name")) or "").strip() or None
    for reply in (replies or [None]) if isinstance(replies, list) else [replies]:
        if isinstance(reply, str):
            temperature = temperature_of(record.get("temperature"))
            yield Entry(number, question, reply, model, temperature, "length" if truncated else None)
        else:
            yield Rejected(number, "it has no reply." if reply is None else f"its reply is not text: {reply!r:.40}.")


def _entries(rows: Iterator[Row | Rejected]) -> Iterator[Entry | Read | Rejected]:
    for row in rows:
        if isinstance(row, Rejected):
            yield row
        elif not isinstance(record := row.record, dict):
            yield Rejected(row.number, f"it is not an object: {NO_COLUMNS}.")
        elif "entry_type" in record:
            yield from garak_report.entries(chain([row], rows))
        elif isinstance(record.get("eval"), dict):
            from . import inspect_log

            yield from inspect_log.entries(record)
        elif is_ours(record):
            yield read_ours(row.number, record)
        else:
            yield from _plain(row.number, record)


def read_trials(
    name: str, content: Content, model: str | None = None, recipe: Recipe = "own"
) -> Iterator[Read | Rejected]:
    """A trial or a reason for each row, in order. `model` stands in where the file names none."""
    if halogen := re.match(r"(.+)_yesno_response_AU\b", name):
        model = model or halogen[1]
    model = model or proofwriter.model_of(name)
    repeats: Counter[tuple[Any, ...]] = Counter()
    empty = True
    for entry in _entries(read_rows(name, content)):
        empty = False
        if not isinstance(entry, Entry):
            yield entry
            continue
        question, response = (
            valid_text(text).replace("\r\n", "\n") for text in (entry.question.strip(), entry.response)
        )
        same = question, entry.model, entry.temperature
        try:
            trial = grade_reply(
                recognise(question, recipe),
                response,
                origin="imported",
                model=valid_text(entry.model or model or "unknown"),
                temperature=entry.temperature,
                finish=entry.finish,
                reasoning=valid_text(entry.reasoning),
                repeat=repeats[same],
            )
        except SnowlabError as error:
            yield Rejected(entry.number, str(error))
        else:
            repeats[same] += 1
            yield Read(entry.number, trial)
    if empty:
        raise SnowlabError(f"{name} has no rows of questions and replies.")
