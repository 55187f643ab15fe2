"""Questions for a batch API or another harness, and the replies that come back under the same ids."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, Literal, NamedTuple

from ..errors import SnowlabError
from ..records import Exchange
from ..request import Request
from .columns import Record, is_reply_name
from .entries import Choices, Entry, dig, first
from .export import from_cell, to_cell
from .formats import clean, finish_of
from .logs import batch_output
from .logs.conversations import entry_for
from .plain_rows import Table
from .rows import Content, Header, Rejected, Row, column_name, read_rows

Layout = Literal["batch", "jsonl", "csv"]
MOST_IN_A_BATCH = 50_000  # OpenAI's limit
_IN_A_BATCH = {"max_tokens": "max_completion_tokens", "effort": "reasoning_effort"}
_IDS = ("custom_id", "id")
_NEEDS = "it needs the column id, as in the exported questions, and a column of replies, such as response"
_HEADER = Header(lambda names, _: bool({*names} & {*_IDS}) and any(map(is_reply_name, names)), _NEEDS)
_TOP = 200  # the rows from which the column of replies is told


class Question(NamedTuple):
    id: str
    prompt: str
    model: str
    settings: dict[str, Any]  # temperature, and perhaps top_p, max_tokens and effort
    system: str | None = None


class Reply(NamedTuple):
    number: int
    id: str
    exchange: Exchange  # its prompt is the file's, where that has one
    model: str | None
    temperature: float | None


def _request(question: Question) -> dict[str, Any]:
    settings = {_IN_A_BATCH.get(name, name): value for name, value in question.settings.items()}
    body = {"model": question.model, "messages": Request(question.prompt, system=question.system).messages, **settings}
    return {"custom_id": question.id, "method": "POST", "url": "/v1/chat/completions", "body": body}


def _plain(question: Question) -> dict[str, Any]:
    system = {"system": question.system} if question.system else {}
    return {"id": question.id, "prompt": question.prompt, **system, "model": question.model, **question.settings}


def question_lines(questions: Sequence[Question], layout: Layout) -> Iterable[str]:
    if layout != "csv":
        return (json.dumps((_request if layout == "batch" else _plain)(one)) + "\n" for one in questions)
    rows, out = [*map(_plain, questions)], io.StringIO()
    columns = [*dict.fromkeys(chain.from_iterable(rows)), "response"]
    table = csv.DictWriter(out, columns, quoting=csv.QUOTE_ALL)
    table.writeheader()
    table.writerows({name: to_cell(value) for name, value in row.items()} for row in rows)
    return "\ufeff", out.getvalue()  # the mark tells Excel it is UTF-8


def _reply(entry: Entry, id_: Any, prompt: str = "", usage: Any = None) -> Reply | Rejected:
    try:
        finish = finish_of(entry.ended)
    except SnowlabError as error:
        return Rejected(entry.number, str(error))
    counts = [
        first(usage or {}, f"{a}_tokens", f"{b}_tokens") for a, b in (("prompt", "input"), ("completion", "output"))
    ]
    tokens_in, tokens_out = (count if isinstance(count, int) else None for count in counts)
    exchange = Exchange(
        prompt=clean(prompt),
        response=clean(entry.response),
        reasoning=clean(entry.reasoning),
        finish=finish,
        finish_reason=clean(entry.ended or "")[:80] if finish == "unknown" else "",
        tokens_in=tokens_in,
        tokens_out=tokens_out,
        via="imported",
    )
    return Reply(entry.number, str(id_).strip().lower(), exchange, entry.model, entry.temperature)


def _of_batch(name: str, number: int, line: Record) -> list[Reply | Rejected]:
    found = batch_output.replies_of(name, number, line)
    if isinstance(found, Rejected):
        return [found]
    usage = dig(line, "response", "body", "usage") or dig(line, "result", "message", "usage")
    return [_reply(entry_for(number, [], reply), line["custom_id"], usage=usage) for reply in found]


def _is_batch(record: Record) -> bool:
    """A harness of one's own may keep `custom_id`, and put plain text or an API's reply beside it."""
    wrapped = dig(record, "response", "body") or dig(record, "result", "type") or first(record, "body", "params")
    return batch_output.is_line(record) and bool(wrapped or ("response" in record and not record["response"]))


def _of_table(table: Table, number: int, record: Record) -> list[Reply | Rejected]:
    """The table takes the id for the question."""
    if not str(record["id"]).strip():
        return [Rejected(number, "it has no id.")]
    prompt = first(record, "prompt")
    return [
        _reply(found, record["id"], from_cell(prompt) if isinstance(prompt, str) else "")
        if isinstance(found, Entry)
        else found
        for found in table.entries(number, record)
        if isinstance(found, Entry | Rejected)
    ]


def _named(record: Record) -> Record:
    named = {column_name(name): value for name, value in record.items()}
    return {**named, "id": first(named, *_IDS) or ""}


def read_replies(name: str, content: Content, reply_column: str | None = None) -> Iterator[Reply | Rejected]:
    """From a batch's output, or from rows with an id and a reply."""
    chosen = Header(lambda names, _: bool({*names} & {*_IDS}) and column_name(reply_column) in names, _NEEDS)
    rows = read_rows(name, content, chosen if reply_column else _HEADER)
    if not (top := list(islice(rows, _TOP))):
        raise SnowlabError(f"{name} has no rows.")
    records = (row.record for row in top if isinstance(row, Row) and isinstance(row.record, dict))
    plain, table = [_named(record) for record in records if not _is_batch(record)], None
    if any(row["id"] and (reply_column or any(map(is_reply_name, row))) for row in plain):
        table = Table(name, plain, Choices("id", reply_column))
    elif len(plain) == len(top):
        raise SnowlabError(f"{name} cannot be used: {_NEEDS}.")
    for row in chain(top, rows):
        try:
            if isinstance(row, Rejected):
                yield row
            elif isinstance(row.record, dict) and _is_batch(row.record):
                yield from _of_batch(name, row.number, row.record)
            elif isinstance(row.record, dict) and table:
                yield from _of_table(table, row.number, _named(row.record))
            else:
                yield Rejected(row.number, "it has no id with a reply.")
        except (AttributeError, TypeError):
            yield Rejected(row.number, "its reply is not in a shape that we know.")
