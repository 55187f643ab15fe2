"""The tour's small tables and bars."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from ..analysis.estimates import Estimate, rate
from ..analysis.rates import Cell
from ..analysis.scoreboard import Score, condition_label
from ..conditions import condition_of
from ..datasets import title_of
from ..records import Trial
from .html import SIGNS, div, span, table, tag, tone_of
from .interventions.scoreboard import in_words, interval


def share(estimate: Estimate) -> str:
    return "an unknown share" if estimate.value is None else f"{estimate.value:.0%} ({estimate.fraction})"


def wrong_share(trials: Iterable[Trial]) -> Estimate:
    outcomes = [trial.outcome for trial in trials]
    return rate(outcomes.count("wrong"), outcomes.count("wrong") + outcomes.count("correct"))


def progress(at: int, hits: Sequence[bool | None]) -> Markup:
    dots = (
        span(
            f"sl-{'plain' if hit is None else tone_of(hit)}{' sl-now' * (i == at)}",
            i + 1 if hit is None else SIGNS[tone_of(hit)],
        )
        for i, hit in enumerate(hits)
    )
    return tag("div", "sl-progress", *dots, role="img", aria_label=f"Step {at + 1} of {len(hits)}")


def discernment(cells: Sequence[Cell]) -> Markup:
    rows: list[list[object]] = [
        [
            title_of(cell.task),
            *(
                share(rate(cell.total(f"{kind}_rejected"), cell.total(f"{kind}_probed")))
                for kind in ("false", "controls")
            ),
        ]
        for cell in cells
    ]
    return table(["It says No to", "its false claims", "true controls"], rows)


def mitigation_list(samples: Sequence[Trial]) -> Markup:
    return table(["Mitigation", "What we do"], [[condition_label(t), condition_of(t.style).about] for t in samples])


def changes(scores: Sequence[Score]) -> Markup:
    rows: list[list[object]] = []
    for score in scores:
        figure, detail = in_words(score)["Change in errors"]
        change = div("", span("sl-figure", figure), " ", span("sl-quiet", detail), interval(score.answers))
        rows.append([condition_label(score.sample), len(score.answers.fixed), len(score.answers.broken), change])
    return table(["", "Fixes", "Breaks", "Change in errors (95% interval)"], rows)
