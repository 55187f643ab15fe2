"""`snowlab fit`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import SnowlabError
from .common import Json, full_store, show

if TYPE_CHECKING:
    from ..analysis.regression import Fit
    from ..engine.studies import Study


def _studies(source: str) -> list["Study"]:
    from ..engine import studies
    from ..exchange.fetch import FACTS
    from ..exchange.files import load
    from ..store.filters import Filter

    path = Path(source)
    if path.is_file() or path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".json", ".jsonl"):
        return [studies.of_file(path.name, load(path))]
    if source == FACTS:
        return [studies.of_factscore()]
    store = full_store()
    return list(studies.of_trials(store.find(Filter(run=(store.run(source).name,)))).values())


def _print(result: "Fit", about: dict[str, str | None], as_json: bool) -> None:
    from ..views.fits import sentence

    n, events = len(result.design.y), int(result.design.y.sum())
    title = " · ".join(filter(None, about.values()))
    if not as_json:
        show(f"{title}: {events:,} of {n:,}")
    for one in result.coefficients:
        if as_json:
            ratio = dict(zip(("odds_ratio", "odds_low", "odds_high"), one.odds_ratio() or (None,) * 3, strict=True))
            figures = {"term": one.name, "coef": one.coef, "se": one.se, "p": one.p, **ratio, "method": result.method}
            more = {"marginal_effect": one.marginal and one.marginal.value, "n": n, "events": events}
            show(json.dumps({**about, **figures, **more, "notes": result.notes}))
        else:
            show(f"  {one.name:<28}{one.coef:>+10.3g}{one.stars:<4}se {one.se:<9.2g}{sentence(one)}")
    for note in result.notes:
        show(f"{title}: {note}", err=True)


def fit(
    source: Annotated[str, typer.Argument(metavar="RUN|FILE", help="A run, a table of factors, or factscore.")],
    outcome: Annotated[
        str, typer.Option(help="A column of 0 and 1. A run also has wrong and snowballed.")
    ] = "hallucinated",
    factors: Annotated[str | None, typer.Option(metavar="A,B", help="Default: the task's, or every number.")] = None,
    cluster: Annotated[str | None, typer.Option(help="Rows that share this column are not independent.")] = None,
    log: Annotated[str, typer.Option(metavar="A,B", help="Factors to take in log2.")] = "",
    standardise: Annotated[bool, typer.Option("--standardise", help="Measure in standard deviations.")] = False,
    as_json: Json = False,
) -> None:
    """Fit a logistic regression for each task and model."""
    from ..analysis import regression
    from ..analysis.design import Formula
    from ..exchange.files import column_name

    def names(written: str) -> tuple[str, ...]:
        return tuple(filter(None, map(column_name, written.split(","))))

    outcome, fitted, faults = column_name(outcome), 0, []
    for study in _studies(source):
        grouping = column_name(cluster) or study.cluster
        default = tuple(name for name in study.default_factors if name not in (outcome, grouping))
        formula = study.checked(
            Formula(outcome, names(factors) if factors else default, grouping, names(log), standardise)
        )
        for model, table in study.tables.items():
            try:
                _print(
                    regression.fit(table, formula), {"task": study.task, "model": model, "outcome": outcome}, as_json
                )
                fitted += 1
            except SnowlabError as error:
                faults.append(f"{' · '.join(filter(None, [study.task, model]))}: {error}")
    for fault in faults if faults or fitted else [f"{source} has no answered trial to fit."]:
        show(fault, err=True)
    if not fitted:
        raise typer.Exit(1)
