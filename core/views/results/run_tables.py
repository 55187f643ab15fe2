"""All the tables of a run, as one LaTeX article."""

from collections.abc import Iterator

from markupsafe import Markup

from ...analysis.design import Formula
from ...analysis.rates import PAPER_RECIPES, Cell, cells
from ...analysis.scoreboard import scoreboards
from ...analysis.series import short_name, with_verifier
from ...datasets import title_of
from ...engine import curve_result
from ...engine.comparing import with_fates
from ...engine.curve import curves_of
from ...engine.findings import find
from ...engine.grid import grid_of
from ...engine.grid_result import columns_of
from ...engine.plan import SWEEP
from ...engine.studies import of_trials
from ...engine.sweep import sweep_of
from ...engine.sweep_result import result_of
from ...errors import SnowlabError
from ...records import CURVES, GRID, Run
from ...store.filters import Filter
from ...store.store import Store
from .. import curve_chart, curve_words, grid, latex, sweep
from ..html import div, quiet
from ..interventions.scoreboard import KEY, scoreboard
from ..risks.findings import regression_table
from . import figures
from .methods import methods
from .rates import RATES_KEY, rates_table

Tables = Iterator[tuple[str, Markup]]  # each with its caption


def _beside_the_paper(found: list[Cell]) -> Tables:
    as_paper = [part for cell in found if cell.on_snowball_task and (part := cell.on(PAPER_RECIPES)).rows]
    for number, table in figures.TABLES.items():
        if any(table.ours(cell.series) for cell in as_paper):
            caption = f"{table.title}, as Zhang et al.'s table {number}, on the questions that follow their recipe"
            yield caption, figures.paper_table(number, as_paper)


def _regressions(store: Store, choice: Filter) -> Tables:
    """As `snowlab fit` makes them, where they can be made."""
    for task, study in of_trials(store.find(choice)).items():
        factors = study.default_factors
        logged = factors if study.paper and study.paper.log else ()
        try:
            formula = study.checked(Formula("hallucinated", factors, study.cluster, logged))
        except SnowlabError:
            continue
        fitted = [find(study, label, formula) for label in study.tables]
        if any(found.fit for found in fitted):
            yield f"{title_of(task)}: logistic regression of hallucination", regression_table(fitted)


def _tables(store: Store, run: Run | None) -> Tables:
    choice = Filter(run=(run.name if run else None,))
    if run and CURVES in run.settings:
        trials = list(store.find(choice))
        for curve in curves_of(run):
            ended = curve_result.result_of(curve, trials)
            said = curve_words.takeaway(ended), *curve_words.cautions(ended)
            yield f"Continuations of trial {curve.failure.id}", div("", curve_chart.table(ended), *map(quiet, said))
        return
    if run and GRID in run.settings:
        yield "One failure, asked again", grid.whole(held := grid_of(run), columns_of(held, store.find(choice)))
        return
    found = with_fates(store, cells(store.counts(choice)))
    if run and SWEEP in run.settings and (result := result_of(sweep_of(run), list(store.find(choice)))).levels:
        yield sweep.takeaway(result), sweep.table(result)
    for task in dict.fromkeys(cell.task for cell in found):
        yield f"{title_of(task)}: all questions", rates_table([c for c in found if c.task == task]) + quiet(RATES_KEY)
    yield from _beside_the_paper(found)
    if len({cell.series.condition for cell in found}) > 1:
        for (task, model, verifier), scores in scoreboards(store.find(choice)).items():
            who = with_verifier(short_name(model), verifier)
            yield f"{title_of(task)}, {who}: conditions against the direct prompt", scoreboard(scores) + quiet(KEY)
    yield from _regressions(store, choice)


def latex_report(store: Store, run: Run | None) -> Iterator[str]:
    floats = [one for caption, html in _tables(store, run) for one in latex.tables(caption, html)]
    return latex.article(f"Snowball Lab: {run.name if run else 'single trials'}", methods(store, run).paragraph, floats)
