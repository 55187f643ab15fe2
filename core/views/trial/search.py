"""A guard's search, as far as any move. What the model said of a step is kept apart from the step's ground truth."""

import json
from typing import NamedTuple

from markupsafe import Markup

from ...datasets import get_dataset, missing_notice
from ...datasets.asking import Unclear
from ...grading.examples import question_of
from ...records import Assertion, Claim, Move, Reading, Trial
from ..html import SIGNS, Rows, div, quiet, span, tag, tone_of

_TRUTHS = {True: "true", False: "false", None: "not settled"}


class Tried(NamedTuple):
    move: Move
    claim: Claim  # the step, checked against ground truth after the search
    abandoned: bool = False

    @property
    def struck(self) -> bool:
        return self.move.result == "rejected"

    @property
    def state(self) -> str:
        return "abandoned" if self.abandoned else self.move.result

    @property
    def misjudged(self) -> str:
        """How the model's verdict and the truth differ, if they do."""
        if self.move.probe is None or self.claim.holds is not self.struck:
            return ""
        return "wrongly struck" if self.struck else "wrongly accepted"


def _checked(trial: Trial, move: Move) -> Claim:
    unsettled = Claim(kind=move.kind, about=move.about, holds=None, proof="")
    if missing_notice(trial.task):
        return unsettled
    step = Reading(assertions=(Assertion(kind=move.kind, about=move.about),))
    try:
        return next(iter(get_dataset(trial.task).check(question_of(trial), step)), unsettled)
    except Unclear:
        return unsettled


def moves_of(trial: Trial) -> tuple[Move, ...]:
    return trial.search.moves if trial.search else ()


def tried(trial: Trial, until: int | None = None) -> list[Tried]:
    """Each step once, as it stands after this many moves."""
    steps: dict[tuple[str, ...], Tried] = {}
    for move in moves_of(trial)[:until]:
        key = (move.kind, *move.about)
        if move.result == "abandoned" and key in steps:
            steps[key] = steps[key]._replace(abandoned=True)
        else:
            steps[key] = Tried(move, _checked(trial, move))
    return list(steps.values())


def _said(move: Move) -> Markup:
    if move.probe is None:
        return span("sl-quiet", "not asked")
    word = move.probe.answer.title() if move.probe.answer else "Unclear"
    share = None if move.p_yes is None else span("sl-quiet", f" {max(move.p_yes, 1 - move.p_yes):.0%}")
    exchange = f"{move.probe.question.rpartition(chr(10))[2]}\n{move.probe.response.strip()[:300]}"
    return tag("span", "", span("sl-said", word), share, title=exchange)


def _row(step: Tried, *, latest: bool) -> Markup:
    tone = tone_of(step.claim.holds)
    words = tag("s" if step.struck else "b", "", step.move.words)
    truth = tag("span", f"sl-word sl-{tone}", f"{SIGNS[tone]} {_TRUTHS[step.claim.holds]}", title=step.claim.proof)
    return div(
        f"sl-move sl-{step.state}{' sl-latest' * latest}",
        div("", words, span("sl-quiet", " · dead end") if step.abandoned else None),
        div("", _said(step.move)),
        div("", truth, " ", span("sl-chip sl-unknown", step.misjudged) if step.misjudged else None),
    )


def step_list(trial: Trial, until: int | None = None, *, waiting: str = "") -> Markup:
    moves, steps = moves_of(trial)[:until], tried(trial, until)
    over = until is None and trial.answered
    rows = [_row(step, latest=not over and step.move.about == moves[-1].about) for step in steps]
    if waiting or not rows:
        rows.append(quiet(waiting or ("No step yet." if moves_of(trial) else "The model proposed no step.")))
    head = div("sl-move sl-heads", *(div("", words) for words in ("It proposes", "Verdict, % sure", "Ground truth")))
    return div("sl-search", head, tag("div", "sl-moves", div("", *rows), tabindex="0"))


def narration(trial: Trial, until: int | None = None) -> str:
    """The latest move in a sentence."""
    if not (moves := moves_of(trial)[:until]):
        return "The model proposes each step, and is asked about it afresh."
    last = moves[-1]
    if last.result == "abandoned":
        return f"{last.words}: a dead end, so the search goes back."
    if last.probe is None:
        return f"{last.words}: it stands unchecked."
    if last.result == "accepted":
        return f"{last.words}: the model says Yes, so it stands."
    return f"{last.words}: the model {'says No' if last.probe.answer else 'is unclear'}, so it is struck out."


def legs(trial: Trial, until: int | None = None) -> Markup:
    """What the page's graph is to draw. It watches this element, so that it is never loaded again for a move."""
    ends = getattr(get_dataset(trial.task).module("picture"), "ends", None)
    if ends is None:
        return Markup()
    drawn = [
        {"ends": ends(step.claim), "state": step.state, "holds": step.claim.holds, "caption": step.misjudged}
        for step in tried(trial, until)
    ]
    return tag("span", "", data_legs=json.dumps(drawn))


def rows(trial: Trial) -> Rows:
    """The whole search, a step a row."""
    for number, step in enumerate(tried(trial), 1):
        about = {"trial": trial.id, "step": number, "words": step.move.words}
        yield {**about, "state": step.state, "holds": step.claim.holds, "p_yes": step.move.p_yes}
