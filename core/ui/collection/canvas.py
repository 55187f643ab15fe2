"""Where a collection is drawn. `st.html` would drop its curves and its graphs."""

from collections.abc import Sequence
from functools import partial

import streamlit as st
from markupsafe import Markup

from ...collection import FitCopy, Table
from ...views.collection import figures
from ...views.collection.frames import FILL_FRAMES, share_libraries
from ...views.collection.items import Block
from .. import downloads

# All that is set here has been escaped by core/views. Only a page's first canvas is sent the graphs' libraries.
_SCRIPT = """export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".sl-canvas");
  if (root.drawn !== data.html) root.innerHTML = root.drawn = data.html;
  if (data.libraries.length) window.snowlabLibraries = data.libraries;
  if (window.snowlabLibraries) for (const place of [root, document]) fillFrames(place, window.snowlabLibraries);
}"""
_MOUNT = st.components.v2.component(
    "snowlab_collection",
    html='<div class="sl-canvas"></div>',
    js=f"{FILL_FRAMES}\n{_SCRIPT}",
    isolate_styles=False,
)


def _menu(figure: FitCopy | Table | None) -> None:
    if isinstance(figure, FitCopy) and figure.panels:
        picture = partial(figures.curves_html, figure, figure.panels)
        downloads.offer(figure.title, picture, partial(figures.curve_rows, figure))
    elif isinstance(figure, Table) and figure.header:
        downloads.offer(
            figure.title, as_table=lambda: figures.table_html(figure, titled=False) + figures.remarks(figure)
        )


def show(blocks: Sequence[Block]) -> None:
    light, libraries = share_libraries([block.html for block in blocks])
    for i, (html, block) in enumerate(zip(light, blocks, strict=True)):
        _MOUNT(key=f"collection canvas {i}", data={"html": str(html), "libraries": [] if i else libraries})
        _menu(block.figure)


def draw(html: Markup) -> None:
    show([Block(html)])
