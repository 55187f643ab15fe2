"""The tour's small tables and bars."""

from collections.abc import Iterable, Mapping, Sequence

from markupsafe import Markup

from ..analysis.estimates import Estimate, rate
from ..analysis.rates import Cell
from ..analysis.scoreboard import Score, condition_label
from ..conditions import condition_of
from ..datasets import title_of
from ..records import Trial
from .html import SIGNS, div, quiet, span, table, tag, tone_of
from .interventions.scoreboard import in_words, interval


def share(estimate: Estimate) -> str:
    return "an unknown share" if estimate.value is None else f"{estimate.value:.0%} ({estimate.fraction})"


def wrong_share(trials: Iterable[Trial]) -> Estimate:
    outcomes = [trial.outcome for trial in trials]
    return rate(outcomes.count("wrong"), outcomes.count("wrong") + outcomes.count("correct"))


def wrong_on(cell: Cell, truth: str) -> Estimate:
    wrong, correct = (cell.count(truth=truth, outcome=outcome) for outcome in ("wrong", "correct"))
    return rate(wrong, wrong + correct)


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


def cure_list(samples: Sequence[Trial]) -> Markup:
    return table(["Mitigation", "What we do"], [[condition_label(t), condition_of(t.style).about] for t in samples])


def changes(scores: Sequence[Score]) -> Markup:
    rows: list[list[object]] = []
    for score in scores:
        figure, detail = in_words(score)["Change in errors"]
        change = div("", span("sl-figure", figure), " ", span("sl-quiet", detail), interval(score.answers))
        rows.append([condition_label(score.sample), len(score.answers.fixed), len(score.answers.broken), change])
    return table(["", "Fixes", "Breaks", "Change in errors (95% interval)"], rows)


def contestants(large: str, small: str) -> Markup:
    cards = (
        div("sl-asked", div("sl-sum", name), quiet(size))
        for name, size in ((large, "The larger model"), (small, "The smaller one"))
    )
    return div("sl-picture", div("sl-question", "Is 9677 a prime number? Is 3821? Is 15013? …"), *cards)


def mixed(models: Mapping[str, Cell], primes: float) -> Markup:
    """Each model's raw error rate on a test with this share of primes."""
    rows: list[list[object]] = []
    for name, cell in models.items():
        on_primes, on_others = wrong_on(cell, "yes"), wrong_on(cell, "no")
        raw = primes * (on_primes.value or 0) + (1 - primes) * (on_others.value or 0)
        rows.append([name, span("sl-sum", f"{raw:.0%}"), share(on_primes), share(on_others)])
    return table(["Wrong", "On this test", "On primes", "On composites"], rows)
