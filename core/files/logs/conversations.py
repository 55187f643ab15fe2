"""From a conversation to its questions and replies. Files of chat messages and ShareGPT need no more than this."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, takewhile
from typing import Any, NamedTuple

from ...errors import SnowlabError
from ...grading.examples import Unrelated, recognise
from ..entries import Entry, Found, Note, first, temperature_of
from ..rows import Rejected
from .messages import Message, are_messages, message

KEYS = ("messages", "conversations", "conversation", "turns", "chat", "dialog", "dialogue", "contents")
_NO_REPLY = Message("assistant", "")


class Turn(NamedTuple):
    question: str
    reply: Message | None


def _joined(before: Message | None, after: Message) -> Message:
    """One reply may come in several messages: around a tool's call, or continued after the token limit."""
    if before is None:
        return after
    between = "" if before.ended in ("max_tokens", "length") or before.given else "\n\n"
    return after._replace(
        text=between.join(filter(None, (before.text, after.text))),
        reasoning="\n\n".join(filter(None, (before.reasoning, after.reasoning))),
        model=after.model or before.model,
    )


def _turns(messages: Iterable[Message]) -> list[Turn]:
    turns: list[Turn] = []
    for one in messages:
        if one.role == "user":
            unanswered = [turns.pop().question] if turns and turns[-1].reply is None else []
            turns.append(Turn("\n\n".join([*unanswered, one.text]), None))
        elif one.role == "assistant" and turns:
            turns[-1] = Turn(turns[-1].question, _joined(turns[-1].reply, one))
    return turns


def _texts(turns: Iterable[Turn]) -> tuple[str, ...]:
    return tuple(chain.from_iterable((turn.question, (turn.reply or _NO_REPLY).text) for turn in turns))


def entry_for(
    number: int, prompt: Sequence[Message], reply: Message, model: Any = None, temperature: Any = None
) -> Entry:
    """The reply to a prompt's last question. A prompt that ends in the model's name forces the reply's opening."""
    *before, last = _turns(prompt) or [Turn("", None)]
    prefill = last.reply.text if last.reply else ""
    return Entry(
        number,
        last.question,
        prefill + reply.text.removeprefix(prefill),
        str(model or reply.model or "").strip() or None,
        temperature_of(temperature),
        None if reply.ended is None else str(reply.ended),
        reply.reasoning,
        "\n\n".join(one.text for one in prompt if one.role == "system" and one.text),
        _texts(before),
        prefill=prefill,
    )


def _is_unrelated(question: str) -> bool:
    try:
        recognise(question.strip())
    except SnowlabError as error:
        return isinstance(error, Unrelated)
    return False


def graded_turns(
    number: int, branches: Iterable[Sequence[Message]], model: Any = None, temperature: Any = None
) -> Iterator[Entry | Rejected]:
    """Each turn that asks one of our questions, with the turns before it and those that follow it up.

    Branches share their first turns, which count once.
    """
    seen: set[str] = set()
    unrelated = cache(_is_unrelated)
    for messages in branches:
        turns, system = _turns(messages), [one for one in messages if one.role == "system"]
        for i, (question, reply) in enumerate(turns):
            if unrelated(question) or (reply and (reply.given or reply.id in seen)):
                continue
            if reply is None:
                yield Rejected(number, "its last question has no reply.")
                continue
            seen.update(filter(None, [reply.id]))
            entry = entry_for(number, [*system, Message("user", question)], reply, reply.model or model, temperature)
            later = takewhile(lambda turn: unrelated(turn.question), turns[i + 1 :])
            yield replace(entry, history=_texts(turns[:i]), later_turns=_texts(later))


def entries(number: int, branches: Iterable[Sequence[Message]], model: Any = None, temperature: Any = None) -> Found:
    found = list(graded_turns(number, branches, model, temperature))
    yield from found
    if not found:
        yield Note("Conversations about other things, left out", 1)


def key_of(record: dict[str, Any]) -> str | None:
    return next((key for key in KEYS if are_messages(record.get(key))), None)


def chat(number: int, record: dict[str, Any]) -> Found:
    key = str(key_of(record))
    yield Note(f"Read as chat {key!r}: the user's turns are the questions, and the assistant's are the replies.")
    said = [message(one) for one in record[key]]
    said[-1] = said[-1]._replace(ended=said[-1].ended or first(record, "finish_reason", "stop_reason"))
    system = [Message("system", record["system"])] if isinstance(record.get("system"), str) else []
    yield from entries(number, [system + said], first(record, "model", "model_name"), record.get("temperature"))


def branches_of(nodes: dict[str, tuple[str | None, Message | None]], current: str | None) -> Iterator[list[Message]]:
    """Every path through a tree of messages and their parents, the current one first."""
    parents = {parent for parent, _ in nodes.values()}
    for leaf in sorted((key for key in nodes if key not in parents), key=lambda key: key != current):
        path: dict[str, Message | None] = {}
        at: str | None = leaf
        while at is not None and at in nodes and at not in path:
            path[at], at = nodes[at][1], nodes[at][0]
        yield [one._replace(id=key) for key, one in reversed(path.items()) if one]
