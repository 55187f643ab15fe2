"""A result file of Reasoning Gym's evaluation: one task, asked of one model, which the file does not name."""

from dataclasses import replace
from typing import Any

from ..entries import Brought, Found, Note, failed, first
from .conversations import entry_for
from .messages import Message

_REPLIES = ("full_model_response", "best_full_model_response")


def _is_result(result: Any) -> bool:
    return (
        isinstance(result, dict)
        and "expected_answer" in result
        and not result.keys().isdisjoint(("completions", *_REPLIES))
    )


def results_in(record: dict[str, Any]) -> list[Any] | None:
    results = record.get("results")
    return results if isinstance(results, list) and any(map(_is_result, results)) else None


def entries(number: int, result: dict[str, Any], system: Any, own_questions: bool) -> Found:
    yield Note("Read as Reasoning Gym's results: 'question' is the question, and each 'full_model_response' a reply.")
    question, gold = result["question"].strip(), result.get("expected_answer")
    prompt = [Message("system", str(system or "")), Message("user", question)]
    brought = Brought(own_questions, question, gold=None if gold is None else str(gold), lacks_gold=gold is None)
    for completion in result.get("completions") or [result]:
        if completion.get("error") or all(completion.get(key) is None for key in _REPLIES):
            yield failed(number, completion.get("error"))
        else:
            reply = Message("assistant", first(completion, *_REPLIES) or "")
            yield replace(entry_for(number, prompt, reply), brought=brought)
