"""A term's figures."""

from collections.abc import Mapping
from contextlib import suppress

from markupsafe import Markup

from ...engine.judge import subject_of
from ...errors import SnowlabError
from ...records import Claim, Example
from ...views.html import div, fold, quiet, span, tag
from ...views.labelling import passages
from .figures import Figures
from .references import reference_for
from .table import own, shipped

_MEASURES = {
    "frequency": "mentions in our collection of articles",
    "article_length": "words in its own article",
    "other_terms": "other terms in that article",
    "other_terms_length": "words in those terms' articles",
}


def figures(term: str, factors: Mapping[str, object]) -> Markup:
    """Each figure, with its place among the terms of its corpus. The frequency leads, and the rest are folded."""
    given = {name: value for name in Figures._fields if isinstance(value := factors.get(name), int | float)}
    if not given:
        return quiet("No collection of articles here has this term, so we cannot tell how rare it is.")
    tables = (table for table in (shipped(), own()) if table and table.figures.get(term) == tuple(given.values()))
    table = next(tables, None)
    tiles = []
    for name, value in given.items():
        parts = [div("", span("sl-count", f"{value:,}"), f" {_MEASURES[name]}")]
        if table:
            share = table.share_below(name, value)
            bar = div("sl-term-bar", tag("span", "", style=f"left:{100 * share:.1f}%"))
            parts += [bar, quiet(f"{int(100 * share)}% of terms have fewer.")]
        tiles.append(div("sl-term-figure", *parts))
    source = (
        f"Ranked among {len(table.figures):,} terms. {table.source}" if table else "From a corpus that is not here."
    )
    return tiles[0] + fold("More figures, and their source", *tiles[1:], div("sl-quiet sl-credit", source))


def drawing(example: Example, claims: tuple[Claim, ...]) -> Markup:
    term = subject_of(example)
    drawn = figures(term, example.factors)
    with suppress(SnowlabError):  # the page says why a reference cannot be read
        if found := reference_for(term):
            drawn += passages.passages_beside(term, found, claims)
    return drawn
