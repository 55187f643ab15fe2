"""Own questions that come with their replies, in a table that is read a row at a time."""

import re
from collections.abc import Sequence

from ...datasets import brought_task
from ...errors import SnowlabError
from ..columns import Columns, Record
from ..entries import Brought, Choices
from ..logs.messages import ENDINGS
from .roles import LONGEST_LEVEL, MAX_FACTORS, UnclearColumn, factor_name, roles_in
from .row import asked_in, first_option_number, refuse_long, text_of

_VERDICTS = ("label", "labels", "correct", "output", "key")  # beside a reply, these need not be its gold answer
_OF_THE_CALL = (
    *("task", "model", "model_name", "generator", "temperature", "system", "system_prompt", "instruction", "error"),
    *("history", "reasoning", "reasoning_content", "thinking", *ENDINGS),
)
_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?")


def _factor(cell: object) -> int | float | str | None:
    if isinstance(cell, list | dict) or len(text := text_of(cell)) > LONGEST_LEVEL:
        return None
    if _NUMBER.fullmatch(text):
        return int(number) if (number := float(text)).is_integer() else number
    return None if text.lower() in ("", "na", "n/a", "#n/a", "nan", "null") else text


class OwnRows:
    """A fault in these columns is held back: it matters only to rows that turn out to be no built-in task's."""

    def __init__(self, file: str, top: Sequence[Record], columns: Columns, choices: Choices) -> None:
        self._forced, self._fault, self._taken = choices.own_questions, "", {*columns.question, *columns.reply}
        asked = choices._replace(question_column=columns.question[0])
        try:
            self._roles = roles_in(file, top, asked, (*self._taken, *_VERDICTS))
            self._first = first_option_number(file, top, self._roles)
        except SnowlabError as error:
            if choices.own_questions or choices.gold_column or choices.source_column:
                raise
            self._fault = (
                f"{error} Name it with --{error.role}-column." if isinstance(error, UnclearColumn) else str(error)
            )

    def brought(self, record: Record, question: str) -> Brought | None:
        forced = self._forced or text_of(record.get("task")).casefold() == brought_task()
        if self._fault:
            return Brought(forced, fault=self._fault)
        roles = self._roles
        if not (forced or roles.gold or roles.source):
            return None
        try:
            question, source, gold = asked_in(record, roles, question, self._first)
            refuse_long("it", question, source)
        except SnowlabError as error:
            return Brought(forced, fault=str(error))
        taken = {*self._taken, *roles.taken, *_OF_THE_CALL, ""}
        others = [name for name in record if name not in taken][:MAX_FACTORS]
        factors = {factor_name(name, record): kept for name in others if (kept := _factor(record[name])) is not None}
        note = f"Your own questions are graded under the task {brought_task()}. {roles}"
        return Brought(forced, question, source, gold, factors, note, lacks_gold=bool(roles.gold and not gold))
