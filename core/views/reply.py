"""A reply with its claims marked. The text is sliced by offsets and escaped, and is never read as Markdown."""

from itertools import pairwise

from markupsafe import Markup, escape

from ..reading.text import thoughts
from ..records import Claim, Span, Trial
from ..tasks.grading import text_of
from .html import SIGNS, div, span, tag, tone_of

MOST_CLAIMS = 40


def shown_claims(trial: Trial) -> list[tuple[int, Claim]]:
    """Numbered claims. Of a great many, the false ones come first in line for a place."""
    numbered = list(enumerate(trial.claims, 1))
    return sorted(sorted(numbered, key=lambda pair: pair[1].holds is not False)[:MOST_CLAIMS], key=lambda pair: pair[0])


def _colour(claims: list[Claim]) -> Claim:
    """Of the claims over a stretch, the one about its very words: a listed leg stays green inside a broken route."""
    return min(
        claims,
        key=lambda c: (c.kind.startswith("route_") or c.kind == "product", c.holds is not False, c.holds is True),
    )


def _pieces(text: str, claims: list[tuple[int, Claim]], aside: list[Span], forced: int = 0) -> list[Markup]:
    marked = [(number, claim, claim.span) for number, claim in claims if claim.span]
    edges = {0, min(forced, len(text)), len(text), *(min(at, len(text)) for _, _, where in marked for at in where)}
    edges.update(at for where in aside for at in where)
    starts = {start for start, _ in aside}
    pieces = []
    for start, end in pairwise(sorted(edges)):
        piece = escape(text[start:end])
        if over := [claim for _, claim, (first, last) in marked if first <= start and end <= last]:
            piece = tag("mark", f"sl-{tone_of(_colour(over).holds)}", piece)
        elif start in starts:
            piece = tag("span", "sl-aside", piece, title="Shown, and not graded")
        pieces.append(tag("span", "sl-forced", piece, title="Forced by us") if end <= forced else piece)
        for number, claim, (_, last) in marked:
            if last == end:  # drawn by CSS, so that copied text is the reply alone
                tone = tone_of(claim.holds)
                pieces.append(tag("sup", f"sl-ref sl-{tone}", data_ref=f"{SIGNS[tone]}{number}", title=claim.proof))
    return pieces


def _box(classes: str, reasoning: str, pieces: list[Markup]) -> Markup:
    thinking = div("sl-aside", "Reasoning, not graded: ", reasoning) if reasoning else None
    return tag("div", f"sl-reply {classes}", div("", thinking, div("sl-text", *pieces)), tabindex="0")


def marked_reply(trial: Trial) -> Markup:
    run_on = text_of(trial).run_on if trial.answered else None
    aside = thoughts(trial.response)[:100] + ([run_on] if run_on else [])
    return _box("", trial.reasoning, _pieces(trial.response, shown_claims(trial), aside, len(trial.prefill)))


def streaming_reply(text: str, reasoning: str) -> Markup:
    return _box("sl-streaming", reasoning, [*_pieces(text, [], thoughts(text)[:100]), span("sl-cursor")])
