"""A reference text, and its passages beside the statements that they bear on."""

import re
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from ...reading.passages import Reference, relevant, telling_words
from ...records import Claim
from ..html import SIGNS, div, quiet, span, tag, tone_of

_MOST_STATEMENTS = 12


def _lit(passage: str, statement: str, subject: str) -> Iterator[object]:
    """The words that it shares with the statement are bold."""
    shared = set(telling_words(statement)) - set(telling_words(subject))
    for piece in re.split(r"(\w+)", passage):
        yield tag("b", "", piece) if piece.casefold() in shared else piece


def credit(reference: Reference) -> Markup:
    link = tag("a", "", "Source", href=reference.url, target="_blank", rel="noreferrer") if reference.url else None
    return div("sl-quiet sl-credit", f"Reference: {reference.credit}. ", link)


def _box(reference: Reference, rows: Sequence[Markup], classes: str = "") -> Markup:
    box = tag("div", f"sl-passages {classes}", *rows, tabindex="0", role="region", aria_label="The reference")
    return box + credit(reference)


def passages_beside(subject: str, reference: Reference, claims: Sequence[Claim]) -> Markup:
    """Each statement's best passage, under the statement's number. The false ones come first."""
    numbered = sorted(enumerate(claims, 1), key=lambda pair: pair[1].holds is not False)[:_MOST_STATEMENTS]
    lead, found = relevant(subject, reference.text, tuple(claim.about[0] for _, claim in numbered), 1)
    rows = []
    for (number, claim), best in zip(numbered, found, strict=True):
        tone = tone_of(claim.holds)
        words = div("", *_lit(best[0], claim.about[0], subject)) if best else quiet("No passage shares a word with it.")
        rows.append(div(f"sl-claim sl-{tone}", span("sl-sign", f"{SIGNS[tone]}{number}"), words))
    if [lead] not in found:
        rows.append(div("sl-claim", span("sl-quiet", "Lead"), div("", lead)))
    return _box(reference, rows)


def passages_for(subject: str, reference: Reference, statement: str) -> Markup:
    """For a person who labels: the passages about one statement, and no hint of a verdict."""
    lead, (best,) = relevant(subject, reference.text, (statement,), 4)
    rows = [div("sl-claim", div("", *_lit(passage, statement, subject))) for passage in dict.fromkeys([*best, lead])]
    return _box(reference, rows, "sl-tall")


def whole_article(reference: Reference) -> Markup:
    return tag("div", "sl-passages sl-tall sl-text", reference.text, tabindex="0")
