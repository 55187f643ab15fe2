"""From a cell of results back to its trials."""

from ..analysis.paired import PAIRING_COLUMNS, Comparison, compare
from ..analysis.rates import Cell
from ..store.filters import Filter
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
