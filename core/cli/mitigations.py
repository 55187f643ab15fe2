"""Commands for the mitigations."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..errors import SnowlabError
from ..store.filters import Filter
from .common import Json, full_store, show, write_file
from .runs import RunName


def conditions() -> None:
    """List what --condition takes."""
    from ..conditions import CONDITIONS

    for name, condition in CONDITIONS.items():
        written = f"{name}:{condition.parameter.default:g}" if condition.parameter else name
        show(f"{'prefill:TEXT' if name == 'prefill' else written:<17}{condition.about}")


def scoreboard(name: RunName, as_json: Json = False) -> None:
    """Compare each condition of a run with the direct prompt, question by question."""
    from ..analysis.scoreboard import condition_label, scoreboards
    from ..analysis.series import short_name, with_verifier
    from ..views.interventions.scoreboard import cautions, in_words, search_in_words

    store = full_store()
    boards = scoreboards(store.find(Filter(run=(store.run(name).name,))))
    if not boards:
        raise SnowlabError(f"{name!r} has no question under both the direct prompt and another. Run with --condition.")
    for (task, model, verifier), scores in boards.items():
        for score in scores:
            if as_json:
                show(json.dumps(score.as_json()))
                continue
            who = with_verifier(short_name(model), verifier)
            show(f"{task} · {who} · {condition_label(score.sample)}: {len(score.pairs):,} questions")
            cells = in_words(score) | search_in_words(score)
            lines = [f"{heading:<22}{' '.join(cell)}" for heading, cell in cells.items() if any(cell)]
            show("".join(f"  {line}\n" for line in [*lines, *cautions(score)]))


def backtrack(name: RunName, file: Annotated[Path, typer.Argument(help="A .jsonl file to write.")]) -> None:
    """Write a run's failures as chat-format fine-tuning data: wrong start, retraction, solution."""
    from ..files.backtracking import backtracking_lines

    store = full_store()
    lines = list(backtracking_lines(store.find(Filter(run=(store.run(name).name,), outcome=("wrong",)))))
    if not lines:
        raise SnowlabError(f"{name!r} has no wrong answer of the model's own with a solution from ground truth.")
    write_file(file, lines)
    show(f"Wrote {len(lines):,} examples to {file}.", err=True)
