"""A term's figures."""

from collections.abc import Mapping
from contextlib import suppress

from markupsafe import Markup

from ...engine.judge import subject_of
from ...errors import SnowlabError
from ...records import Claim, Example
from ...views.html import div, quiet, tag
from ...views.labelling import passages
from .figures import Figures
from .references import reference_for
from .table import own, shipped

_MEASURES = {
    "frequency": ("Frequency", "mentions in the corpus"),
    "article_length": ("Article length", "words in its article"),
    "other_terms": ("Other terms", "terms that its article mentions"),
    "other_terms_length": ("Their length", "words in the articles of those terms"),
}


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
        parts = [quiet(title), div("sl-count", f"{value:,}")]
        if table:
            share = table.share_below(name, value)
            bar = div("sl-term-bar", tag("span", "", style=f"left:{100 * share:.1f}%"))
            parts += [bar, quiet(f"above {int(100 * share)}%")]
        tiles.append(tag("div", "", *parts, title=f"{value:,} {unit}"))
    source = (
        f"Ranked among {len(table.figures):,} terms. {table.source}" if table else "From a corpus that is not here."
    )
    return div("sl-counts", *tiles) + div("sl-quiet sl-credit", source)


def drawing(example: Example, claims: tuple[Claim, ...]) -> Markup:
    term = subject_of(example)
    drawn = figures(term, example.factors)
    with suppress(SnowlabError):  # the page says why a reference cannot be read
        if found := reference_for(term):
            drawn += passages.passages_beside(term, found, claims)
    return drawn
