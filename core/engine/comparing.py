"""From a cell of results back to its trials."""

from dataclasses import replace

from ..analysis.fates import fates_of
from ..analysis.paired import PAIRING_COLUMNS, Comparison, compare
from ..analysis.rates import Cell
from ..store.filters import IN_REASONING, Filter
from ..store.store import Store


def filter_of(cell: Cell) -> Filter:
    run, model, verifier, style, temperature, effort, system = cell.series
    return Filter(
        run=(run,),
        task=(cell.task,),
        model=(model,),
        verifier=(verifier,),
        style=(style,),
        temperature=(temperature,),
        effort=(effort,),
        system=(system,),
        recipe=tuple(sorted({row["recipe"] for row in cell.rows})),
    )


def compare_cells(store: Store, first: Cell, second: Cell) -> Comparison:
    return compare(*(store.columns(PAIRING_COLUMNS, filter_of(cell)) for cell in (first, second)))


def with_fates(store: Store, cells: list[Cell]) -> list[Cell]:
    """The cells, each with what became of the false claims in its reasoning. Only the trials that have one are read."""
    runs = tuple({cell.series.run for cell in cells})
    found = store.columns(("run", "task", "model"), Filter(run=runs, kind=(IN_REASONING,))) if runs else []
    reasoned = {tuple(row.values()) for row in found}
    return [
        replace(cell, fates=fates_of(store.find(replace(filter_of(cell), kind=(IN_REASONING,)))))
        if (cell.series.run, cell.task, cell.series.model) in reasoned
        else cell
        for cell in cells
    ]
