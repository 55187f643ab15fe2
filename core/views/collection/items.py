"""A collection to read: each item under its note."""

from datetime import datetime
from typing import NamedTuple

from markupsafe import Markup

from ...collection import Collection, ComparisonCopy, FitCopy, Item, Table, TrialCopy
from ...datasets import title_of
from ...engine.live import Scene
from ...errors import SnowlabError
from ...records import Trial
from ..html import div, quiet, tag
from ..trial import steps
from ..trial.conditions import way_there
from ..trial.picture import drawing
from ..trial.words import verdict
from .figures import curves_html, remarks, table_html


def title(item: Item) -> str:
    return title_of(item.content.trial.task) if isinstance(item.content, TrialCopy) else item.content.title


def dated(item: Item) -> str:
    when = f"{item.added.day} {item.added:%b %Y at %H:%M %Z}"
    if isinstance(item.content, TrialCopy):
        return f"The trial as it stood when it was added, on {when}. {item.content.credit}".strip()
    return f"The numbers as they stood when it was added, on {when}."


def imported_note(imported: datetime | None) -> str:
    return f"Imported from a file on {imported.day} {imported:%b %Y}, and shown as the file has it." if imported else ""


def note_html(item: Item) -> Markup:
    return div("sl-moral sl-text", item.note) if item.note.strip() else Markup()


class Block(NamedTuple):
    html: Markup
    figure: FitCopy | Table | None = None  # what it ends on, for a page to put its menu under


def _trial(trial: Trial) -> Markup:
    scene = Scene(trial)
    question = div("", steps.question_step(trial), drawing(trial, trial.claims))
    return (
        steps.banner(verdict(trial))
        + div("sl-halves", question, div("", steps.answer_step(scene), way_there(trial)))
        + div("sl-halves", div("", steps.claims_step(trial)), div("", steps.asked_step(scene)))
    )


def _table(one: Table) -> Block:
    return Block(table_html(one) + remarks(one), one)


def _content(item: Item) -> list[Block]:
    match item.content:
        case TrialCopy(trial=trial):
            return [Block(_trial(trial))]
        case FitCopy() as fit:
            return [Block(curves_html(fit, fit.panels), fit), _table(fit.coefficients)]
        case ComparisonCopy(tables=tables):
            return [*map(_table, tables)]


def _section(number: int, item: Item) -> list[Block]:
    heading, (first, *rest) = tag("h2", "sl-item-title", f"{number}. {title(item)}"), _content(item)
    opening = tag("section", "sl-item", heading, quiet(dated(item)), note_html(item), first.html)
    return [Block(opening, first.figure), *rest]


def blocks(whole: Collection) -> list[Block]:
    """Cut only where a menu goes, since each piece costs a page an element."""
    found, held = [], list[Markup]()
    for number, item in enumerate(whole.items, 1):
        for html, figure in _section(number, item):
            held.append(html)
            if figure:
                found.append(Block(div("sl-collection", *held), figure))
                held = []
    if held or not found:
        found.append(Block(div("sl-collection", *held or [quiet("This collection is empty.")])))
    return found


def items_html(whole: Collection) -> Markup:
    return Markup().join(block.html for block in blocks(whole))


def check_drawable(name: str, whole: Collection) -> None:
    """A file's parts can each be valid and still not agree, as a row that is longer than its table's header."""
    for number, item in enumerate(whole.items, 1):
        try:
            _section(number, item)
        except (SnowlabError, LookupError, ValueError, TypeError, ArithmeticError, StopIteration) as error:
            raise SnowlabError(
                f"{name} is damaged: item {number} cannot be drawn ({str(error)[:200]}). Nothing was imported."
            ) from None
