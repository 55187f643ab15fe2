"""`snowlab fit`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import SnowlabError
from ..store.filters import Filter
from .common import Json, full_store, show

if TYPE_CHECKING:
    from ..analysis.design import Formula
    from ..engine.findings import Finding
    from ..engine.studies import Study


def _studies(source: str, sheet: str | None) -> list["Study"]:
    from ..engine import studies
    from ..files.fetch import FACTS
    from ..files.rows import load

    path = Path(source)
    if path.is_file() or path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".json", ".jsonl"):
        return [studies.of_file(path.name, load(path), sheet)]
    if sheet is not None:
        raise SnowlabError(f"--sheet is for a workbook, and there is no file {source}.")
    if source == FACTS:
        return [studies.of_factscore()]
    store = full_store()
    return list(studies.of_trials(store.find(Filter(run=(store.run(source).name,)))).values())


def _unused(study: "Study", formula: "Formula") -> list[str]:
    """A file's columns that the fit does not use."""
    used = (formula.outcome, *formula.factors, formula.cluster, "model")
    columns = [*next(iter(study.tables.values())), *study.faults]
    unused = ", ".join(str(name) for name in columns if name not in used)
    return [f"Columns that are not in the fit: {unused}. Choose with --factors."] if unused else []


def _own_columns(study: "Study", formula: "Formula") -> list[str]:
    """What became of the columns of a run's own table."""
    unused = ", ".join(name for name in study.factors if name not in (*formula.factors, formula.cluster, *study.faults))
    return [
        *study.faults.values(),
        *[f"Columns that are not in the fit: {unused}. Choose with --factors."] * bool(unused),
    ]


def _print(found: "Finding", as_json: bool, of_file: list[str]) -> None:
    from ..views.risks.fits import sentence

    result, part = found.result, found.study.part(found.label)
    about = {"task": found.study.task, "model": part.short, "style": part.style, "outcome": found.formula.outcome}
    notes = [*result.notes, *found.unknown_notes, *filter(None, [found.baseline_note])]
    n, events = len(result.design.y), int(result.design.y.sum())
    doubted = int((result.design.rows["needs_review"] == "yes").sum()) if found.study.task else None
    title = " · ".join(filter(None, about.values()))
    if not as_json:
        show(f"{title}: {events:,} of {n:,}. {found.basis}")
    for one in result.coefficients:
        if as_json:
            ratio = dict(zip(("odds_ratio", "odds_low", "odds_high"), one.odds_ratio() or (None,) * 3, strict=True))
            figures = {"term": one.name, "coef": one.coef, "se": one.se, "p": one.p, **ratio, "method": result.method}
            more = {"marginal_effect": one.marginal and one.marginal.value, "n": n, "events": events}
            caveats = {"rests_on": found.rests_on, "needs_review": doubted, "notes": [*of_file, *notes]}
            show(json.dumps({**about, **figures, **more, **caveats}))
        else:
            show(f"  {one.name:<28}{one.coef:>+10.3g}{one.stars:<4}se {one.se:<9.2g}{sentence(one)}")
    for note in notes:
        show(f"{title}: {note}", err=True)


def fit(
    source: Annotated[str, typer.Argument(metavar="RUN|FILE", help="A run, a table of factors, or factscore.")],
    outcome: Annotated[
        str, typer.Option(help="A column of 0 and 1. A run also has wrong and snowballed.")
    ] = "hallucinated",
    factors: Annotated[str | None, typer.Option(metavar="A,B", help="Default: the task's, or every number.")] = None,
    cluster: Annotated[str | None, typer.Option(help="Rows that share this column are not independent.")] = None,
    log: Annotated[
        str | None, typer.Option(metavar="A,B", help="Factors to take in log2. Default: on {log_tasks}, all.")
    ] = None,
    standardise: Annotated[bool, typer.Option("--standardise", help="Measure in standard deviations.")] = False,
    sheet: Annotated[str | None, typer.Option(help="A workbook's sheet. Default: the first with a table.")] = None,
    as_json: Json = False,
) -> None:
    """Fit a logistic regression for each task and model."""
    from ..analysis.design import Formula
    from ..engine.findings import find
    from ..files.rows import column_name

    def names(written: str) -> tuple[str, ...]:
        return tuple(filter(None, map(column_name, written.split(","))))

    outcome, fitted, faults = column_name(outcome), 0, []
    for study in _studies(source, sheet):
        grouping = column_name(cluster) or study.cluster
        default = tuple(name for name in study.default_factors if name not in (outcome, grouping))
        chosen = names(factors) if factors else default
        logged = chosen if log is None and study.paper and study.paper.log else names(log or "")
        formula = Formula(outcome, chosen, grouping, logged, standardise)
        of_file = [*study.notes, *_unused(study, formula)] if not (study.task or study.judged_by) else []
        if study.dataset and study.dataset.brought:
            of_file = _own_columns(study, formula)
        if len(study.sheets) > 1 and sheet is None:
            of_file[0] += " Choose with --sheet."
        for note in of_file:
            show(note, err=True)
        formula = study.checked(formula)
        for label in study.tables:
            found = find(study, label, formula)
            if found.fit:
                _print(found, as_json, of_file)
                fitted += 1
            else:
                why = " ".join(filter(None, [found.error, found.left_out_note, found.baseline_note]))
                faults.append(f"{' · '.join(filter(None, [study.task, label]))}: {why}")
        if study.paper and not as_json:
            show(f"{study.paper.reported} {study.paper.unlike}")
    for fault in faults if faults or fitted else [f"{source} has no answered trial to fit."]:
        show(fault, err=True)
    if not fitted:
        raise typer.Exit(1)
