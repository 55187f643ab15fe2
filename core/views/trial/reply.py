"""A reply with its claims and doubts marked. It is sliced by offsets and escaped, and is never read as Markdown."""

from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from ...datasets import get_dataset
from ...grading.grade import text_of
from ...reading.wrappers import reasoning_spans
from ...records import Claim, ReplyField, Span, Trial
from ..html import SIGNS, div, span, tag, tone_of
from .doubts import signed
from .statements import MOST_CLAIMS, evidence_of


def shown_claims(trial: Trial) -> list[tuple[int, Claim]]:
    """Numbered claims. Of a great many, the false ones come first in line for a place."""
    numbered = list(enumerate(trial.claims, 1))
    return sorted(sorted(numbered, key=lambda pair: pair[1].holds is not False)[:MOST_CLAIMS], key=lambda pair: pair[0])


class _Mark(NamedTuple):
    span: Span
    tone: str
    sign: str
    title: str
    spanning: bool = False  # its words hold other claims
    labelled: bool = False

    @property
    def length(self) -> int:
        return self.span[1] - self.span[0]


def _marks(trial: Trial, field: ReplyField) -> list[_Mark]:
    task, evidence, claims = get_dataset(trial.task), evidence_of(trial), []
    for number, claim in shown_claims(trial):
        if claim.span and claim.field == field:
            tone, title, labelled = tone_of(claim.holds), claim.proof, not task.proved and claim.holds is not None
            if claim.holds is None and number in evidence and evidence[number].suggested:
                tone, title = "suggested", evidence[number].suggestion
            spanning = claim.kind in task.spanning_kinds
            claims.append(_Mark(claim.span, tone, f"{SIGNS[tone]}{number}", title, spanning, labelled))
    doubts = signed(trial).items()
    return claims + [
        _Mark(one.span, "doubt", sign, one.reason) for one, sign in doubts if one.span and one.field == field
    ]


def _colour(over: list[_Mark]) -> _Mark:
    """Of the marks over a stretch, the one about its very words.

    A true claim stays green inside a false one that spans it, and a doubt stays grey inside any longer claim.
    """
    doubts = [mark for mark in over if mark.tone == "doubt"]
    claim = min(
        (mark for mark in over if mark.tone != "doubt"),
        key=lambda m: (m.spanning, m.tone != "false", m.tone == "true"),
        default=None,
    )
    if claim is None:
        return doubts[0]
    return next((doubt for doubt in doubts if doubt.length < claim.length), claim)


def _pieces(text: str, marks: list[_Mark], aside: list[Span], forced: int = 0) -> list[Markup]:
    edges = {0, min(forced, len(text)), len(text), *(min(at, len(text)) for mark in marks for at in mark.span)}
    edges.update(at for where in aside for at in where)
    pieces = []
    for start, end in pairwise(sorted(edges)):
        piece = escape(text[start:end])
        if over := [mark for mark in marks if mark.span[0] <= start and end <= mark.span[1]]:
            shown = _colour(over)
            piece = tag("mark", f"sl-{shown.tone}{' sl-labelled' * shown.labelled}", piece, title=shown.title)
        elif any(first <= start and end <= last for first, last in aside):
            piece = tag("span", "sl-aside", piece, title="Shown, and not graded")
        pieces.append(tag("span", "sl-forced", piece, title="Forced by us") if end <= forced else piece)
        for mark in marks:
            if mark.span[1] == end:  # drawn by CSS, so that copied text is the reply alone
                pieces.append(tag("sup", f"sl-ref sl-{mark.tone}", data_ref=mark.sign, title=mark.title))
    return pieces


def _box(classes: str, reasoning: list[Markup], pieces: list[Markup]) -> Markup:
    thinking = div("sl-aside", "Reasoning, not graded: ", *reasoning) if reasoning else None
    return tag("div", f"sl-reply {classes}", div("", thinking, div("sl-text", *pieces)), tabindex="0")


def marked_reply(trial: Trial) -> Markup:
    aside = (text_of(trial).ungraded if trial.answered else reasoning_spans(trial.response))[:100]
    reasoning = _pieces(trial.reasoning, _marks(trial, "reasoning"), [])
    return _box("", reasoning, _pieces(trial.response, _marks(trial, "response"), aside, len(trial.prefill)))


def streaming_reply(text: str, reasoning: str) -> Markup:
    pieces = [*_pieces(text, [], reasoning_spans(text)[:100]), span("sl-cursor")]
    return _box("sl-streaming", _pieces(reasoning, [], []), pieces)
