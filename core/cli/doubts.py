"""Doubts in the terminal, and the second reader of `import` and `regrade`."""

from collections.abc import Iterable
from itertools import islice
from textwrap import shorten
from typing import TYPE_CHECKING

from ..errors import SnowlabError
from ..records import Trial
from .common import progress, show

if TYPE_CHECKING:
    from ..models.base import Model
    from ..store.store import Store

_LISTED = 10  # trials, after an import


def show_doubts(trial: Trial, *, err: bool = False) -> None:
    for doubt in trial.doubts:
        words = " ".join(getattr(trial, doubt.field)[slice(*doubt.span)].split()) if doubt.span else ""
        quoted = f" “{shorten(words, 120, placeholder='…')}”" if words else ""
        show(f"  ? Doubtful {doubt.topic}{quoted}: {doubt.reason}", err=err)


def list_doubts(trials: Iterable[Trial]) -> None:
    doubted = (trial for trial in trials if trial.needs_review)
    for trial in islice(doubted, _LISTED):
        show(f"Needs review: /{trial.task}?trial={trial.id}", err=True)
        show_doubts(trial, err=True)
    if more := sum(1 for _ in doubted):
        show(f"{more:,} more need review. The Failures page lists them.", err=True)


def settle(store: "Store", trials: Iterable[Trial], model: "Model") -> None:
    from ..engine.second_reader import open_doubts
    from ..engine.settling import settle_all

    doubted = [trial for trial in trials if open_doubts(trial, model.name)]
    calls = sum(len(open_doubts(trial, model.name)) for trial in doubted)
    show(f"Doubts to put to {model.name}: {calls:,}, at one call each.", err=True)
    if doubted:
        with progress() as report:
            result = settle_all(store, doubted, model, report, lambda retry: show(retry, err=True))
        if result.failure:
            raise SnowlabError(str(result))
        show(result, err=True)
