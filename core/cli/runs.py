"""Commands for runs and their results."""

import atexit
import gc
import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import SnowlabError
from ..store.filters import Filter
from .choices import GoldColumn, QuestionColumn, SourceColumn, chosen
from .common import (
    CONDITION_HELP,
    EFFORT_HELP,
    Extractor,
    Json,
    Probabilities,
    Prompt,
    ReplyTokens,
    Seed,
    Sets,
    Verifier,
    Yes,
    full_store,
    ready_model,
    settings_of,
    show,
)
from .doubts import settle
from .watching import watch

if TYPE_CHECKING:
    from ..analysis.rates import Cell
    from ..engine.audit import RunAudit
    from ..files.entries import Choices
    from ..records import QuestionTable
    from ..store.store import Store

RunName = Annotated[str, typer.Argument(metavar="RUN", help="A run's name.")]


class Questions(StrEnum):
    paper = "paper"
    balanced = "balanced"
    released = "released"


def _sizes(tasks: list[str], n: int) -> dict[str, int]:
    parts = [task.partition(":") for task in tasks]
    if faulty := [task for task, colon, size in parts if colon and not size.isdecimal()]:
        raise SnowlabError(f"After {faulty[0]}: put a number of questions, as {faulty[0]}:100.")
    return {task: int(size) if size else n for task, _, size in parts}


def _temperatures(written: list[str]) -> list[float]:
    from ..engine.plan import PAPER_TEMPERATURES

    try:
        return [t for one in written for t in (PAPER_TEMPERATURES if one == "paper" else [float(one)])]
    except ValueError:
        raise SnowlabError("Give --temperature a number from 0 to 2, or the word paper.") from None


def _own_questions(file: Path, choices: "Choices") -> "QuestionTable":
    from ..files.questions.table import read_questions
    from ..files.rows import opened

    with opened(file) as content:
        read = read_questions(file.name, content, choices)
    for line in *read.notes, *read.rejected:
        show(line, err=True)
    left_out = f" Rows that are left out: {len(read.rejected):,}." * bool(read.rejected)
    show(f"Questions in {file.name}: {len(read.table.rows):,}.{left_out}", err=True)
    for row in read.table.rows[:3]:
        show(f"  Row {row.number}: {row.question!r:.100}" + f" → {row.gold!r:.40}" * bool(row.gold), err=True)
    return read.table


def run(
    name: Annotated[str, typer.Option(help="The run's name.")],
    tasks: Annotated[
        list[str] | None, typer.Argument(metavar="[TASK]...", help="Tasks. TASK:N gives one its own -n.")
    ] = None,
    dataset: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of your own, with question, gold and maybe source.")
    ] = None,
    question_column: QuestionColumn = None,
    gold_column: GoldColumn = None,
    source_column: SourceColumn = None,
    model: Annotated[list[str] | None, typer.Option(help="Repeat for several. Default: embedded Granite.")] = None,
    n: Annotated[int | None, typer.Option("-n", min=1, help="Questions for each task: 100, or all of a table.")] = None,
    seed: Seed = 0,
    questions: Annotated[
        Questions, typer.Option(help="The paper's recipe, both labels, or its own.")
    ] = Questions.paper,
    balanced: Annotated[bool, typer.Option("--balanced", help="Short for --questions balanced.")] = False,
    opposite: Annotated[
        str | None, typer.Option(help="The balanced set's share of opposite labels. Default: 1/2.")
    ] = None,
    sets: Sets = None,
    prompt: Annotated[list[Prompt] | None, typer.Option(help="Repeat for both. Default: direct.")] = None,
    condition: Annotated[
        list[str] | None, typer.Option(help=f"{CONDITION_HELP} Repeat for several. The direct prompt runs too.")
    ] = None,
    probabilities: Probabilities = False,
    temperature: Annotated[list[str] | None, typer.Option(help="Repeat for several; paper is 0, 0.6 and 0.9.")] = None,
    effort: Annotated[list[str] | None, typer.Option(metavar="LEVEL", help=f"{EFFORT_HELP} Repeat to compare.")] = None,
    system: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help='A system prompt. Repeat to compare; "" is none.')
    ] = None,
    repeats: Annotated[int, typer.Option(min=1, help="Replies to each question.")] = 1,
    verifier: Verifier = None,
    extractor: Extractor = None,
    reply_tokens: ReplyTokens = None,
    concurrency: Annotated[int | None, typer.Option(min=1, max=256, help="Calls at once: 8, or Ollama 1.")] = None,
    max_calls: Annotated[int | None, typer.Option(min=1, help="Pause after this many calls.")] = None,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="Pause after this many tokens, in and out.")] = None,
    price_in: Annotated[float | None, typer.Option(min=0, help="The price of a million tokens in.")] = None,
    price_out: Annotated[float | None, typer.Option(min=0, help="The price of a million tokens out.")] = None,
    probe_first: Annotated[
        int | None, typer.Option(min=0, help="Ask claims again only for each task's first N questions.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the number of calls, and stop.")] = False,
    no_calls: Annotated[
        bool, typer.Option("--no-calls", help="Save the run and ask nothing. `questions` then exports it.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Run many trials. The same command again resumes."""
    gc.set_threshold(50_000)  # by default, the collector walks the libraries again and again as they load
    from ..datasets import brought_task
    from ..engine.addresses import addresses_given
    from ..engine.job import Job, Limits
    from ..engine.plan import make_plan, with_table
    from ..models.registry import DEFAULT_MODEL
    from ..store.store import Store

    if (balanced or opposite) and questions is Questions.released:
        raise SnowlabError("The released questions are fixed. Leave out --balanced and --opposite.")
    if not (tasks or dataset):
        raise SnowlabError("Name a task to run, or give a table of your own with --dataset FILE.")
    if not dataset and (question_column or gold_column or source_column):
        raise SnowlabError("Columns are chosen in a table. Give one with --dataset FILE.")
    asked: dict[str, Any] = {"tasks": _sizes(tasks or [], n or 100)}
    table = None
    if dataset:
        with chosen(question_column, gold_column=gold_column, source_column=source_column) as choices:
            table = _own_questions(dataset, choices)
        first = _sizes(tasks or [], n or len(table.rows)).get(brought_task(), n)
        asked = with_table(asked, dataset.name, table, choices, first)
    plan = make_plan(
        **asked,
        models=model or [DEFAULT_MODEL],
        styles=[*(one.style for one in prompt or [Prompt.direct]), *(condition or ())],
        probabilities=probabilities,
        temperatures=_temperatures(temperature or ["0"]),
        efforts=effort,
        systems=system,
        repeats=repeats,
        questions="balanced" if balanced or opposite else questions.value,
        opposite=opposite or "1/2",
        seed=seed,
        dials=settings_of(sets),
        verifier=verifier,
        extractor=extractor,
        reply_tokens=reply_tokens,
    )
    limits = Limits(concurrency, max_calls, max_tokens, price_in, price_out, probe_first)
    store = Store()
    atexit.register(gc.freeze)  # spares the collector's last walk, which would also have closed the store
    atexit.register(store.close)
    job = Job(name, plan, limits, store, moved=addresses_given(), table=table)
    show(job.forecast(), err=True)
    if job.address_notes and job.done < plan.size:
        show(" ".join(job.address_notes), err=True)
    if dry_run or job.done == plan.size:
        return
    if no_calls:
        from ..engine.round_trip import save_unasked

        save_unasked(job)
        show("The run is saved, and nothing was asked. Export it with: snowlab questions RUN FILE", err=True)
        return
    models = {one: ready_model(one, yes, job.endpoints) for one in plan.all_models}
    job.launch(models, lambda retry: show(retry, err=True))
    watch(job, lambda: (f"{job.done:,}/{plan.size:,} trials · {job.status()}", job.done / plan.size))
    if job.deleted or job.done < plan.size:
        raise SnowlabError(job.summary())
    show(job.summary(), err=True)


def _print_cell(title: str, cell: "Cell") -> None:
    from ..analysis.fates import FATE_RATES, fate_rates
    from ..analysis.zhang import published
    from ..views.results.rates import (
        after_review,
        beside_rates,
        caution_on,
        inconclusive_in_words,
        rate_in_words,
        reasoning_in_words,
    )

    show(f"{cell.task} · {cell.series.label} · {title}: {cell.count():,} trials (left out: {beside_rates(cell)})")
    for name, label in cell.titles.items():
        show(f"  {label:<30}{rate_in_words(name, cell)}  {after_review(name, cell)}".rstrip())
        if caution := caution_on(name, cell):
            show(f"  {'':<30}{caution}")
    counted = "left out where the answer is in doubt" if cell.count(truth="written") else "counted as read"
    reach = f", {counted}. After review, a rate lies within its range" * bool(cell.needs_review)
    show(f"  {'Need review':<30}{cell.needs_review:,}{reach}")
    if inconclusive := inconclusive_in_words(cell):
        show(f"  {'Inconclusive':<30}{inconclusive}")
    if reasoning := reasoning_in_words(cell):
        show(f"  {'Reasoning tokens':<30}{reasoning}")
    for fate, estimate in fate_rates(cell.fates).items():
        show(f"  {FATE_RATES[fate]:<30}{estimate}  of the false claims in the reasoning")
    show(f"  {'Rests on':<30}{cell.rests_on}; not known to be clean or hallucinated: {cell.undecided:,}")
    for row in published(cell.task):
        if title != "all questions" and (row.style, row.temperature) == (
            cell.series.style,
            cell.series.temperature or 0,
        ):
            errors, snowballs = row.error_rate(cell.task), row.snowball_rate(cell.task)
            show(f"  {f'Zhang et al., {row.model}':<30}errors {errors}, snowballs {snowballs}")
            for misprint in filter(None, (row.misprint(cell.task, measure) for measure in ("error", "snowball"))):
                show(f"  {'':<30}{misprint}")
    show("")


def _print_audit(found: "RunAudit") -> None:
    from ..views.labelling.audit import TITLES, cautions, progress

    show(f"Reader audit: {progress(found)}")
    for name, estimate in found.rates.items():
        show(f"  {TITLES[name]:<30}{estimate}")
    for caution in cautions(found):
        show(f"  {caution}")


def _compare(store: "Store", first: list["Cell"], second: list["Cell"], as_json: bool) -> None:
    from ..engine.comparing import compare_cells
    from ..views.trial.words import headline

    shared = [
        (a, b) for a in first for b in second if (a.task, a.baseline) == (b.task, b.baseline) and a.series != b.series
    ]
    compared = [(a, b, result) for a, b in shared if (result := compare_cells(store, a, b)).pairs]
    if not compared:
        failed = sum(cell.failed for cell in [*first, *second])
        advice = f"Failed calls in them: {failed:,}. Resume them, and use" if failed else "Use"
        raise SnowlabError(f"These runs have no clearly answered question in common. {advice} the same seed for both.")
    for a, b, result in compared:
        if as_json:
            show(
                json.dumps(
                    {"task": a.task, "first": a.series._asdict(), "second": b.series._asdict(), **result.as_json()}
                )
            )
            continue
        show(f"{a.task} · {a.series.label}, then {b.series.label}\n  {result}")
        for word, flips in ("fixed", result.fixed), ("broken", result.broken):
            for _, trial_id in flips:
                if trial := store.get(trial_id):
                    show(f"  {word:<7}{trial.id}  {headline(trial.task, trial.question)}")


def _print_methods(store: "Store", name: str) -> None:
    from ..views.results.methods import methods

    told = methods(store, store.run(name))
    show("\n".join(filter(None, ["Methods", told.paragraph, told.about_command, told.command])))


def report(
    name: RunName,
    against: Annotated[
        str | None, typer.Option(metavar="RUN", help="Compare with this run, question by question.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Print a run's rates, with counts and 95% intervals, and then its methods."""
    from ..analysis.rates import PAPER_RECIPES, cells
    from ..datasets import twin_of
    from ..engine.audit import audit_of
    from ..engine.comparing import with_fates
    from ..views.results.methods import methods

    store = full_store()
    found = cells(store.counts(Filter(run=(store.run(name).name,))))
    if against:
        _compare(store, found, cells(store.counts(Filter(run=(store.run(against).name,)))), as_json)
        for one in () if as_json else dict.fromkeys((name, against)):
            show("")
            _print_methods(store, one)
        return
    audited = audit_of(store, name)
    told = methods(store, store.run(name)) if as_json else None
    for cell in with_fates(store, found):
        if told:
            more = {"reader_audit": audited and audited.as_json(), "methods": told.paragraph, "command": told.command}
            show(json.dumps(cell.as_json() | more))
            continue
        if not cell.on_snowball_task:
            _print_cell(f"{twin_of(cell.task)}s, the baseline" if cell.baseline else "all questions", cell)
            continue
        as_paper = cell.on(PAPER_RECIPES)
        if as_paper.rows:
            _print_cell("Zhang et al.'s recipe", as_paper)
        if as_paper.count() < cell.count():
            _print_cell("all questions", cell)
    if audited and not as_json:
        _print_audit(audited)
        show("")
    if not as_json:
        _print_methods(store, name)


def regrade(
    name: Annotated[str | None, typer.Argument(metavar="[RUN]", help="Default: every trial.")] = None,
    extractor: Extractor = None,
    yes: Yes = False,
) -> None:
    """Read stored replies again by today's rules. Corrections are kept, and only --extractor calls a model."""
    from ..datasets import missing_notice
    from ..engine import intake

    store = full_store()
    choice = Filter(run=(store.run(name).name,) if name else ())
    reader = ready_model(extractor, yes) if extractor else None
    read, changed = intake.regrade(store, choice)
    show(f"{read:,} trials read, {changed:,} changed.", err=True)
    for notice in filter(None, map(missing_notice, store.distinct("task"))):
        show(notice, err=True)
    if reader:  # nobody expects to pay for the shipped recordings
        own = (trial for trial in store.find(choice) if name or not (trial.run or "").startswith(intake.SHIPPED_PREFIX))
        settle(store, own, reader)


def runs(as_json: Json = False) -> None:
    """List the runs."""
    store = full_store()
    sizes = store.run_sizes()
    for one in store.runs():
        about = {"name": one.name, "origin": one.origin, "trials": sizes.get(one.name, 0)}
        show(json.dumps(about) if as_json else "{name:<40}{origin:<10}{trials:>8,} trials".format(**about))
