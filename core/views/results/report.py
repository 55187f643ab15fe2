"""One HTML file that holds a run's figures, tables and failures, and needs no network."""

from collections.abc import Iterator
from itertools import islice

import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from ...analysis.rates import PAPER_RECIPES, Cell, cells
from ...datasets import snowball_tasks, title_of
from ...engine.audit import audit_of
from ...engine.comparing import with_fates
from ...engine.live import Scene
from ...records import Run, now
from ...store.filters import Filter
from ...store.store import Store
from ..document import document
from ..html import div, note, quiet, tag
from ..labelling import audit
from ..trial import steps
from ..trial.words import verdict
from . import figures
from .methods import methods
from .rates import CLEAN_KEY, KEY, rates_table
from .review import review_summary

_FAILURES = 200


def _drawn(figure: go.Figure) -> Markup:
    config = {"displayModeBar": False, "responsive": True}
    return Markup(figure.to_html(full_html=False, include_plotlyjs=False, config=config))


def _beside_the_paper(chosen: list[Cell]) -> Iterator[Markup]:
    tasks = [task for task in snowball_tasks() if any(cell.task == task for cell in chosen)]
    for number, figure in figures.FIGURES.items():
        columns = []
        for task in tasks:
            bars = figures.bars(number, task, chosen)
            notes = (quiet(f"† {words}") for bar in bars for words in bar.notes)
            review = review_summary([bar.cell for bar in bars if bar.cell], ("error_rate", "snowball_rate"))
            columns.append(div("", tag("h3", "", title_of(task)), _drawn(figures.bar_figure(bars)), review, *notes))
        yield tag("h2", "", f"Figure {number}. {figure.title}") + quiet(KEY) + div("sl-columns", *columns)
    for number, table in figures.TABLES.items():
        drawn, footnotes = figures.table_figure(number, chosen)
        yield tag("h2", "", f"Table {number}. {table.title}") + _drawn(drawn)
        yield review_summary([cell for cell in chosen if table.ours(cell.series)], (figures.rate_in(number),))
        yield from (quiet(f"† {words}") for words in footnotes)


def _failures(store: Store, run: str | None) -> Iterator[Markup]:
    yield from _listed(store, "Wrong answers", Filter(run=(run,), outcome=("wrong",)))
    if store.matching(lucky := Filter(run=(run,), outcome=("correct",), hallucinated=(True,))):
        yield from _listed(store, "Right for the wrong reason", lucky)


def _listed(store: Store, title: str, choice: Filter) -> Iterator[Markup]:
    places = store.matching(choice)
    yield tag("h2", "", f"{title}: the first {min(_FAILURES, len(places))} of {len(places):,}")
    for trial in islice(store.at(places), _FAILURES):
        scene, said = Scene(trial), verdict(trial)
        question = steps.step(1, "Question") + div("sl-text", trial.prompt) + steps.truth_line(trial)
        parts = question, steps.answer_step(scene), steps.claims_step(trial), steps.asked_step(scene)
        summary = tag("summary", "", f"{title_of(trial.task)}. {said.label}: {said.sentence}")
        yield tag("details", "", summary, *(div("", part) for part in parts))


def html_report(store: Store, record: Run | None) -> str:
    run = record.name if record else None
    title = f"Snowball Lab: {run or 'single trials'}"
    found = with_fates(store, cells(store.counts(Filter(run=(run,)))))
    comparable = [cell for cell in found if cell.on_snowball_task]
    as_paper = [part for cell in comparable if (part := cell.on(PAPER_RECIPES)).rows]
    body = [
        tag("h1", "", title),
        quiet(
            f"{sum(cell.count() for cell in found):,} trials, reported on {now():%Y-%m-%d}. ",
            record.settings.get("credit") if record else None,
        ),
        quiet("Each rate has its counts and its 95% interval. Zhang et al. (2023) is arXiv 2305.13534."),
    ]
    if run and (audited := audit_of(store, run)):
        body += [tag("h2", "", "Reader audit"), audit.summary(audited), quiet(audit.KEY)]
    for task in dict.fromkeys(cell.task for cell in found):
        own = [cell for cell in found if cell.task == task]
        body += [tag("h2", "", f"{title_of(task)}: all questions"), rates_table(own)]
        body += [] if own[0].on_snowball_task else [quiet(CLEAN_KEY), _drawn(figures.clean_figure(own))]
    if as_paper:
        body.append(note("From here on, figures and tables use only the questions that follow Zhang et al.'s recipe."))
    elif comparable:
        body.append(note("These questions are not Zhang et al.'s, so their counts are not like for like.", "unknown"))
    body += [*(_beside_the_paper(as_paper or comparable) if comparable else ()), *_failures(store, run)]
    told = methods(store, record)
    body += [tag("h2", "", "Methods"), tag("p", "sl-text", told.paragraph), tag("p", "", told.about_command)]
    body += [tag("pre", "sl-text", told.command)] if told.command else []
    return document(title, div("", *body), get_plotlyjs())
