"""The output of an OpenAI or Anthropic batch. Its questions are in the batch's input, under the same `custom_id`."""

from typing import Any

from ...errors import SnowlabError
from ..entries import Found, Note, dig, failed, first
from ..rows import Content, Rejected, read_rows
from .conversations import entry_for
from .messages import Message, prompt_messages, replies_in, text_of


class NeedsInput(SnowlabError):
    """The file is a batch's output, and its input was not given."""


def _request(record: Any) -> Any:
    return dig(record, "body") or dig(record, "params")


def is_line(record: dict[str, Any]) -> bool:
    held = (record.get(key) for key in ("response", "error", "result", "body", "params"))
    return "custom_id" in record and any(isinstance(value, dict) for value in held)


def _requests(content: Content) -> dict[str, Any]:
    requests: dict[str, Any] = {}
    for row in read_rows("The batch's input", content):
        if isinstance(row, Rejected) or not _request(row.record) or "custom_id" not in row.record:
            raise SnowlabError(f"Row {row.number} of the batch's input is no request with a custom_id and a body.")
        if requests.setdefault(str(row.record["custom_id"]), _request(row.record)) != _request(row.record):
            raise SnowlabError(f"Row {row.number} of the batch's input has the custom_id of an earlier request.")
    return requests


def _refuse_input(name: str, line: dict[str, Any]) -> None:
    if _request(line):
        raise SnowlabError(f"{name} is a batch's input, and holds no replies. Give the output first.")


def _body(line: dict[str, Any]) -> Any:
    return dig(line, "response", "body") or dig(line, "result", "message") or {}


def replies_of(name: str, number: int, line: dict[str, Any]) -> list[Message] | Rejected:
    _refuse_input(name, line)
    if (body := _body(line)).get("error") or not (replies := replies_in(body)):
        return failed(number, line.get("error") or body.get("error") or dig(line, "result", "error", "error"))
    return replies


class Batch:
    def __init__(self, name: str, batch_input: Content | None) -> None:
        self._name = name
        self._requests = None if batch_input is None else _requests(batch_input)
        self._unanswered = set(self._requests or ())

    def entries(self, number: int, line: dict[str, Any]) -> Found:
        _refuse_input(self._name, line)
        if self._requests is None:
            raise NeedsInput(f"{self._name} is a batch's output, and holds no questions. It needs the batch's input.")
        yield Note("Read as a batch's output, with the questions from its input.")
        self._unanswered.discard(key := str(line["custom_id"]))
        if (request := self._requests.get(key)) is None:
            yield Rejected(number, f"the batch's input has no request {key[:60]!r}.")
        elif isinstance(replies := replies_of(self._name, number, line), Rejected):
            yield replies
        else:
            system = Message("system", text_of(first(request, "instructions", "system")))
            prompt = [system, *prompt_messages(first(request, "messages", "input", "prompt"))]
            temperature = request.get("temperature", _body(line).get("temperature"))
            for reply in replies:
                yield entry_for(number, prompt, reply, reply.model or request.get("model"), temperature)

    def left_over(self) -> Found:
        if self._unanswered:
            yield Note("Requests of the batch's input with no line in this file", len(self._unanswered))
