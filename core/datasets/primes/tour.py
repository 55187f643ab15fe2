"""The tour's steps on primes: why controls matter, and why raw rates mislead."""

from collections.abc import Mapping
from functools import partial

import streamlit as st
from markupsafe import Markup

from ...analysis.estimates import Estimate, rate
from ...analysis.rates import Cell
from ...analysis.series import short_name
from ...ui.showcase import clearest, showcase
from ...ui.tour.slides import MAIN_RUN, SMALL_RUN, Slide, Step, asked_pair, first, recorded_cell, reply
from ...views import tour
from ...views.html import div, quiet, span, table


def _controls() -> Slide:
    trial, claim = first(
        (trial, claim)
        for trial in showcase("primes")
        for claim in trial.claims
        if claim.rejected and claim.control and claim.control.answer and not trial.needs_review
    )
    assert claim.control is not None
    compared = [recorded_cell(MAIN_RUN, one.task) for one in (clearest(), trial) if one]
    return Slide(
        lambda _: st.html(
            div("sl-question", trial.question) + div("sl-brief", reply(trial)) + asked_pair(trial, claim, control=False)
        ),
        "Another snowball, it seems. Now a control, whose true answer is Yes: "
        f"“{claim.control.question.partition('?')[0]}?” What does it say?",
        ("It says Yes", "It says No"),
        "It says Yes" if claim.control.answer == "yes" else "It says No",
        lambda: st.html(asked_pair(trial, claim, control=True) + tour.discernment(compared)),
        "A model that says No to everything denies all its false claims, and knows nothing. "
        "Only the gap between false claims and true ones shows knowledge.",
        (trial.task, {"trial": trial.id}),
    )


def _wrong_on(cell: Cell, truth: str) -> Estimate:
    wrong, correct = (cell.count(truth=truth, outcome=outcome) for outcome in ("wrong", "correct"))
    return rate(wrong, wrong + correct)


def _contestants(large: str, small: str) -> Markup:
    cards = (
        div("sl-asked", div("sl-sum", name), quiet(size))
        for name, size in ((large, "The larger model"), (small, "The smaller one"))
    )
    return div("sl-picture", div("sl-question", "Is 9677 a prime number? Is 3821? Is 15013? …"), *cards)


def _mixed(models: Mapping[str, Cell], primes: float) -> Markup:
    """Each model's raw error rate on a test with this share of primes."""
    rows: list[list[object]] = []
    for name, cell in models.items():
        on_primes, on_others = _wrong_on(cell, "yes"), _wrong_on(cell, "no")
        raw = primes * (on_primes.value or 0) + (1 - primes) * (on_others.value or 0)
        rows.append([name, span("sl-sum", f"{raw:.0%}"), tour.share(on_primes), tour.share(on_others)])
    return table(["Wrong", "On this test", "On primes", "On composites"], rows)


@st.fragment
def _mix(models: dict[str, Cell]) -> None:
    primes = st.slider("Primes in the test", 0, 100, 100, 5, "%d%%") / 100
    st.html(_mixed(models, primes) + quiet("The first column is worked out from the other two."))


def _raw_rates() -> Slide:
    compared = (recorded_cell(run, "primes") for run in (MAIN_RUN, SMALL_RUN))
    models = {short_name(cell.series.model): cell for cell in compared}
    on_primes = {name: _wrong_on(cell, "yes").value or 0 for name, cell in models.items()}
    large, small = models
    return Slide(
        lambda _: st.html(_contestants(large, small)),
        "Zhang et al.'s prime test holds nothing but primes. Which model makes fewer errors on it?",
        (large, small),
        min(on_primes, key=on_primes.__getitem__),
        partial(_mix, models),
        "Drag the slider: the ranking depends on the mix of questions. "
        "So Du et al. compare models at equal values of each risk factor, and not by raw rates.",
        ("risks", {}),
    )


STEPS = (
    Step("controls", 40, "Why controls matter", _controls),
    Step("raw-rates", 60, "Why raw rates mislead", _raw_rates),
)
