"""Commands that bring trials in and take them out."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..settings import SOURCES
from ..store.filters import Filter
from .choices import BatchInput, GoldColumn, OwnQuestions, QuestionColumn, Replies, ReplyColumn, SourceColumn, chosen
from .common import Extractor, Yes, full_store, progress, ready_model, show, write_file
from .doubts import list_doubts, settle
from .runs import RunName

if TYPE_CHECKING:
    from ..engine.intake import Intake


def _report(intake: "Intake") -> None:
    for line in *intake.notes, *intake.rejected:
        show(line, err=True)
    show(intake, err=True)


def fetch(
    source: Annotated[str, typer.Argument(help=f"One of {', '.join(json.loads(SOURCES.read_bytes()))}.")],
    folder: Annotated[Path | None, typer.Option("--from", help="Take the files from this folder, offline.")] = None,
) -> None:
    """Bring public questions or replies. Replies become a run named after the source."""
    from ..engine.intake import import_source
    from ..files.fetch import get_source
    from ..store.store import Store

    public = get_source(source)
    show(f"{public.title}. {public.terms}", err=True)
    with progress() as report:
        intake = import_source(Store(), public, folder, report)
    _report(intake)
    raise typer.Exit(int(bool(intake.rejected)))


def import_(
    file: Replies,
    name: Annotated[str, typer.Option(help="The run to put the trials in.")],
    model: Annotated[str | None, typer.Option(help="The model that replied, where the file does not say.")] = None,
    question_column: QuestionColumn = None,
    reply_column: ReplyColumn = None,
    gold_column: GoldColumn = None,
    source_column: SourceColumn = None,
    own_questions: OwnQuestions = False,
    batch_input: BatchInput = None,
    extractor: Extractor = None,
    yes: Yes = False,
) -> None:
    """Grade the replies in a file, and keep them as a run."""
    from ..engine.intake import import_file
    from ..files.rows import opened
    from ..store.store import Store

    with (
        opened(file) as content,
        chosen(question_column, reply_column, batch_input, gold_column, source_column, own_questions) as choices,
    ):
        store = Store()
        reader = ready_model(extractor, yes) if extractor else None
        intake = import_file(store, name, file.name, content, model, choices=choices)
    _report(intake)
    if reader:
        settle(store, store.find(Filter(run=(name,))), reader)
    if reader or intake.needs_review:
        list_doubts(store.find(Filter(run=(name,))))
    raise typer.Exit(int(bool(intake.rejected)))


def export(name: RunName, file: Annotated[Path, typer.Argument(help="Ends in .jsonl, .csv, .html or .tex.")]) -> None:
    """Write a run to a file."""
    from ..views.results import exports

    kind = file.suffix.lower().lstrip(".")
    write_file(file, exports.export(full_store(), name, kind))
    show(f"Wrote {file}.", err=True)
    if kind in exports.LEFT_OUT:
        show(f"{exports.LEFT_OUT[kind]} A .jsonl file holds everything.", err=True)
