"""Large models' published replies: which are held, bringing the rest, and how often each model is wrong."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..analysis.estimates import Estimate
from ..analysis.rates import Cell, cells
from ..errors import SnowlabError
from ..files.fetch import PublishedModel, Source
from ..store.filters import Filter
from ..store.store import Store
from .comparing import filter_of
from .intake import import_source


class ErrorRate(NamedTuple):
    """Of one model, on one task and difficulty of one source."""

    source: Source
    model: PublishedModel
    difficulty: str
    cell: Cell

    @property
    def estimate(self) -> Estimate:
        return self.cell.rates["error_rate" if self.cell.has_answers else "hallucination_rate"]

    @property
    def failures(self) -> Filter:
        chosen = replace(filter_of(self.cell), origin=("imported",))
        return replace(chosen, outcome=("wrong",)) if self.cell.has_answers else replace(chosen, hallucinated=(True,))


def lacking(store: Store, sources: Sequence[Source]) -> list[Source]:
    """Those that the store holds in part, or not at all."""
    sizes = store.run_sizes()
    return [source for source in sources if sum(sizes.get(run, 0) for run in source.runs) < source.replies]


def fetch_all(store: Store, sources: Sequence[Source], report: Callable[[str, float], None], *, listed: bool) -> None:
    """`listed` shows each source to visitors once it is whole."""

    def advance(place: int, step: str, share: float) -> None:
        report(f"{step.partition(' ')[0]} {sources[place].label}", (place + share) / len(sources))

    for place, source in enumerate(sources):
        try:
            import_source(store, source, on_step=partial(advance, place))
        except SnowlabError as error:
            raise SnowlabError(
                f"{error} Press Download to try again, or copy the files to this computer and run: "
                f"snowlab fetch {source.name} --from FOLDER"
            ) from None
        for run in source.runs if listed else ():
            store.list_run(run, True)


def error_rates(store: Store, sources: Sequence[Source], task: str | None = None) -> list[ErrorRate]:
    """The hardest questions and the newest models first. Other trials in a source's run are left out."""
    found = []
    for source in sources:
        chosen = Filter(tuple(source.runs), (task,) if task else (), tuple(source.models), origin=("imported",))
        for run, difficulty in reversed(source.runs.items()):
            of_run = cells(store.counts(replace(chosen, run=(run,))))
            rows = [ErrorRate(source, source.models[cell.series.model], difficulty, cell) for cell in of_run]
            found += sorted(rows, key=lambda row: (-row.model.year, row.model.label.lower()))
    return found
