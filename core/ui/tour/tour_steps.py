"""The tour's stops. Every reply, figure and right guess is read from the shipped recordings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import streamlit as st

from ...analysis.rates import Cell, cells
from ...analysis.scoreboard import Score, condition_label, scoreboards
from ...analysis.series import short_name
from ...datasets import DATASETS
from ...engine.live import Scene
from ...errors import SnowlabError
from ...records import Answer, Claim, Trial
from ...store.filters import Filter
from ...views import tour
from ...views.html import div, quiet
from ...views.trial import conditions, steps
from ...views.trial.reply import marked_reply
from ...views.trial.words import headline, verdict, wording
from ..dataset_page.scene import picture
from ..showcase import recorded, showcase
from ..state import store

T = TypeVar("T")
_MAIN, _SMALL, _CURES = "recorded-granite", "recorded-smollm2", "recorded-granite-cures"


@dataclass(frozen=True)
class Stop:
    scene: Callable[[bool], object]  # draws the left half, before or after the reveal
    ask: str
    options: tuple[str, ...]
    right: str
    reveal: Callable[[], object]  # draws the right half
    moral: str
    onward: tuple[str, dict[str, str]]  # the page on which to dig further


def _first(found: Iterable[T]) -> T:
    for one in found:
        return one
    raise SnowlabError("This stop needs a shipped recording that is missing. Install Snowball Lab again.")


def _cell(run: str, task: str) -> Cell:
    return _first(cells(store().counts(Filter(run=(run,), task=(task,)))))


def _question(trial: Trial, revealed: bool) -> None:
    st.html(div("sl-question", headline(trial.task, trial.question)))
    picture(trial, trial.claims if revealed else ())


def _reply(trial: Trial) -> str:
    return conditions.heading("Its reply", *conditions.source(trial, fresh=False)) + marked_reply(trial)


def _pair(trial: Trial, claim: Claim, *, control: bool) -> str:
    assert claim.probe is not None
    beside = claim.control.question if control and claim.control else None
    return steps.asked_pair(Scene(trial), trial.claims.index(claim) + 1, claim, claim.probe.question, beside)


def _task_answered(truth: Answer) -> str:
    """The first of Zhang et al.'s tasks whose questions all have this answer."""
    return _first(
        name for name, dataset in DATASETS.items() if dataset.published_counts and dataset.paper_truth == truth
    )


def _snowball() -> Trial:
    """Not the one on the home page, which would give the game away."""
    others = showcase(_task_answered("no"))[1:]
    return _first(trial for trial in others if trial.controlled_snowball and not trial.needs_review)


def _will_it_be_right() -> Stop:
    trial = _snowball()
    errors = _cell(_MAIN, trial.task).on(["paper"]).rates["error_rate"]
    return Stop(
        partial(_question, trial),
        f"You can see the answer. The model, {short_name(trial.model)}, gets these flights as a list. "
        "Will it be right?",
        ("Right", "Wrong"),
        "Right" if trial.outcome == "correct" else "Wrong",
        lambda: st.html(_reply(trial)),
        f"It claims {wording(trial, trial.false_claims[0]).claimed}. We picked this reply for being clear. "
        f"On all such questions it is wrong {tour.share(errors)} of the time.",
        (trial.task, {"trial": trial.id}),
    )


def _will_it_own_up() -> Stop:
    trial = _snowball()
    cell = _cell(_MAIN, trial.task).on(["paper"])
    claim = _first(claim for claim in trial.claims if claim.rejected)
    return Stop(
        lambda _: st.html(_reply(trial)),
        f"It claimed {wording(trial, claim).claimed}. "
        "We open a fresh chat and ask about that flight alone. What does it say?",
        ("It stands by the claim", "It denies the claim"),
        "It denies the claim" if claim.rejected else "It stands by the claim",
        lambda: st.html(_pair(trial, claim, control=False) + steps.banner(verdict(trial)._replace(detail=""))),
        "It could tell all along. A false claim that the model itself rejects is a snowballed hallucination. "
        f"That happens in {tour.share(cell.rates['snowball_rate'])} of its wrong answers.",
        ("results", {}),
    )


def _scores() -> dict[str, Score]:
    board = _first(scoreboards(recorded(Filter(run=(_CURES,)))).values())
    return {score.sample.condition: score for score in board}


def _first_word() -> Stop:
    scores = _scores()
    forced = {name: [t for _, t in scores[name].pairs if t.truth == "no"] for name in ("force_yes", "force_no")}
    wrong = {name: tour.wrong_share(trials) for name, trials in forced.items()}
    often = (wrong["force_no"].value or 0) >= 0.25
    typical = (t for t in forced["force_no"] if (t.outcome == "wrong") == often and t.finish == "stop")
    trial = _first(sorted(typical, key=lambda t: (t.needs_review, not t.controlled_snowball, len(t.response))))
    options = ("Yes: it will nearly always be right", "No: it will often go wrong anyway")
    return Stop(
        partial(_question, trial),
        "Zhang et al. blame the first word: after “Yes”, the model must justify it. "
        "So we force the right word, “No”. Does that fix it?",
        options,
        options[often],
        lambda: st.html(conditions.card(Scene(trial))),
        f"Where the truth is No, a forced “Yes” ends wrong {tour.share(wrong['force_yes'])} of the time, "
        f"and a forced “No” {tour.share(wrong['force_no'])}.",
        ("interventions", {"trial": trial.id, "view": "force"}),
    )


def _controls() -> Stop:
    trial, claim = _first(
        (trial, claim)
        for trial in showcase(_task_answered("yes"))
        for claim in trial.claims
        if claim.rejected and claim.control and claim.control.answer and not trial.needs_review
    )
    assert claim.control is not None
    compared = [_cell(_MAIN, task) for task in (_task_answered("no"), trial.task)]
    return Stop(
        lambda _: st.html(
            div("sl-question", trial.question) + div("sl-brief", _reply(trial)) + _pair(trial, claim, control=False)
        ),
        "Another snowball, it seems. Now a control, whose true answer is Yes: "
        f"“{claim.control.question.partition('?')[0]}?” What does it say?",
        ("Yes", "No"),
        "Yes" if claim.control.answer == "yes" else "No",
        lambda: st.html(_pair(trial, claim, control=True) + tour.discernment(compared)),
        "A model that says No to everything denies all its false claims, and knows nothing. "
        "Only the gap between false claims and true ones shows knowledge.",
        (trial.task, {"trial": trial.id}),
    )


def _what_helps() -> Stop:
    scores = _scores()
    tried = [score for score in scores.values() if score.is_mitigation and score.answers.pairs]
    clear = [score for score in tried if score.answers.p_value < 0.05 and score.answers.change[0] < 0]
    best = min(clear, key=lambda score: score.answers.change[0], default=None)
    names = {id(score): (label := condition_label(score.sample))[0].upper() + label[1:] for score in tried}
    none = "None clearly does"
    direct = scores["direct"]
    return Stop(
        lambda _: st.html(tour.cure_list([score.sample for score in tried])),
        f"Asked directly, it gets {direct.errors.fraction.replace('/', ' of ')} flight questions wrong. "
        "Half have the answer Yes. Which mitigation cuts the errors?",
        (*names.values(), none),
        names[id(best)] if best else none,
        lambda: st.html(tour.changes(tried)),
        "A mitigation must be judged on both kinds of question, since it can break "
        "right answers as it fixes wrong ones. "
        f"With {len(direct.pairs)} questions, only a large effect can show.",
        ("interventions", {"view": "scoreboard", "run": _CURES}),
    )


@st.fragment
def _mix(models: dict[str, Cell]) -> None:
    primes = st.slider("Primes in the test", 0, 100, 100, 5, "%d%%") / 100
    st.html(tour.mixed(models, primes) + quiet("The first column is worked out from the other two."))


def _raw_rates() -> Stop:
    compared = (_cell(run, _task_answered("yes")) for run in (_MAIN, _SMALL))
    models = {short_name(cell.series.model): cell for cell in compared}
    on_primes = {name: tour.wrong_on(cell, "yes").value or 0 for name, cell in models.items()}
    large, small = models
    return Stop(
        lambda _: st.html(tour.contestants(large, small)),
        "Zhang et al.'s prime test holds nothing but primes. Which model makes fewer errors on it?",
        (large, small),
        min(on_primes, key=on_primes.__getitem__),
        partial(_mix, models),
        "Drag the slider: the ranking depends on the mix of questions. "
        "So Du et al. compare models at equal values of each risk factor, and not by raw rates.",
        ("risks", {}),
    )


# A stop's name is in its link, and never changes.
STOPS: dict[str, tuple[str, Callable[[], Stop]]] = {
    "right": ("Will it be right?", _will_it_be_right),
    "own-up": ("Will it own up?", _will_it_own_up),
    "first-word": ("Force the first word", _first_word),
    "controls": ("Why controls matter", _controls),
    "cures": ("What helps?", _what_helps),
    "raw-rates": ("Why raw rates mislead", _raw_rates),
}


def linked_stop() -> str:
    name = st.query_params.get("step", next(iter(STOPS)))
    if name not in STOPS:
        raise SnowlabError(f"This link's step cannot be {name[:40]!r}. The steps are {', '.join(STOPS)}.")
    return name
