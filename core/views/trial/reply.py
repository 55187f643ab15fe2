"""A reply with its claims and doubts marked. It is sliced by offsets and escaped, so none of it becomes HTML."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from ...datasets import get_dataset
from ...grading.grade import text_of
from ...reading.wrappers import reasoning_spans
from ...records import Claim, ReplyField, Span, Trial
from ..html import SIGNS, chip, div, span, tag, tone_of
from .doubts import signed
from .formatting import laid_out
from .layout import Layout
from .reasoning import false_in_reasoning, fates_in_words
from .statements import MOST_CLAIMS, evidence_of
from .words import BY_PROGRAM, program_text, spent_budget

_MOST_BLOCKS = 100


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
    for sign, thought, fate in false_in_reasoning(trial):
        if thought.span and thought.field == field:
            title = f"{thought.proof} It was {fate}."
            claims.append(_Mark(thought.span, "false", sign, title, thought.kind in task.spanning_kinds))
    true = [(one.span, one.proof) for one in trial.reasoning_claims if one.holds and one.span and one.field == field]
    claims += [_Mark(where, "true", SIGNS["true"], proof) for where, proof in true[:MOST_CLAIMS]]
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


class _Part(NamedTuple):
    pieces: list[Markup]
    is_reasoning: bool
    formatted: bool = False


def _pieces(layout: Layout, marks: list[_Mark], aside: list[Span], forced: int, ours: list[Span]) -> list[Markup]:
    length = len(layout.text)
    edges = {
        0,
        length,
        forced,
        *layout.tags,
        *(at for where in (*aside, *ours, *(m.span for m in marks)) for at in where),
    }
    pieces = []
    for start, end in pairwise(sorted(at for at in edges if 0 <= at <= length)):
        piece = layout.html(start, end)
        if over := [mark for mark in marks if mark.span[0] <= start and end <= mark.span[1]]:
            shown = _colour(over)
            piece = tag("mark", f"sl-{shown.tone}{' sl-labelled' * shown.labelled}", piece, title=shown.title)
        elif any(first <= start and end <= last for first, last in aside):
            piece = tag("span", "sl-aside", piece, title="Shown, and not graded")
        piece = tag("span", "sl-forced", piece, title="Forced by us") if end <= forced else piece
        if any(first <= start and end <= last for first, last in ours):
            piece = tag("span", "sl-program", piece, title=BY_PROGRAM)
        pieces += [layout.tags.get(start, Markup()), piece]
        for mark in marks:
            if mark.span[1] == end:  # drawn by CSS, so that copied text is the reply alone
                pieces.append(tag("sup", f"sl-ref sl-{mark.tone}", data_ref=mark.sign, title=mark.title))
    return [*pieces, layout.tags.get(length, Markup())]


def _part(
    text: str,
    within: Span,
    is_reasoning: bool,
    marks: list[_Mark],
    aside: list[Span],
    forced: int,
    ours: Sequence[Span] = (),
) -> _Part:
    """It stays raw if the formatting would hide all the words of a mark."""
    start, end = within
    layout = laid_out(text[start:end])
    marks = [
        mark._replace(span=(mark.span[0] - start, mark.span[1] - start))
        for mark in marks
        if mark.span[0] < end and start < mark.span[1]
    ]
    if layout.formatted and not all(layout.shows(mark.span) for mark in marks):
        layout = Layout(layout.text)
    aside = [(first - start, last - start) for first, last in aside]
    ours = [(first - start, last - start) for first, last in ours]
    return _Part(_pieces(layout, marks, aside, forced - start, ours), is_reasoning, layout.formatted)


def _parts(response: str, reasoning: list[Span]) -> list[tuple[Span, bool]]:
    """The stretches of a response, each with whether it is reasoning."""
    edges = sorted({0, len(response), *(at for where in reasoning for at in where)})
    return [(part, part in reasoning) for part in pairwise(edges)]


def _box(
    classes: str, parts: list[_Part], fates: str = "", *, unfolded: bool = False, top: Markup | None = None
) -> Markup:
    """Reasoning folds away, unless there is no answer for it to push out of sight."""
    shown = []
    for pieces, is_reasoning, _ in parts:
        text = div("sl-text", *pieces)
        if is_reasoning:
            summary, fates = tag("summary", "", f"Reasoning, with {fates}" if fates else "Reasoning"), ""
            text = tag("details", "sl-thinking", summary, text, **({"open": ""} if unfolded else {}))
        shown.append(text)
    switch = tag("details", "sl-raw", tag("summary", "", aria_label="Raw text"))
    formatted = any(part.formatted for part in parts)
    return tag("div", f"sl-reply {classes}", switch if formatted else None, top, div("", *shown), tabindex="0")


def _has_answer(response: str, parts: list[tuple[Span, bool]]) -> bool:
    return any(response[slice(*part)].strip() for part, is_reasoning in parts if not is_reasoning)


def byline(trial: Trial) -> Markup | None:
    """Stands over any reply that is not the model's own words."""
    if not program_text(trial):
        return None
    spent = tag("span", "", " ", chip("unknown", "Budget spent"), title=why) if (why := spent_budget(trial)) else None
    return div("sl-byline", BY_PROGRAM, spent)


def marked_reply(trial: Trial) -> Markup:
    response, text = trial.response, text_of(trial) if trial.answered else None
    reasoning = (text.reasoning if text else reasoning_spans(response))[:_MOST_BLOCKS]
    aside = [where for where in text.ungraded if where not in reasoning][:_MOST_BLOCKS] if text else []
    marks, parts = _marks(trial, "response"), _parts(response, reasoning)
    shown = [
        _part(response, part, folds, marks, aside, len(trial.prefill), program_text(trial)) for part, folds in parts
    ]
    if trial.reasoning:
        shown.insert(0, _part(trial.reasoning, (0, len(trial.reasoning)), True, _marks(trial, "reasoning"), [], 0))
    classes = "sl-by-program" * bool(program_text(trial))
    return _box(classes, shown, fates_in_words(trial), unfolded=not _has_answer(response, parts), top=byline(trial))


def streaming_reply(text: str, reasoning: str) -> Markup:
    """It stays raw until it is whole."""
    parts = _parts(text, reasoning_spans(text)[:_MOST_BLOCKS])
    words = [(reasoning, True)] * bool(reasoning) + [(text[slice(*part)], folds) for part, folds in parts]
    shown = [_Part([escape(said)], folds) for said, folds in words or [("", False)]]
    shown[-1].pieces.append(span("sl-cursor"))
    return _box("sl-streaming", shown, unfolded=not _has_answer(text, parts))
