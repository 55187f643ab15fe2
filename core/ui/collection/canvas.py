"""Where a collection is drawn. `st.html` would drop its curves and its graphs."""

import streamlit as st
from markupsafe import Markup

from ...views.collection.frames import FILL_FRAMES, share_libraries

# All that is set here has been escaped by core/views.
_SCRIPT = """export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".sl-canvas");
  if (root.drawn === data.html) return;
  root.innerHTML = root.drawn = data.html;
  fillFrames(root, data.libraries);
}"""
_MOUNT = st.components.v2.component(
    "snowlab_collection",
    html='<div class="sl-canvas"></div>',
    js=f"{FILL_FRAMES}\n{_SCRIPT}",
    isolate_styles=False,
)


def draw(html: Markup) -> None:
    light, libraries = share_libraries(html)
    _MOUNT(key="collection canvas", data={"html": str(light), "libraries": libraries})
