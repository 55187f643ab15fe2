"""A fit or a comparison as slides of a lesson."""

from collections.abc import Iterator

from markupsafe import Markup

from ...collection import ComparisonCopy, FitCopy, Table
from ..html import quiet, tag
from .figures import curves_html, remarks, table_html

_PANELS = 3  # on one slide
_FEW_ROWS, _FEW_CHARACTERS = 3, 400


def _table(one: Table) -> Iterator[Markup]:
    """Long remarks under a long table take a slide of their own."""
    if len(one.rows) <= _FEW_ROWS or sum(map(len, one.remarks)) <= _FEW_CHARACTERS:
        yield table_html(one) + remarks(one)
    else:
        yield table_html(one) + quiet("The next slide has remarks on these figures.")
        yield tag("h3", "", f"{one.title}: remarks") + remarks(one)


def slides(copy: FitCopy | ComparisonCopy) -> list[Markup]:
    if isinstance(copy, ComparisonCopy):
        return [slide for one in copy.tables for slide in _table(one)]
    rows = (copy.panels[first : first + _PANELS] for first in range(0, len(copy.panels), _PANELS))
    return [*(curves_html(copy, row) for row in rows), *_table(copy.coefficients)]
