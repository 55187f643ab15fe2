"""Reads a table of questions to run. Whatever is left out or recoded is named."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...errors import SnowlabError
from ...reading.source import MAX_SOURCE
from ...records import QuestionRow, QuestionTable
from ..cells import listed
from ..columns import Record, is_reply_name, quoted
from ..entries import NO_CHOICES, Choices
from ..rows import WIDEST, Content, Header, NoHeader, Rejected, Row, column_name, read_rows, size_of
from .factors import factors_in
from .roles import Roles, could_be, roles_in
from .row import answers_in, asked_in, first_option_number, refuse_long, text_of

MAX_ROWS = 20_000
MAX_MEGABYTES = 50
_REPLIES = ("response", "reply", "output", "completion", "answer", "answers", "prediction")
_NO_QUESTION = re.compile(r"[`~=_-]+|(?:grand |sub)?totals?:?|sum|average|mean", re.I)  # a rule, or a row of sums
LIMITS = f"At most {MAX_ROWS:,} rows and {MAX_MEGABYTES} MB, with {MAX_SOURCE:,} characters in a source."


class ReadTable(NamedTuple):
    table: QuestionTable
    roles: Roles
    columns: tuple[str, ...]
    notes: list[str]
    rejected: list[Rejected]


def _records(name: str, rows: Iterable[Row | Rejected], rejected: list[Rejected]) -> dict[int, Record]:
    records: dict[int, Record] = {}
    last = 0
    for count, row in enumerate(rows, 1):
        if count > MAX_ROWS:
            raise SnowlabError(f"{name} has more than {MAX_ROWS:,} rows, which is the limit. Split it.")
        if row.number <= last:
            raise SnowlabError(f"{name} has questions on several sheets. Save the one to run as a file of its own.")
        last = row.number
        if isinstance(row, Rejected):
            rejected.append(row)
        elif isinstance(row.record, dict):
            records[row.number] = {column_name(key): cell for key, cell in row.record.items()}
        else:
            rejected.append(Rejected(row.number, "it is not an object with a question."))
    return records


def _read(name: str, content: Content, choices: Choices, rejected: list[Rejected]) -> dict[int, Record]:
    def fits(names: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
        """A title may be the word Questions, but it is narrower than the table."""
        chosen = column_name(choices.question_column)
        named = chosen in names if chosen else any(could_be("question", one) for one in names if one)
        return named and (
            sum(map(bool, names)) > 1 or not any(could_be("question", one) for row in below for one in row)
        )

    needs = "it needs a row of column names, with one named question"
    try:
        return _records(name, read_rows(name, content, Header(fits, needs), as_shown=True), rejected)
    except NoHeader:  # its columns are then offered to choose from
        return _records(name, read_rows(name, content, WIDEST._replace(needs=needs), as_shown=True), rejected)


def _question(record: Record, roles: Roles) -> str:
    if isinstance(cell := record.get(roles.question), list | dict):
        raise SnowlabError("its question is not text.")
    if not (question := text_of(cell)):
        raise SnowlabError("it has no question.")
    if _NO_QUESTION.fullmatch(question) and not answers_in(record, roles):
        raise SnowlabError(f"{question!r:.40} is no question, and it has no gold answer.")
    if roles.question == "input" and (instruction := text_of(record.get("instruction"))):
        return f"{instruction}\n{question}"
    return question


def _cautions(rows: Sequence[QuestionRow], roles: Roles) -> list[str]:
    notes = []
    if roles.gold is None:
        notes.append("No column holds gold answers, so no reply is graded right or wrong. Labels judge the replies.")
    elif blank := [row.number for row in rows if row.gold is None]:
        notes.append(f"Rows with no gold answer are asked, and labels judge their replies: {listed(blank, 20)}.")
    if roles.source and (blank := [row.number for row in rows if not row.source]):
        notes.append(f"Rows with no source are asked without one: {listed(blank, 20)}.")
    same: dict[tuple[str, int], list[QuestionRow]] = defaultdict(list)
    for row in rows:
        same[" ".join(row.question.casefold().split()), row.source].append(row)
    for differ, words in (False, "the same question"), (True, "the same question with different gold answers"):
        groups = [group for group in same.values() if len(group) > 1 and (len({r.gold for r in group}) > 1) == differ]
        if groups:
            numbers = listed((" = ".join(str(row.number) for row in group) for group in groups), 20)
            notes.append(f"Rows that hold {words} are each asked: {numbers}.")
    return notes


def read_questions(name: str, content: Content, choices: Choices = NO_CHOICES) -> ReadTable:
    if (size := size_of(content)) > MAX_MEGABYTES * 10**6:
        raise SnowlabError(f"{name} holds {size / 1e6:,.1f} MB, and the limit is {MAX_MEGABYTES} MB. Split it.")
    rejected: list[Rejected] = []
    if not (records := _read(name, content, choices, rejected)):
        raise SnowlabError(" ".join([f"{name} has no rows of questions.", *map(str, rejected[:3])]))
    columns = tuple(name for name in dict.fromkeys(name for record in records.values() for name in record) if name)
    roles = roles_in(name, [*records.values()], choices)
    notes, asked, size = [str(roles)], {}, 0
    if (first := first_option_number(name, [*records.values()], roles)) is not None:
        notes.append(f"Gold answers number the options, and {first} is read as A.")
    for number, record in records.items():
        try:
            asked[number] = asked_in(record, roles, _question(record, roles), first)
        except SnowlabError as error:
            rejected.append(Rejected(number, str(error)))
        else:
            question, source, _ = asked[number]
            refuse_long(f"Row {number} of {name}", question, source)
            if (size := size + len(question) + len(source)) > MAX_MEGABYTES * 10**6:
                raise SnowlabError(f"Unpacked, {name} holds more than the limit of {MAX_MEGABYTES} MB. Split it.")
    rejected.sort()
    if not asked:
        raise SnowlabError(" ".join([f"No row of {name} can be asked.", *map(str, rejected[:3])]))
    replies = [one for one in columns if one not in roles.taken and is_reply_name(one) and one.endswith(_REPLIES)]
    if replies:
        notes.append(f"Left out, as answers or replies: {quoted(replies)}. To grade replies, import the file instead.")
    taken = {*roles.taken, *replies, "instruction" if roles.question == "input" else None}
    factor_notes: list[str] = []
    factors = factors_in({number: records[number] for number in asked}, taken, factor_notes)
    places = {source: i for i, source in enumerate(dict.fromkeys(["", *(source for _, source, _ in asked.values())]))}
    rows = [
        QuestionRow(number=number, question=question, source=places[source], gold=gold, factors=factors[number])
        for number, (question, source, gold) in asked.items()
    ]
    table = QuestionTable(rows=tuple(rows), sources=tuple(places))
    return ReadTable(table, roles, columns, [*notes, *_cautions(rows, roles), *factor_notes], rejected)
