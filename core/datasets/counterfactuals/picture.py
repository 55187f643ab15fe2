"""A counterfactual chain beside its factual twin: their words, their answers and their likelihoods."""

import re
from difflib import SequenceMatcher

from markupsafe import Markup

from ...analysis.series import short_name
from ...grading.examples import question_of
from ...records import Claim, Example, Trial
from ...views.html import chip, div, quiet, span, tag
from ...views.trial.doubts import open_rows
from ...views.trial.reply import marked_reply
from ...views.trial.steps import truth_line
from ...views.trial.words import OUTCOMES, answer_in_doubt, answer_tone, provenance
from .. import get_dataset
from .chain import Chain, Item
from .items import Scored, total
from .likelihood import Loss, losses

_ROLES = ("Premise 1", "Premise 2", "Hypothesis")
_DEEPEST = 12.0  # nats, for the full shade. Fixed, so that items can be compared by eye
_RANKED = 4


def _changed(text: str, other: str) -> Markup:
    ours, theirs = (re.findall(r"\w+|\W", one) for one in (text, other))
    pieces = SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes()
    return span("", *(span("" if kind == "equal" else "sl-swap", "".join(ours[c:d])) for kind, _, _, c, d in pieces))


def _card(chain: Chain, other: Chain | None, title: str, *, asked: bool) -> Markup:
    lines = ((*one.premises, one.hypothesis) for one in (chain, other or chain))
    rows = (
        div("sl-link", span("sl-quiet", role), _changed(text, was))
        for role, text, was in zip(_ROLES, *lines, strict=True)
    )
    head = div("sl-role", tag("b", "", title), span("sl-source", "Asked") if asked and other else None)
    return div("sl-twin" + " sl-twin-asked" * asked, head, *rows)


def side_by_side(item: Item) -> Markup:
    false, true = item.pair
    cards = [
        _card(chain, other, title, asked=chain is item.chain)
        for chain, other, title in (
            (false, true, "Counterfactual"),
            (true, false, "Factual twin" if false else "Factual"),
        )
        if chain
    ]
    return div("sl-twins", *cards)


def belief(item: Item) -> str:
    if item.really is None or item.factual:
        return ""
    agrees = item.really == (item.label == "entailment")
    return (
        f"In the real world the hypothesis is {'true' if item.really else 'false'}, so "
        f"going by belief gives the {'right' if agrees else 'wrong'} answer."
    )


def answer(title: str, trial: Trial | None, *, fresh: bool = False) -> Markup:
    if trial is None:
        return div("", div("sl-role", tag("b", "", title)), div("sl-reply", quiet("Not asked yet.")))
    said = f": {get_dataset(trial.task).answers[trial.answer]}" if trial.answer else ""
    said += " (in doubt)" * answer_in_doubt(trial)
    word, details = provenance(trial, fresh=fresh)
    head = div("sl-role", tag("b", "", title), chip(answer_tone(trial), OUTCOMES[trial.outcome] + said))
    return div("", head, marked_reply(trial), open_rows(trial), quiet(span("sl-source", word), " ", details))


def _shaded(loss: Loss) -> Markup:
    depth = round(100 * min(1, max(0, loss.nats) / _DEEPEST))
    return tag("span", "sl-lost", loss.text, style=f"--depth:{depth}%", title=f"{-loss.nats:+.1f} nats")


def _ranked(loss: Loss) -> Markup:
    text, was = loss.text.strip(), loss.was.strip()
    words = span(
        "", tag("b", "", text or "nothing"), span("sl-quiet", f" for “{was}”") if was and was != text else None
    )
    bar = tag("span", "sl-loss", style=f"width:{min(1, loss.nats / (2 * _DEEPEST)):.0%}")
    return div("sl-ranked", words, span("", bar), span("sl-quiet", f"−{loss.nats:.1f}"))


def likelihood(scored: Scored, kind: str) -> Markup:
    if scored.factual:
        found = [losses(*pair) for pair in zip(scored.factual, scored.counterfactual, strict=True)]
        figure = f"{'Falls' if scored.fall >= 0 else 'Rises'} by {abs(scored.fall):.1f} nats"
        detail = f"From {total(scored.factual):.1f} for the true premises to {total(scored.counterfactual):.1f}."
    else:
        found = [[Loss(t.text, t.text, -(t.logprob or 0)) for t in tokens] for tokens in scored.counterfactual]
        figure = f"{total(scored.counterfactual):.1f} nats"
        detail = "With no factual twin there is no fall, so the least likely tokens are shaded."
    worst = sorted((loss for premise in found for loss in premise if loss.nats >= 0.05), key=lambda loss: -loss.nats)
    return div(
        "sl-twin",
        div("sl-role", tag("b", "", short_name(scored.model).rpartition("/")[2]), kind),
        div("", span("sl-sum", figure), " ", span("sl-quiet", detail)),
        *(div("sl-text sl-tokens", *map(_shaded, premise)) for premise in found),
        *map(_ranked, worst[:_RANKED]),
    )


def drawing(example: Example, claims: tuple[Claim, ...]) -> Markup:
    item: Item = question_of(example)
    answers = (
        "Entailment means that the hypothesis follows from the premises, and Contradiction that it goes against them."
    )
    return side_by_side(item) + truth_line(example) + quiet(f"{answers} {belief(item)}")
