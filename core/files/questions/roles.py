"""Which column holds the questions, the gold answers, the sources and the options."""

import re
from collections.abc import Collection, Sequence
from itertools import takewhile
from string import ascii_lowercase
from typing import NamedTuple

from ...errors import SnowlabError
from ..columns import QUESTIONS, Record, filled, quoted
from ..entries import Choices
from ..rows import column_name

NO_COLUMN = "none"  # chosen for a role, it says that the table has no such column
MAX_FACTORS = 50
LONGEST_LEVEL = 200  # characters in a category's name
_OUR_COLUMNS = (  # of a regression's table
    *("id", "model", "verifier", "style", "question", "label", "condition", "prompt_length", "intercept"),
    *("hallucinated", "wrong", "snowballed", "judged_by", "needs_review", "effort", "system"),
)
# For each role, the names that may fill it, the surest first. Two names of one rank leave the choice to the user.
_NAMES = {
    "question": (
        "question",
        r"questions|question_text|q|frage|pregunta",
        "|".join((*QUESTIONS, "prompts", "queries", "user_query", "user_question")),
    ),
    "gold": (
        "gold",
        r"(?:gold(?:en)?|expected|correct|right|true|best|ideal|reference|target|ground_?truth)"
        r"_?(?:answers?|outputs?|responses?|labels?|options?|choices?|results?|values?)"
        r"|golds|expected|ground_?truths?|gt|truth|ideal|answer_?key|answers?|antwort|respuesta",
        r"targets?|labels?|solution|references?|key|correct|output|a",
    ),
    "source": (
        "source",
        r"(?:source|reference|retrieved|retrieval)_(?:texts?|documents?|passages?|contexts?)"
        r"|sources|contexts?|passages?|documents?|article|knowledge|evidence|paragraph",
    ),
}
_ALTERNATIVES = re.compile(r"(?:gold|answers?)_?\d+|(?:answer_|gold_)?(?:alias(?:es)?|alternatives?)(?:_?\d+)?")
_OPTION_LISTS = re.compile(r"(?:answer_)?(?:choices|options)|endings")
_OPTION = re.compile(r"(|option_?|choice_?|opt_?|op|answer_?|ans_?)([a-j]|\d)")
_DISTRACTOR = re.compile(r"distractors?_?\d*")


class UnclearColumn(SnowlabError):
    """The user must say which column has a role."""

    def __init__(self, words: str, role: str, columns: Sequence[str]) -> None:
        super().__init__(words)
        self.role, self.columns = role, tuple(columns)


class Roles(NamedTuple):
    question: str
    gold: str | None = None
    source: str | None = None
    options: tuple[str, ...] = ()  # one column of lists, or a column for each option
    alternatives: tuple[str, ...] = ()  # more right answers
    remarks: tuple[str, ...] = ()

    @property
    def taken(self) -> set[str | None]:
        return {self.question, self.gold, self.source, *self.options, *self.alternatives}

    def __str__(self) -> str:
        parts: dict[str, Sequence[str | None]] = {
            "Questions are": [self.question],
            "gold answers": [self.gold, *self.alternatives],
            "sources": [self.source],
            "options, which are added to each question,": self.options,
        }
        said = [f"{what} from {quoted(given)}" for what, names in parts.items() if (given := [*filter(None, names)])]
        return " ".join([f"{'; '.join(said)}.", *self.remarks])


def could_be(role: str, name: str) -> bool:
    return any(re.fullmatch(pattern, name) for pattern in _NAMES[role])


def factor_name(column: str, columns: Collection[str]) -> str:
    name = column
    while name in _OUR_COLUMNS or (name != column and name in columns):
        name = f"own_{name}"
    return name


def _option_columns(names: Sequence[str]) -> tuple[str, ...]:
    """A, B, C and so on, or option_1, option_2. `answer_1` and `answer_2` alone are alternatives."""
    series: dict[str, dict[str, str]] = {}
    for found in filter(None, map(_OPTION.fullmatch, names)):
        series.setdefault(found[1], {})[found[2]] = found[0]
    for prefix, columns in series.items():
        for marks in ascii_lowercase, "0123456789", "123456789":
            run = tuple(columns[mark] for mark in takewhile(columns.__contains__, marks))
            keyed = any(could_be("gold", name) for name in names if name not in run)
            if len(run) > 1 and (keyed or marks.isalpha() or not prefix.startswith("ans")):
                return run
    return tuple(name for name in names if _OPTION_LISTS.fullmatch(name))[:1]


def _only_names(rows: Sequence[Record], name: str) -> bool:
    """Addresses, files or titles say where a text is, and a model cannot answer from them."""
    cells = [str(cell).strip() for cell in filled(rows, name)]
    return bool(cells) and all(cell.isascii() and len(cell.split()) < 3 for cell in cells)


def _column(file: str, role: str, chosen: str | None, free: Sequence[str], names: Sequence[str]) -> str | None:
    if chosen:
        if (name := column_name(chosen)) in names:
            return name
        if name == NO_COLUMN and role != "question":
            return None
        raise UnclearColumn(f"{file} has no column {name!r}. It has {quoted(names)}.", role, names)
    for pattern in _NAMES[role]:
        if len(found := [name for name in free if re.fullmatch(pattern, name)]) > 1:
            raise UnclearColumn(f"In {file}, the {role} column could be any of {quoted(found)}.", role, names)
        if found:
            return found[0]
    return None


def roles_in(file: str, rows: Sequence[Record], choices: Choices, spoken_for: Sequence[str] = ()) -> Roles:
    """`spoken_for` are the columns that are known to hold something else."""
    names = [name for name in dict.fromkeys(name for row in rows for name in row) if name]
    chosen = [column_name(one) for one in (choices.question_column, choices.gold_column, choices.source_column) if one]
    if twice := [name for name in chosen if chosen.count(name) > 1 and name != NO_COLUMN]:
        raise UnclearColumn(f"The column {twice[0]!r} is chosen for two things.", "gold", names)
    free = [name for name in names if name not in (*chosen, *spoken_for)]
    if (question := _column(file, "question", choices.question_column, free, names)) is None:
        raise UnclearColumn(f"{file} has no column named question. It has {quoted(names)}.", "question", names)
    options = _option_columns(free)
    free = [name for name in free if name not in (question, *options)]
    gold = _column(file, "gold", choices.gold_column, free, names)
    if gold is None and not choices.gold_column:
        gold = next((name for name in free if _ALTERNATIVES.fullmatch(name)), None)
    pointers = [name for name in free if could_be("source", name) and _only_names(rows, name)]
    source = _column(file, "source", choices.source_column, [name for name in free if name not in pointers], names)
    remarks = [f"{name!r} holds names or addresses and no text, so the model is not shown it." for name in pointers]
    if not options and any(map(_DISTRACTOR.fullmatch, free)):
        remarks.append("The distractors are not shown. To offer options, put them in a column named choices.")
    alternatives = tuple(name for name in free if gold and name != gold and _ALTERNATIVES.fullmatch(name))
    return Roles(question, gold, source, options, alternatives, tuple(remarks))
