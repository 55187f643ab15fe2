"""Each graph is a frame with half a megabyte of library in it. Many of them share one copy."""

import re
from collections.abc import Sequence
from html import unescape

from markupsafe import Markup, escape

# Text from models and users has its quotation marks escaped, and so cannot pass for this attribute.
_FRAME = re.compile(r' srcdoc="([^"]*)"')
_LEAST_LIBRARY = 50_000  # characters
FILL_FRAMES = """function fillFrames(root, libraries) {
  for (const frame of root.querySelectorAll("iframe[data-page]:not([srcdoc])")) {
    frame.srcdoc = frame.dataset.page.replace(/<script data-library="(\\d+)">/, (_, i) => `<script>${libraries[i]}`);
  }
}"""


def share_libraries(pieces: Sequence[Markup]) -> tuple[list[Markup], list[str]]:
    """The same HTML with empty frames, and the libraries with which `fillFrames` fills them."""
    libraries: dict[str, int] = {}
    opening, closing = escape("<script>"), escape("</script>")

    def emptied(frame: re.Match[str]) -> str:
        before, _, rest = frame[1].partition(opening)
        library, _, after = rest.partition(closing)
        if len(library) < _LEAST_LIBRARY:
            return frame[0]
        stand_in = escape(f'<script data-library="{libraries.setdefault(library, len(libraries))}"></script>')
        return f' data-page="{before}{stand_in}{after}"'

    light = [Markup(_FRAME.sub(emptied, str(html))) for html in pieces]
    return light, [*map(unescape, libraries)]
