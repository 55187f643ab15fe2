"""Tells which format a file's rows are in, and hands each row to that format's module."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ..errors import SnowlabError
from .columns import choose, header_for, is_bare, is_reply_name
from .entries import Choices, Entry, Found, Note, dig
from .logs import (
    chat_archive,
    chatgpt_export,
    claude_export,
    conversations,
    deepeval_run,
    garak_report,
    promptfoo_results,
    reasoning_gym_results,
)
from .logs.batch_output import Batch, is_line
from .logs.lm_eval_samples import Samples
from .logs.messages import are_messages, is_message, message
from .own_exports import Read, is_ours, read_ours
from .plain_rows import Table
from .rows import NO_COLUMNS, WIDEST, Content, NoHeader, Rejected, Row, column_name, read_rows

_LOOK_AHEAD = 200  # the rows from which the columns are told


def _guarded(number: int, found: Found) -> Found:
    try:
        yield from found
    except (KeyError, TypeError, AttributeError, IndexError, ValueError) as error:
        yield Rejected(number, f"it is not laid out as this format's rows are ({error!r:.80}).")


def _is_chat(record: dict[str, Any]) -> bool:
    """Messages beside a column of replies are a table's prompt."""
    if (key := conversations.key_of(record)) is None:
        return False
    replies = [name for name in record if is_reply_name(column_name(name))]
    if is_message(last := record[key][-1]) and message(last).role == "user":
        return not replies
    return all(name == "answer" or not isinstance(record[name], str) or is_bare([record], name) for name in replies)


def _top(name: str, content: Content, rows: Iterator[Row | Rejected], choices: Choices) -> list[Row | Rejected]:
    """The first rows. A table whose header we do not know has its columns listed, for the user to choose from."""
    try:
        return list(islice(rows, _LOOK_AHEAD))
    except NoHeader as error:
        try:
            records = [row.record for row in islice(read_rows(name, content, WIDEST), 5) if isinstance(row, Row)]
        except SnowlabError:
            raise error from None
        if records:
            choose(name, records, choices)
        raise


class _File:
    def __init__(self, name: str, top: list[Row | Rejected], choices: Choices) -> None:
        self.name, self.choices = name, choices
        self.top = [row.record for row in top if isinstance(row, Row) and isinstance(row.record, dict)]
        self.batch, self.samples = Batch(name, choices.batch_input), Samples()
        self.table: Table | None = None

    def _tool(self, number: int, record: dict[str, Any]) -> Iterator[tuple[int, Found]] | None:
        """A tool's log may be one document, which numbers its own rows."""
        if isinstance(record.get("eval"), dict):
            from .logs import inspect_log

            return ((n, inspect_log.entries(n, one, record)) for n, one in enumerate(record.get("samples") or (), 1))
        if results := promptfoo_results.results_in(record):
            providers = dig(record, "config", "providers")
            return ((n, promptfoo_results.entries(n, one, providers)) for n, one in enumerate(results, 1))
        if results := reasoning_gym_results.results_in(record):
            asked = record.get("system_prompt"), self.choices.own_questions
            return ((n, reasoning_gym_results.entries(n, one, *asked)) for n, one in enumerate(results, 1))
        if run := deepeval_run.run_in(record):
            return ((n, deepeval_run.entries(n, one, run)) for n, one in enumerate(deepeval_run.cases_of(run), 1))
        if isinstance(record.get("mapping"), dict):
            found = chatgpt_export.entries(number, record)
        elif isinstance(record.get("chat_messages"), list):
            found = claude_export.entries(number, record)
        elif "resps" in record and "arguments" in record:
            found = self.samples.entries(number, record)
        elif promptfoo_results.is_result(record):
            found = promptfoo_results.entries(number, record)
        elif is_line(record):
            found = self.batch.entries(number, record)
        elif _is_chat(record):
            found = conversations.chat(number, record)
        else:
            return None
        return iter([(number, found)])

    def entries(self, number: int, record: dict[str, Any]) -> Found:
        if not (self.choices.question_column or self.choices.reply_column) and (parts := self._tool(number, record)):
            return chain.from_iterable(_guarded(*part) for part in parts)
        self.table = self.table or Table(self.name, [*self.top, record], self.choices)
        return _guarded(number, self.table.entries(number, record))


def read_entries(name: str, content: Content, choices: Choices) -> Iterator[Entry | Read | Note | Rejected]:
    rest = chat_archive.rows(name, content) or read_rows(name, content, header_for(choices))
    top = _top(name, content, rest, choices)
    rows, file = chain(top, rest), _File(name, top, choices)
    if top and len(file.top) == len(top) and all(map(is_message, file.top)) and not choices.reply_column:
        rows = chain([Row(1, [row.record for row in rows if isinstance(row, Row)])])  # the file is one conversation
    for row in rows:
        if isinstance(row, Rejected):
            yield row
            continue
        record = {"messages": row.record} if are_messages(row.record) else row.record
        if not isinstance(record, dict):
            yield Rejected(row.number, f"it is not an object: {NO_COLUMNS}.")
        elif "entry_type" in record:
            yield from garak_report.entries(chain([row], rows))
        elif is_ours(record):
            yield read_ours(row.number, record)
        else:
            yield from file.entries(row.number, record)
    yield from file.batch.left_over()
