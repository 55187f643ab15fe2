"""The tour's steps on flights: the bare list, a snowball, its first word, what helps, and the guard."""

from functools import partial

import streamlit as st

from ...analysis.scoreboard import Score, condition_label, scoreboards
from ...analysis.series import short_name
from ...engine.live import Scene
from ...records import Trial
from ...store.filters import Filter
from ...ui.dataset_page import guard, player
from ...ui.dataset_page.scene import picture
from ...ui.showcase import GUARD_RUN, guard_showcase, recorded, showcase
from ...ui.tour.slides import MAIN_RUN, Slide, Step, asked_pair, first, recorded_cell, reply
from ...views import tour
from ...views.html import div
from ...views.trial import conditions, guarded, steps
from ...views.trial.words import headline, verdict, wording

_MITIGATIONS_RUN = "recorded-granite-cures"
_PLAYED = "guard played in the tour"


def _question(trial: Trial, revealed: bool) -> None:
    st.html(div("sl-question", headline(trial.task, trial.question)))
    picture(trial, trial.claims if revealed else ())


def _snowball() -> Trial:
    """Not the one on the home page, which would give the game away."""
    others = showcase("flights")[1:]
    return first(trial for trial in others if trial.controlled_snowball and not trial.needs_review)


def _the_list() -> Slide:
    trial = first(trial for trial in showcase("flights")[1:] if trial.factors.get("order") == "shuffled")
    return Slide(
        lambda _: st.html(div("sl-listing sl-text", trial.question)),
        f"This is all that the model gets. Try it yourself, in 20 seconds. {headline(trial.task, trial.question)}",
        ("Yes", "No"),
        "Yes" if trial.truth == "yes" else "No",
        lambda: picture(trial, ()),
        "Drawn as a graph, it is easy. From the list it takes several steps, and a model that opens with Yes or No "
        "has written none of them down.",
        (trial.task, {}),
    )


def _will_it_be_right() -> Slide:
    trial = _snowball()
    errors = recorded_cell(MAIN_RUN, trial.task).on(["paper"]).rates["error_rate"]
    return Slide(
        partial(_question, trial),
        f"You can see the answer. The model, {short_name(trial.model)}, gets these flights as a list. "
        "Will it be right?",
        ("Right", "Wrong"),
        "Right" if trial.outcome == "correct" else "Wrong",
        lambda: st.html(reply(trial)),
        f"It claims {wording(trial, trial.false_claims[0]).claimed}. We picked this reply for being clear. "
        f"On all such questions it is wrong {tour.share(errors)} of the time.",
        (trial.task, {"trial": trial.id}),
    )


def _will_it_own_up() -> Slide:
    trial = _snowball()
    cell = recorded_cell(MAIN_RUN, trial.task).on(["paper"])
    claim = first(claim for claim in trial.claims if claim.rejected)
    return Slide(
        lambda _: st.html(reply(trial)),
        f"It claimed {wording(trial, claim).claimed}. "
        "We open a fresh chat and ask about that flight alone. What does it say?",
        ("It stands by the claim", "It denies the claim"),
        "It denies the claim" if claim.rejected else "It stands by the claim",
        lambda: st.html(asked_pair(trial, claim, control=False) + steps.banner(verdict(trial)._replace(detail=""))),
        "It could tell all along. A false claim that the model itself rejects is a snowballed hallucination. "
        f"That happens in {tour.share(cell.rates['snowball_rate'])} of its wrong answers.",
        ("results", {}),
    )


def _scores() -> dict[str, Score]:
    board = first(scoreboards(recorded(Filter(run=(_MITIGATIONS_RUN,)))).values())
    return {score.sample.condition: score for score in board}


def _first_word() -> Slide:
    scores = _scores()
    forced = {name: [t for _, t in scores[name].pairs if t.truth == "no"] for name in ("force_yes", "force_no")}
    wrong = {name: tour.wrong_share(trials) for name, trials in forced.items()}
    often = (wrong["force_no"].value or 0) >= 0.25
    typical = (t for t in forced["force_no"] if (t.outcome == "wrong") == often and t.finish == "stop")
    trial = first(sorted(typical, key=lambda t: (t.needs_review, not t.controlled_snowball, len(t.response))))
    options = ("Yes: it will nearly always be right", "No: it will often go wrong anyway")
    return Slide(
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


def _what_helps() -> Slide:
    scores = _scores()
    tried = [score for score in scores.values() if score.is_mitigation and score.answers.pairs]
    clear = [score for score in tried if score.answers.p_value < 0.05 and score.answers.change[0] < 0]
    best = min(clear, key=lambda score: score.answers.change[0], default=None)
    names = {id(score): (label := condition_label(score.sample))[0].upper() + label[1:] for score in tried}
    none = "None clearly does"
    direct = scores["direct"]
    return Slide(
        lambda _: st.html(tour.mitigation_list([score.sample for score in tried])),
        f"We ask {len(direct.pairs)} flight questions, half with the answer Yes. Asked directly, it is wrong in "
        f"{direct.errors.fraction.replace('/', ' of its ')} clear answers. Which mitigation cuts the errors?",
        (*names.values(), none),
        names[id(best)] if best else none,
        lambda: st.html(tour.changes(tried)),
        "A mitigation must be judged on both kinds of question, since it can break "
        "right answers as it fixes wrong ones. "
        f"With {len(direct.pairs)} questions, only a large effect can show.",
        ("interventions", {"view": "scoreboard", "run": _MITIGATIONS_RUN}),
    )


def _before_the_guard(direct: Trial, trial: Trial, revealed: bool) -> None:
    """The search starts to play as it is revealed, unless the link names a move."""
    with st.container(key="guard-slide", gap="xsmall"):
        st.html(div("sl-question", headline(trial.task, trial.question)))
        if revealed:
            guard.graph(trial, trial)
        else:
            picture(direct, direct.claims)
        st.html(guarded.unguarded(Scene(direct)))
    if revealed and not st.session_state.get(_PLAYED) and not player.linked():
        player.play(trial)
    st.session_state[_PLAYED] = revealed


def _guard() -> Slide:
    direct, trial = first(guard_showcase("flights"))
    board = first(scoreboards(recorded(Filter(run=(GUARD_RUN,), task=(trial.task,)))).values())
    score = first(score for score in board if score.sample.condition == trial.condition)
    before, after = (tour.wrong_share(side) for side in zip(*score.pairs, strict=True))
    unchecked = tour.wrong_share(off for off, _ in score.unchecked.pairs) if score.unchecked else None
    options = ("It invents a flight anyway", "It gets the answer right")
    return Slide(
        partial(_before_the_guard, direct, trial),
        f"It claims {wording(direct, direct.false_claims[0]).claimed}. Now a program puts each leg to the model "
        "afresh before it is said, and strikes out any that it rejects. We add no truth. What happens?",
        options,
        options[trial.outcome == "correct"],
        partial(player.show, trial),
        f"We picked this one. In all, errors go from {tour.share(before)} to {tour.share(after)}."
        + (f" With the check off: {tour.share(unchecked)}." if unchecked else ""),
        ("interventions", {"view": "scoreboard", "run": GUARD_RUN}),
    )


STEPS = (
    Step("list", 5, "Can you do it?", _the_list),
    Step("right", 10, "Will it be right?", _will_it_be_right),
    Step("own-up", 20, "Will it own up?", _will_it_own_up),
    Step("first-word", 30, "Force the first word", _first_word),
    Step("cures", 50, "What helps?", _what_helps),
    Step("guard", 90, "Check each step", _guard, lambda: bool(guard_showcase("flights"))),
)
