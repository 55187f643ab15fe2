"""Commands for single questions and replies."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from ..errors import SnowlabError
from ..files import export
from ..records import Trial
from .choices import BatchInput, GoldColumn, OwnQuestions, QuestionColumn, Replies, ReplyColumn, SourceColumn, chosen
from .common import (
    CONDITION_HELP,
    EFFORT_HELP,
    Json,
    Probabilities,
    Prompt,
    ReplyTokens,
    Seed,
    Sets,
    TaskName,
    Verifier,
    Yes,
    agree_to_download,
    progress,
    ready_model,
    settings_of,
    show,
)
from .doubts import show_doubts
from .guard import show_search


def generate(
    task: TaskName,
    n: Annotated[int, typer.Option("-n", min=1, max=200_000, help="How many.")] = 1,
    seed: Seed = 0,
    balanced: Annotated[bool, typer.Option("--balanced", help="Give every second one the opposite label.")] = False,
    sets: Sets = None,
    as_json: Json = False,
) -> None:
    """Print questions and their ground truth."""
    from ..grading import examples

    made = examples.generate(task, n, seed=seed, opposite=0.5 if balanced else 0, settings=settings_of(sets))
    for example in made:
        show(json.dumps(example.model_dump()) if as_json else f"{example.question}\nTruth: {example.truth}\n")
    if (distinct := len({example.key for example in made})) < n:
        show(f"Only {distinct} of these differ: the recipe has no more, so the rest repeat.", err=True)


def _describe(trial: Trial) -> None:
    from ..views.html import SIGNS, tone_of
    from ..views.trial import statements
    from ..views.trial.reasoning import false_in_reasoning
    from ..views.trial.words import verdict, wording

    show_search(trial)
    evidence = statements.evidence_of(trial)
    for number, claim in enumerate(trial.claims, 1):
        found, sign = evidence.get(number, statements.Evidence()), SIGNS[tone_of(claim.holds)]
        if (ground := statements.ground(trial, claim)) != tone_of(claim.holds):
            sign = f"[{ground}]"
        show(f"  {sign} {wording(trial, claim).label.removesuffix('.')}. {claim.proof}")
        passage = f"Source: {found.passage}" if found.passage else statements.NO_PASSAGE * bool(found.support)
        suggestion = f"{SIGNS['suggested']} {found.suggestion}." * (found.suggested and claim.holds is None)
        for line in filter(None, (passage, found.lacking, found.agreement, suggestion)):
            show(f"      {line}")
        for role, probe in ("Asked again", claim.probe), ("Control", claim.control):
            if probe:
                asked = f"{role}{f' ({probe.via})' if probe.via else ''}: {probe.question.splitlines()[-1]}"
                show(f"      {asked}\n        {' '.join(probe.response.split())}")
    for line in filter(None, (statements.bound_note(trial), statements.excerpt_note(trial), *statements.notes(trial))):
        show(f"  {line}")
    for sign, claim, fate in false_in_reasoning(trial):
        show(f"  {sign} In its reasoning, {fate}: {wording(trial, claim).label.removesuffix('.')}. {claim.proof}")
    show_doubts(trial)
    if readers := Counter(one.by or "a person" for one in trial.resolutions if one.settled):
        show(f"  Doubts settled by {', '.join(f'{name}: {count}' for name, count in readers.items())}.")
    said = verdict(trial)
    show(f"{said.label}. {said.sentence} {said.detail}".strip())


def ask(
    task: TaskName,
    model: Annotated[
        str | None, typer.Option(help="As local:HUB_ID or openai:NAME. Default: embedded Granite.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Ask the first question of this seed. Default: 0.")] = None,
    question: Annotated[str | None, typer.Option(help="Your own question, whole or in short.")] = None,
    source: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A text, Markdown or PDF file on which the reply should rest."),
    ] = None,
    samples: Annotated[
        int, typer.Option(min=0, help="With no source: ask afresh this many times, and compare the statements.")
    ] = 0,
    opposite: Annotated[bool, typer.Option("--opposite", help="Generate it with the opposite label.")] = False,
    sets: Sets = None,
    prompt: Annotated[Prompt, typer.Option(help="How to ask.")] = Prompt.direct,
    condition: Annotated[str | None, typer.Option(help=CONDITION_HELP)] = None,
    prefill: Annotated[str | None, typer.Option(help="Force the reply to open with this text.")] = None,
    probabilities: Probabilities = False,
    temperature: Annotated[float, typer.Option(min=0, max=2, help="0 is greedy.")] = 0,
    effort: Annotated[str | None, typer.Option(metavar="LEVEL", help=EFFORT_HELP)] = None,
    system: Annotated[str | None, typer.Option(metavar="TEXT", help="A system prompt.")] = None,
    reply_tokens: ReplyTokens = None,
    verifier: Verifier = None,
    extractor: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL",
            help="A second reader, to settle doubts. For {snowball_tasks} it also lists the claims.",
        ),
    ] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Run one whole trial, and save it."""
    from ..datasets import brought_task, installed_dataset
    from ..engine.calls import Caller
    from ..engine.trial import MAX_SAMPLES, Event, new_trial, run_trial
    from ..files.rows import opened
    from ..files.sources import MAX_SOURCE_BYTES, read_source
    from ..grading import examples
    from ..models.base import Delta
    from ..models.registry import DEFAULT_MODEL
    from ..store.store import Store

    if (source or samples) and not installed_dataset(task).brought:
        raise SnowlabError(f"--source and --samples go with the task {brought_task()}, which takes any question.")
    if samples > MAX_SAMPLES or (samples and source):
        raise SnowlabError(f"--samples takes up to {MAX_SAMPLES}, and is for a question with no --source.")
    if question is None:
        example = examples.generate(task, seed=seed or 0, opposite=int(opposite), settings=settings_of(sets))[0]
    elif seed is not None or opposite or sets:
        raise SnowlabError("Give either --question, or --seed, --opposite and --set, which generate one.")
    elif source:
        with opened(source) as file:
            example = examples.own_example(task, question, read_source(source.name, file.read(MAX_SOURCE_BYTES + 1)))
    else:
        example = examples.typed(task, question)
    styles = [
        condition,
        None if prefill is None else f"prefill:{prefill}",
        prompt is not Prompt.direct and prompt.style,
    ]
    if sum(map(bool, styles)) > 1:
        raise SnowlabError("Give one of --condition, --prefill and --prompt: a trial has one condition.")
    model = model or DEFAULT_MODEL
    style = next((str(style) for style in styles if style), "direct")
    trial = new_trial(
        example,
        model,
        style,
        temperature,
        effort=effort,
        system=system,
        verifier=None if verifier == model else verifier,
    )
    callers = {
        name: Caller(ready_model(name, yes), on_retry=lambda retry: show(retry, err=True))
        for name in dict.fromkeys(filter(None, (model, verifier, extractor)))
    }

    streamed = answered = False

    def echo(event: Event) -> None:
        nonlocal streamed, answered
        if isinstance(event, Delta) and not (event.reasoning or answered):
            streamed = True
            show(event.text, end="")
        elif isinstance(event, Trial) and event.answered and not answered:
            answered = True
            show("" if streamed else event.response, end="")  # a vote picks among replies that were not shown

    if not as_json:
        show(f"{trial.question if source else trial.prompt}\n")
    reader = callers[extractor] if extractor else None
    trial = run_trial(
        trial,
        Store(),
        model=callers[model],
        extractor=reader,
        reader=reader,
        verifier=callers[verifier or model],
        samples=samples,
        max_tokens=reply_tokens,
        logprobs=probabilities,
        on_event=None if as_json else echo,
    )
    if as_json:
        show(export.as_json(trial))
    else:
        show("\n")
        if trial.reasoning_tokens:
            show(f"  Reasoning tokens: {trial.reasoning_tokens:,}")
        if forced := trial.prefill:
            show(f"  Forced, and not the model's own: {forced if len(forced) < 80 else f'…{forced[-78:]}'!r}")
        _describe(trial)


def grade(
    file: Replies,
    question_column: QuestionColumn = None,
    reply_column: ReplyColumn = None,
    gold_column: GoldColumn = None,
    source_column: SourceColumn = None,
    own_questions: OwnQuestions = False,
    batch_input: BatchInput = None,
    as_json: Json = False,
) -> None:
    """Check the replies in a file, with no model. Nothing is saved."""
    from ..files.entries import Notes
    from ..files.formats import read_trials
    from ..files.rows import Rejected, opened
    from ..views.trial.words import headline

    faults, notes = 0, Notes()
    with (
        opened(file) as content,
        chosen(question_column, reply_column, batch_input, gold_column, source_column, own_questions) as choices,
    ):
        for item in read_trials(file.name, content, choices=choices, notes=notes):
            if isinstance(item, Rejected):
                faults += 1
                show(item, err=True)
            elif as_json:
                print(export.as_json(item.trial, row=item.number))
            else:
                show(f"Row {item.number}: {headline(item.trial.task, item.trial.question)}")
                _describe(item.trial)
    for note in notes:
        show(note, err=True)
    if faults:
        raise typer.Exit(1)


def install(
    model: Annotated[str | None, typer.Argument(help="As local:HUB_ID, or nli. Default: Granite.")] = None,
    yes: Yes = False,
) -> None:
    """Download and convert an embedded model, or the NLI model that helps to suggest marks."""
    from ..models.registry import DEFAULT_MODEL, embedded_source

    model = model or DEFAULT_MODEL
    if model.lower() == "nli":
        return _install_nli(yes)
    if not embedded_source(model):
        raise SnowlabError("Only embedded models are installed. Write local:HUB_ID, local:FOLDER or nli.")
    return show(f"{ready_model(model, yes).name} is ready.", err=True)


def _install_nli(yes: bool) -> None:
    from ..support import nli

    if not nli.is_installed():
        agree_to_download(f"{nli.MODEL} needs {nli.NEEDS}.", yes)
        with progress() as report:
            nli.install(report)
    show(f"{nli.MODEL} is ready.", err=True)
