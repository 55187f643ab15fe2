"""A term's figures."""

from collections.abc import Mapping

from markupsafe import Markup

from ...views.html import div, quiet, tag
from .figures import Figures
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
        parts = [quiet(title), div("sl-term-value", f"{value:,}")]
        if table:
            share = table.share_below(name, value)
            bar = div("sl-term-bar", tag("span", "", style=f"left:{100 * share:.1f}%"))
            parts += [bar, quiet(f"above {int(100 * share)}%")]
        tiles.append(tag("div", "", *parts, title=f"{value:,} {unit}"))
    source = (
        f"Ranked among {len(table.figures):,} terms. {table.source}" if table else "From a corpus that is not here."
    )
    return div("sl-term-figures", *tiles) + div("sl-quiet sl-credit", source)
