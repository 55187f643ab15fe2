"""Commands that complete a stored run: with a model's replies to its probes, or through files."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..errors import SnowlabError
from .choices import ReplyColumn
from .common import Json, Yes, full_store, ready_model, show, write_file
from .runs import RunName
from .watching import watch


def probe(
    name: RunName,
    model: Annotated[str, typer.Option(help="Who answers. For another model's replies, it is the verifier.")],
    same_as: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="The run's name for this same model. Repeat for several.")
    ] = None,
    own_only: Annotated[bool, typer.Option("--own-only", help="Leave out the replies of other models.")] = False,
    concurrency: Annotated[int | None, typer.Option(min=1, max=256, help="Calls at once: 8, or Ollama 1.")] = None,
    max_calls: Annotated[int | None, typer.Option(min=1, help="Pause after this many calls.")] = None,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="Pause after this many tokens, in and out.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the number of calls, and stop.")] = False,
    as_json: Json = False,
    yes: Yes = False,
) -> None:
    """Ask the probes and controls that a run lacks. The same command again resumes."""
    from ..engine.addresses import addresses_given
    from ..engine.job import Limits
    from ..engine.probing import ProbeJob
    from ..files import export

    limits = Limits(concurrency, max_calls, max_tokens)
    job = ProbeJob(name, model, limits, full_store(), same_as=same_as or (), own_only=own_only, moved=addresses_given())
    show(" ".join([job.forecast(), *job.address_notes]), err=True)
    if job.strangers:
        show(f"If {job.strangers[0]} is only another name for {model}, say so with --same-as.", err=True)
    if dry_run and as_json:
        show(json.dumps(job.forecast_json()))
    if dry_run or not job.size:
        return
    job.launch(ready_model(model, yes, job.endpoints), lambda retry: show(retry, err=True))
    try:
        watch(job, lambda: (job.status(), job.done / max(job.size, 1)))
    finally:
        for trial in job.probed if as_json else ():
            show(export.as_json(trial))
    if job.done < job.size:
        raise SnowlabError(job.summary())
    show(job.summary(), err=True)


def questions(
    name: RunName,
    file: Annotated[Path, typer.Argument(help="Ends in .jsonl or .csv. Each row has an id and a prompt.")],
    batch: Annotated[bool, typer.Option("--batch", help="Write requests for OpenAI's batch API.")] = False,
    model: Annotated[str | None, typer.Option(help="Only what waits for this model of the run.")] = None,
) -> None:
    """Write a run's unanswered questions and probes to a file, for a batch API or another harness."""
    from ..engine.round_trip import export_questions

    if (suffix := file.suffix.lower()) != ".jsonl" and (batch or suffix != ".csv"):
        raise SnowlabError(f"Give a file that ends in {'.jsonl' if batch else '.jsonl or .csv'}.")
    found = export_questions(full_store(), name, "batch" if batch else "csv" if suffix == ".csv" else "jsonl", model)
    write_file(file, found.lines)
    show(f"Wrote {file}. {found.summary} Bring the replies back with: snowlab replies RUN FILE", err=True)


def replies(
    name: RunName,
    file: Annotated[Path, typer.Argument(help="A batch's output, or rows with an id and a response.")],
    reply_column: ReplyColumn = None,
    same_as: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="The file's name for the model that was asked.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Put replies onto the questions and probes that `questions` wrote. No reply is ever replaced."""
    from ..engine.round_trip import import_replies
    from ..files.columns import Ambiguous
    from ..files.rows import opened

    try:
        with opened(file) as content:
            result = import_replies(full_store(), name, file.name, content, reply_column, same_as or ())
    except Ambiguous as error:
        raise SnowlabError(f"{error} Choose one with --reply-column.") from None
    for line in *result.rejected, result:
        show(line, err=True)
    if as_json:
        show(json.dumps(result.as_json()))
    raise typer.Exit(int(bool(result.rejected)))
