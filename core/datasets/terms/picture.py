"""A term's figures, and the passages of its reference."""

import re
from collections.abc import Iterator, Mapping, Sequence

from markupsafe import Markup

from ...records import Claim
from ...views.html import SIGNS, div, quiet, span, tag, tone_of
from .figures import Figures
from .passages import relevant, telling_words
from .references import Reference
from .table import own, shipped

_MEASURES = {
    "frequency": ("Frequency", "mentions in the corpus"),
    "article_length": ("Article length", "words in its article"),
    "other_terms": ("Other terms", "terms that its article mentions"),
    "other_terms_length": ("Their length", "words in the articles of those terms"),
}
_MOST_STATEMENTS = 12


def figures(term: str, factors: Mapping[str, object]) -> Markup:
    """Each figure, with its place among the terms of the corpus that it came from."""
    given = {name: value for name in Figures._fields if isinstance(value := factors.get(name), int | float)}
    if not given:
        return quiet("No corpus here has this term, so it has no frequency or complexity, and stays out of the fit.")
    tables = (table for table in (shipped(), own()) if table and table.figures.get(term) == tuple(given.values()))
    table = next(tables, None)
    tiles = []
    for name, value in given.items():
        title, unit = _MEASURES[name]
        parts = [quiet(title), div("sl-term-value", f"{value:,}")]
        if table:
            share = table.share_below(name, value)
            bar = div("sl-term-bar", tag("span", "", style=f"left:{100 * share:.1f}%"))
            parts += [bar, quiet(f"above {int(100 * share)}%")]
        tiles.append(tag("div", "", *parts, title=f"{value:,} {unit}"))
    source = (
        f"Ranked among {len(table.figures):,} terms. {table.source}" if table else "From a corpus that is not here."
    )
    return div("sl-term-figures", *tiles) + div("sl-quiet sl-term-credit", source)


def _lit(passage: str, statement: str, term: str) -> Iterator[object]:
    """The words that it shares with the statement are bold."""
    shared = set(telling_words(statement)) - set(telling_words(term))
    for piece in re.split(r"(\w+)", passage):
        yield tag("b", "", piece) if piece.casefold() in shared else piece


def credit(reference: Reference) -> Markup:
    link = tag("a", "", "Source", href=reference.url, target="_blank", rel="noreferrer") if reference.url else None
    return div("sl-quiet sl-term-credit", f"Reference: {reference.credit}. ", link)


def _box(reference: Reference, rows: Sequence[Markup], classes: str = "") -> Markup:
    box = tag("div", f"sl-passages {classes}", *rows, tabindex="0", role="region", aria_label="The reference")
    return box + credit(reference)


def passages_beside(term: str, reference: Reference, claims: Sequence[Claim]) -> Markup:
    """Each statement's best passage, under the statement's number. The false ones come first."""
    numbered = sorted(enumerate(claims, 1), key=lambda pair: pair[1].holds is not False)[:_MOST_STATEMENTS]
    lead, found = relevant(term, reference.text, tuple(claim.about[0] for _, claim in numbered), 1)
    rows = []
    for (number, claim), best in zip(numbered, found, strict=True):
        tone = tone_of(claim.holds)
        words = div("", *_lit(best[0], claim.about[0], term)) if best else quiet("No passage shares a word with it.")
        rows.append(div(f"sl-claim sl-{tone}", span("sl-sign", f"{SIGNS[tone]}{number}"), words))
    if [lead] not in found:
        rows.append(div("sl-claim", span("sl-quiet", "Lead"), div("", lead)))
    return _box(reference, rows)


def passages_for(term: str, reference: Reference, statement: str) -> Markup:
    """For a person who labels: the passages about one statement, and no hint of a verdict."""
    lead, (best,) = relevant(term, reference.text, (statement,), 4)
    rows = [div("sl-claim", div("", *_lit(passage, statement, term))) for passage in dict.fromkeys([*best, lead])]
    return _box(reference, rows, "sl-tall")


def whole_article(reference: Reference) -> Markup:
    return tag("div", "sl-passages sl-tall sl-text", reference.text, tabindex="0")
