"""A DeepEval test run: single test cases, and conversations."""

from typing import Any

from ..entries import Found, Note, dig, first
from ..rows import Rejected
from . import conversations
from .messages import Message, are_messages, message


def run_in(record: dict[str, Any]) -> dict[str, Any] | None:
    run = record.get("testRunData", record)
    return run if isinstance(run, dict) and ("testCases" in run or "conversationalTestCases" in run) else None


def cases_of(run: dict[str, Any]) -> list[Any]:
    return [*(run.get("testCases") or ()), *(run.get("conversationalTestCases") or ())]


def _messages(case: dict[str, Any]) -> list[Message]:
    return [Message("user", case["input"]), Message("assistant", case["actualOutput"])]


def entries(number: int, case: dict[str, Any], run: dict[str, Any]) -> Found:
    yield Note("Read as a DeepEval run: 'input' is the question, and 'actualOutput' is the reply.")
    settings = {name.lower(): value for name, value in (run.get("hyperparameters") or {}).items()}
    about = settings.get("model") or dig(run, "model"), settings.get("temperature")
    if turns := first(case, "turns", "testCases"):  # older runs hold a test case for each turn
        said = [*map(message, turns)] if are_messages(turns) else [one for turn in turns for one in _messages(turn)]
        yield from conversations.entries(number, [said], *about)
    elif case.get("actualOutput") is None:
        yield Rejected(number, "it has no reply.")
    else:
        question, reply = _messages(case)
        yield conversations.entry_for(number, [question], reply, *about)
