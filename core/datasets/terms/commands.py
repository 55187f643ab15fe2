"""The command that measures a corpus."""

from pathlib import Path
from typing import Annotated

import typer

from ...cli.common import show


def corpus(
    file: Annotated[Path, typer.Argument(help="WikiText, or JSON Lines of title and text. Plain or gzipped.")],
) -> None:
    """Measure your own corpus, to sample terms from and to judge against. It replaces the one before."""
    from .corpus import build
    from .table import own_folder

    def report(stage: str, done: int) -> None:
        if done % 2000 == 0:
            show(f"{stage}: {done:,} articles", err=True)

    figures = build(file, own_folder(), file.name, report)
    words = sum(term.article_length for term in figures.values())
    show(f"Terms: {len(figures):,}, with {words:,} words. Sample from them with: terms --set corpus=own")


COMMANDS = (corpus,)
