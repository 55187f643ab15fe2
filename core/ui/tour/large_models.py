"""The tour's step on large models. Until their replies are downloaded, it has only the counts that a paper printed."""

from collections.abc import Sequence

import streamlit as st

from ...analysis.estimates import rate
from ...datasets import DATASETS, title_of
from ...engine.comparing import filter_of
from ...engine.published import ErrorRate, error_rates, lacking
from ...files.fetch import sources_of_replies
from ...views import tour
from ...views.html import div, note, quiet, table
from ...views.results.published import comparable
from ...views.trial.words import headline
from ..state import store
from .slides import Slide, Step, first

_BANDS = ("Under 10%", "10% to 50%", "Over 50%")


def _band(share: float) -> str:
    return _BANDS[(share >= 0.1) + (share > 0.5)]


def _as_printed() -> Slide:
    counts = [
        (dataset.title, one)
        for dataset in DATASETS.values()
        for one in dataset.published_counts
        if (one.model, one.style, one.temperature) == ("GPT-4", "direct", 0)
    ]
    errors = rate(sum(one.wrong for _, one in counts), sum(one.questions for _, one in counts))
    rows: list[list[object]] = [
        [title, tour.share(rate(one.wrong, one.questions)), tour.share(rate(one.snowballed, one.wrong))]
        for title, one in counts
    ]
    missing = (
        "Newer models' published replies are not on this site yet. Once its owner downloads them on the Large models "
        "page, this step shows those."
    )
    about = f"GPT-4, as Zhang et al. asked it in 2023: {', '.join(title.lower() for title, _ in counts)}."
    return Slide(
        lambda _: st.html(div("sl-question", about) + note(missing, "unknown")),
        "So far, the models were small. How often was GPT-4 wrong on such questions, when it answered directly?",
        _BANDS,
        _band(errors.value or 0),
        lambda: st.html(
            table(["GPT-4 in 2023", "Wrong", "Of those, snowballed"], rows) + quiet("As printed by Zhang et al.")
        ),
        f"It was wrong {tour.share(errors)} of the time. All the questions of a task had the same answer. "
        "These counts do not show how today's models do.",
        ("published", {}),
    )


def _as_graded(rows: Sequence[ErrorRate]) -> Slide:
    best, task = rows[0], rows[0].cell.task
    example = first(store().at(store().matching(filter_of(best.cell))[:1]))
    questions = ", ".join(filter(None, (title_of(task), best.difficulty)))
    graded: list[list[object]] = [[row.model.label, tour.share(row.estimate), row.estimate.interval] for row in rows]
    names = ", ".join(sorted((row.model.label for row in rows), key=str.lower))
    about = (
        div("sl-sum", questions)
        + div("sl-question", headline(task, example.question))
        + div("sl-truth", f"Asked of these models of {best.model.year}: {names}.")
        + quiet("Models that gave no clear answer to most questions are left out.")
        + quiet(f"Published in {best.source.label}, by {best.source.credit}, and graded here. {best.source.asked}")
    )
    return Slide(
        lambda _: st.html(about),
        "So far, the models were small. These are the newest whose replies this site has. How often is the "
        "best of them wrong?",
        _BANDS,
        _band(best.estimate.value or 0),
        lambda: st.html(table(["", "Wrong, of clear answers", "95% interval"], graded)),
        f"{best.model.label} is wrong {tour.share(best.estimate)} of the time. "
        "These are errors. A snowball shows only when a model is asked about its claims again.",
        ("published", {"task": task}),
    )


def _large_models() -> Slide:
    missing = lacking(store(), sources := sources_of_replies())
    for source in (source for source in sources if source not in missing):
        for task in (task for task in source.tasks if task in DATASETS):
            if rows := comparable(error_rates(store(), [source], task)):
                return _as_graded(rows)
    return _as_printed()


STEP = Step("large-models", 70, "Do large models fail too?", _large_models)
