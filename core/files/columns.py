"""Which column of a table is the question, and which the reply. An answer key is never taken for the reply."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..errors import SnowlabError
from .entries import Choices, Note
from .rows import NO_COLUMNS, QUESTION_NAMES, Header, column_name

Record = dict[str, Any]
QUESTIONS = (*QUESTION_NAMES, "user_input", "user_prompt", "problem", "messages", "conversations", "conversation")
_USUAL = ("response", "reply", "output", "completion")  # in order of preference
_SURE = re.compile(r"(?:model|llm|actual|generated)_?(?:response|output|reply|completion|text)|generation")
_REPLY = re.compile(r"respons|repl(?:y|ies)|output|completion|(?:^|_)pred(?:s|ict\w*)?(?:_|$)|generat(?:ed|ion)|answer")
_KEY = re.compile(
    r"gold|expected|(?:^|_)(?:refs?|gt|key|true)(?:_|$)|reference|target|label|truth|correct|ideal|solution"
)
_ABOUT = re.compile(
    r"parsed|extracted|token|hallucinated|reasoning|thinking|context|theory|system|instruction|prompt|question"
    r"|(?:^|_)(?:id|time|ms|length|len|score|type|format|count|at|notes?|comments?|options|choices|source|category)$"
)
_BARE = re.compile(r"\W*\w*\W*")
_VERDICT = re.compile(r"\W*(?:yes|no)\b", re.I)


class Ambiguous(SnowlabError):
    """The user must say which columns to take."""

    def __init__(self, words: str, columns: Sequence[str], question: str | None = None) -> None:
        super().__init__(words)
        self.columns, self.question = columns, question


class Columns(NamedTuple):
    """Rows of JSON may name one thing in different ways, so each has the names to try in turn."""

    question: tuple[str, ...]
    reply: tuple[str, ...]
    joined: bool  # `instruction` goes before the question
    note: Note


@lru_cache(maxsize=1024)
def is_reply_name(name: str) -> bool:
    return bool(_REPLY.search(name) or name == "assistant") and not _KEY.search(name) and not _ABOUT.search(name)


def header_for(choices: Choices) -> Header:
    question, reply = column_name(choices.question_column), column_name(choices.reply_column)

    def fits(names: Sequence[str], _: object) -> bool:
        asks = question in names if question else any(name in QUESTIONS for name in names)
        return asks and (reply in names if reply else any(is_reply_name(name) for name in names if len(name) < 60))

    return Header(fits, NO_COLUMNS)


def quoted(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names[:30])


def filled(rows: Sequence[Record], name: str) -> list[Any]:
    return [row[name] for row in rows if row.get(name) not in (None, "")]


def is_bare(rows: Sequence[Record], name: str) -> bool:
    """It holds no more than a word, as a key or a parsed verdict does."""
    return all(len(text := str(value)) < 20 and _BARE.fullmatch(text) for value in filled(rows, name))


def _rivals_of_answer(rows: Sequence[Record], names: Sequence[str]) -> list[str]:
    """Columns of any name that read like replies, beside an `answer` that may be their key."""
    bare = is_bare(rows, "answer")

    def reads_as_reply(value: Any) -> bool:
        if not isinstance(value, str):
            return False
        opens, words = bool(_VERDICT.match(value)), len(value.split())
        return (opens or words > 4) if bare else (opens and words > 1)

    others = (name for name in names if name != "answer" and not _KEY.search(name) and not _ABOUT.search(name))
    return [name for name in others if any(map(reads_as_reply, filled(rows, name)))]


def _replies(rows: Sequence[Record], names: Sequence[str]) -> list[str]:
    """The column of replies, or all that could be it."""
    if "self_evaluations" in names:  # SAC3's
        return ["self_evaluations"]
    found = [name for name in names if is_reply_name(name) and name != "answer"]
    found = [name for name in found if not any(isinstance(value, int | float) for value in filled(rows, name)[:1])] or [
        name for name in found if name in _USUAL or "pred" in name
    ]
    if not found:
        return ["answer", *_rivals_of_answer(rows, names)] if "answer" in names else []
    usual = [name for name in _USUAL if name in found][:1]
    others = [name for name in found if name not in _USUAL]
    if usual and usual[0] in ("response", "reply"):  # beside it, a single word is its parsed verdict
        others = [name for name in others if not is_bare(rows, name) or is_bare(rows, usual[0])]
    elif len(sure := [name for name in others if _SURE.fullmatch(name)]) == 1:  # `output` is then a data set's own
        usual, others = [], [name for name in others if name in sure or not is_bare(rows, name)]
    if not usual and "answer" in names and not is_bare(rows, "answer") and all(is_bare(rows, n) for n in others):
        others.append("answer")
    distinct = {repr([row.get(name) for row in rows]): name for name in reversed(usual + others)}
    return [name for name in usual + others if name in distinct.values()]


def _with_synonyms(rows: Sequence[Record], name: str, usual: Sequence[str]) -> tuple[str, ...]:
    """Its other names are those that never stand in a row beside it."""
    apart = (other for other in usual if not any(name in row and other in row for row in rows))
    return (name, *apart) if name in usual else (name,)


def choose(file: str, rows: Sequence[Record], choices: Choices) -> Columns:
    """From the file's first rows, so that a row which lacks its reply does not have its key taken."""
    names = [name for name in dict.fromkeys(name for row in rows for name in row) if name]
    question, reply = column_name(choices.question_column), column_name(choices.reply_column)
    for chosen in question, reply:
        if chosen and chosen not in names:
            raise Ambiguous(f"{file} has no column {chosen!r}. It has {quoted(names)}.", names)
    asking = question or next((name for name in QUESTIONS if name in names), None)
    replies = [reply] if reply else _replies(rows, [name for name in names if name not in (asking, *QUESTIONS)])
    if not asking or not replies:
        raise Ambiguous(f"{file} cannot be used: {NO_COLUMNS}. It has {quoted(names)}.", names, asking)
    if len(replies) > 1:
        raise Ambiguous(f"In {file}, the replies could be in any of {quoted(replies)}.", names, asking)
    if asking == replies[0]:
        raise Ambiguous(f"The column {asking!r} cannot be both the question and the reply.", names)
    joined = not question and asking == "input" and "instruction" in names  # as Alpaca has them
    source = "'instruction' and 'input'" if joined else repr(asking)
    words = f"Questions are from {source}, and replies from {replies[0]!r}."
    if unused := [name for name in names if name != replies[0] and (is_reply_name(name) or _KEY.search(name))]:
        words += f" Not graded: {quoted(unused)}."
    elif replies == ["answer"] and not reply and is_bare(rows, "answer"):
        words += " Each is a single word: check that they are a model's, and not an answer key."
    return Columns(
        (question,) if question else _with_synonyms(rows, asking, QUESTIONS),
        (reply,) if reply else _with_synonyms(rows, replies[0], _USUAL),
        joined,
        Note(words, columns=tuple(names)),
    )
