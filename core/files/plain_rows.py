"""Rows of a question and a reply under any column names: spreadsheets, Alpaca, and what people's scripts write."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..datasets import DATASETS
from .columns import Record, choose, is_reply_name
from .entries import Choices, Found, failed, first
from .logs.conversations import entry_for
from .logs.messages import ENDINGS, Message, are_messages, message, prompt_messages, replies_in
from .questions.replied import OwnRows
from .rows import Rejected, column_name

_COUNTS = ("answer_token", "completion_tokens", "output_tokens", "tokens_out")  # the first is LLMDrift's
_LIMITS = ("max_tokens", "max_new_tokens", "max_output_tokens", "max_completion_tokens")


def _named(written: Record) -> Record:
    row = {column_name(name): value for name, value in written.items()}
    for dataset in DATASETS.values():
        row = dataset.plain_row(row)
    return row


def _ended(record: Record) -> Any:
    count, limit = (str(first(record, *names)).removesuffix(".0") for names in (_COUNTS, _LIMITS))
    flagged = str(first(record, "truncated", "is_truncated", "cut_off")).strip().lower() in ("true", "1", "1.0", "yes")
    return (
        "length" if flagged else first(record, *ENDINGS) or ("length" if count.isdecimal() and count == limit else None)
    )


def _replies(cell: Any) -> list[Message] | None:
    """A cell holds text, an API's response, messages, or a list of several replies."""
    if isinstance(cell, str):
        return [Message("assistant", cell)]
    if isinstance(cell, dict):
        return replies_in(cell) or None
    if are_messages(cell):
        return [one for one in map(message, cell) if one.role == "assistant"][-1:] or None
    return None


class Table:
    def __init__(self, name: str, top: Sequence[Record], choices: Choices) -> None:
        records = [*map(_named, top)]
        self._columns = choose(name, records, choices)
        self._own = OwnRows(name, records, self._columns, choices)
        self._may_be_key = self._columns.reply == ("answer",) and not choices.reply_column
        self._known = {column_name(name) for record in top for name in record}

    def _prompt(self, record: Record) -> list[Message]:
        question = first(record, *self._columns.question)
        if self._columns.joined:
            question = "\n".join(str(part) for part in (record.get("instruction"), question) if part)
        system, history = first(record, "system", "system_prompt"), record.get("history")
        pairs = [pair for pair in history if isinstance(pair, list)] if isinstance(history, list) else []
        asked = prompt_messages(question)
        return [
            *([Message("system", system)] if isinstance(system, str) else []),
            *(Message(*said) for pair in pairs for said in zip(("user", "assistant"), pair, strict=False)),
            *(asked[:-1] if asked[-1].role == "assistant" else asked),  # which is the key, or the reply once more
        ]

    def entries(self, number: int, written: Record) -> Found:
        yield self._columns.note
        record = _named(written)
        prompt, ended = self._prompt(record), _ended(record)
        if not any(one.role == "user" and one.text.strip() for one in prompt):
            yield Rejected(number, "it has no question.")
            return
        if self._may_be_key and (rival := next(filter(is_reply_name, record.keys() - self._known), None)):
            yield Rejected(number, f"it has {rival!r} beside 'answer', unlike the first rows. Name the reply's column.")
            return
        held = next((record[name] for name in self._columns.reply if name in record), None)
        reasoning = first(record, "reasoning_content", "reasoning", "thinking")
        for cell in (held or [None]) if isinstance(held, list) and not are_messages(held) else [held]:
            if not cell and isinstance(error := record.get("error"), str | dict) and error:
                yield failed(number, error)
            elif (replies := _replies(cell)) is None:
                yield Rejected(number, "it has no reply." if cell is None else f"its reply is not text: {cell!r:.40}.")
            else:
                for reply in replies:
                    thought = reply.reasoning or (reasoning if isinstance(reasoning, str) else "")
                    told = reply._replace(ended=reply.ended or ended, reasoning=thought)
                    model = first(record, "model", "model_name", "generator")
                    entry = entry_for(number, prompt, told, model, record.get("temperature"))
                    yield replace(entry, brought=self._own.brought(record, entry.question.strip()))
