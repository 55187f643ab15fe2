"""One row's question, source and gold answer, from cells as spreadsheets and scripts save them."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from string import ascii_uppercase
from typing import Any

from ...errors import SnowlabError
from ...grading.examples import MAX_QUESTION
from ...reading.source import MAX_SOURCE
from ...records import valid_text
from ..columns import Record
from .roles import Roles

_QUOTED = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_PRINTED_LIST = re.compile(rf"\[\s*(?:{_QUOTED}\s*,?\s*)*+\]")  # by Python, or by NumPy with no commas
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!)")
_LETTERED = re.compile(r"(?:^|(?<=[\s,;|]))\(?([A-Ja-j])[.):]\s+")
_LETTER = re.compile(r"(?:option |choice )?\(?([A-Z])[.):]?", re.I)


def text_of(cell: Any) -> str:
    if cell is None or cell != cell:  # JSON's NaN
        return ""
    text = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    return valid_text(text).replace("\r\n", "\n").replace("\xa0", " ").strip()


def _unpacked(cell: Any) -> Any:
    """A list or an object that was saved as text."""
    if isinstance(cell, str) and (text := cell.strip()).startswith(("[", "{")):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if _PRINTED_LIST.fullmatch(text):
                return [
                    json.loads(one) if one[0] == '"' else ast.literal_eval(one) for one in re.findall(_QUOTED, text)
                ]
            if text[0] == "{" and isinstance(held := ast.literal_eval(text), dict) and "text" in held:
                return held
    return cell


def _texts(cell: Any, what: str) -> list[str]:
    """SQuAD and ARC keep their lists under `text`, and TriviaQA under `value` and `aliases`."""
    if isinstance(cell, list):
        return [text for one in cell for text in _texts(one, what)]
    if not isinstance(cell, dict):
        return [text_of(cell)]
    if not (keys := [key for key in ("text", "value", "aliases") if key in cell]):
        raise SnowlabError(f"its {what} is an object, where text or a list is needed.")
    return _texts([cell[key] for key in keys], what)


def _plain(answer: str) -> str:
    """Without what saving adds: a float's .0, a date's midnight, and capitals in TRUE."""
    if saved := re.fullmatch(r"(-?\d+)\.0|(\d{4}-\d\d-\d\d)[ T]00:00:00(?:\.0+)?", answer):
        return saved[1] or saved[2]
    return answer.capitalize() if answer.lower() in ("true", "false") else answer


def answers_in(record: Record, roles: Roles) -> list[str]:
    cells = [_unpacked(record.get(name)) for name in (roles.gold, *roles.alternatives) if name]
    answers = map(_plain, _texts(cells, "gold answer"))
    return list(dict.fromkeys(answer for answer in answers if answer and not _SPREADSHEET_ERROR.fullmatch(answer)))


def _written_options(text: str) -> list[str]:
    before, *parts = _LETTERED.split(text)
    if len(parts) > 2 and not before.strip() and ascii_uppercase.startswith("".join(parts[::2]).upper()):
        return [option.strip().rstrip(",;|").strip() for option in parts[1::2]]
    with suppress(ValueError, RecursionError):
        if isinstance(numbers := json.loads(text), list):
            return _texts(numbers, "option")
    separator = next((mark for mark in ("\n", "|", ";", ", ", " / ") if mark in text), "\n")
    return [option.strip() for option in text.split(separator)]


def options_in(record: Record, roles: Roles) -> list[str]:
    """In the order of their letters. A row may have fewer than the others, or none."""
    cell = _unpacked(record.get(roles.options[0])) if len(roles.options) == 1 else [*map(record.get, roles.options)]
    if isinstance(cell, dict) and ascii_uppercase.startswith("".join(sorted(map(str, cell))).upper()):
        cell = [cell[letter] for letter in sorted(cell)]
    options = [*map(_plain, _written_options(cell) if isinstance(cell, str) else _texts(cell, "list of options"))]
    while options and not options[-1]:
        options.pop()
    if "" in options:
        raise SnowlabError(f"its option {ascii_uppercase[min(options.index(''), 25)]} is empty.")
    if len(options) == 1 or len(options) > len(ascii_uppercase):
        raise SnowlabError("its options cannot be told apart. Give 2 to 26, with | between them.")
    marked = [
        re.fullmatch(rf"(?s)\(?{mark}[.):]\s+(.+)", one) for mark, one in zip(ascii_uppercase, options, strict=False)
    ]
    return [found[1] for found in marked if found] if all(marked) else options


def _letter(answer: str, options: list[str], first: int | None) -> str:
    letters = ascii_uppercase[: len(options)]
    if first is not None and answer.isdecimal() and 0 <= int(answer) - first < len(options):
        return letters[int(answer) - first]
    if (found := _LETTER.fullmatch(answer)) and found[1].upper() in letters:
        return found[1].upper()
    for letter, option in zip(letters, options, strict=True):
        if re.fullmatch(rf"(?:\(?{letter}[.):]\s*)?{re.escape(option)}", answer, re.I):
            return letter
    raise SnowlabError(f"its gold answer {answer[:40]!r} is none of its options. Give the option's letter.")


def asked_in(record: Record, roles: Roles, question: str, first: int | None = None) -> tuple[str, str, str | None]:
    """The question with its options, the source, and the gold. `first` is the number that stands for option A."""
    answers = answers_in(record, roles)
    if options := options_in(record, roles):
        if not all(
            re.search(rf"\b{a}[.):]\s*{re.escape(b)}", question) for a, b in zip(ascii_uppercase, options, strict=False)
        ):
            question += "".join(f"\n{a}. {b}" for a, b in zip(ascii_uppercase, options, strict=False))
        answers = [_letter(answer, options, first) for answer in answers]
    passages = _texts(_unpacked(record.get(roles.source)), "source") if roles.source else []
    return question, "\n\n".join(filter(None, passages)), " | ".join(dict.fromkeys(answers)) or None


def refuse_long(row: str, question: str, source: str) -> None:
    for what, text, limit in ("question", question, MAX_QUESTION), ("source", source, MAX_SOURCE):
        if len(text) > limit:
            raise SnowlabError(f"{row} has a {what} of {len(text):,} characters. The limit is {limit:,}: shorten it.")


def first_option_number(file: str, records: Sequence[Record], roles: Roles) -> int | None:
    """0 or 1, where gold answers give an option by its number."""
    rows = []
    for record in records if roles.options else ():
        with suppress(SnowlabError):  # the row is named when it is read
            options = options_in(record, roles)
            rows += [(answer, options) for answer in answers_in(record, roles) if options]
    small = [(int(answer), len(options)) for answer, options in rows if re.fullmatch(r"\d\d?", answer)]
    if len(small) < len(rows) or all(answer in options for answer, options in rows):
        return None
    named = [int(roles.options[0][-1])] if roles.options[0][-1] in "01" else [0, 1]
    if len(fitting := [first for first in named if all(0 <= n - first < size for n, size in small)]) > 1:
        raise SnowlabError(f"In {file}, gold answers number the options, from 0 or from 1. Write letters instead.")
    return fitting[0] if fitting else None
