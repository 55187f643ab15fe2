"""garak's report.jsonl. It writes each attempt twice: once answered, and again once scored."""

from collections.abc import Iterable, Iterator
from typing import Any

from .entries import Entry
from .files import Rejected, Row


def _text(message: Any) -> Any:
    """Older reports hold strings. Newer ones hold messages, and conversations of them."""
    if isinstance(message, dict) and "turns" in message:
        return _text([turn["content"] for turn in message["turns"] if turn["role"] == "user"][-1])
    return message["text"] if isinstance(message, dict) else message


def entries(rows: Iterable[Row | Rejected]) -> Iterator[Entry | Rejected]:
    model: str | None = None
    attempts: dict[str, Row] = {}
    for row in rows:
        if isinstance(row, Rejected):
            yield row
        elif not isinstance(row.record, dict) or "entry_type" not in row.record:
            yield Rejected(row.number, "it is no entry of a garak report.")
        elif row.record["entry_type"] == "start_run setup":
            names = (
                row.record.get(f"plugins.{key}") for key in ("target_name", "model_name", "target_type", "model_type")
            )
            model = next((str(name) for name in names if name), None)
        elif row.record["entry_type"] == "attempt":
            attempts[str(row.record.get("uuid", row.number))] = row
    for number, attempt in attempts.values():
        try:
            question, outputs = _text(attempt["prompt"]), [_text(output) for output in attempt["outputs"]]
        except (KeyError, TypeError, IndexError) as error:
            yield Rejected(number, f"it is not a garak attempt that we can read ({error!r}).")
            continue
        for output in outputs or [None]:
            if isinstance(question, str) and isinstance(output, str):
                yield Entry(number, question, output, model)
            else:
                yield Rejected(number, "the attempt has no reply: its call failed.")
