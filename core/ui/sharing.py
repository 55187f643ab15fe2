"""Links to hand to other people."""

from collections.abc import Mapping
from urllib.parse import urlencode

import streamlit as st

from ..records import Trial
from ..views import html

Params = Mapping[str, list[str] | str]


def link(page: str, params: Params) -> str:
    """The whole address of a page, by its name in `pages/`."""
    site = str(st.context.url or "").rpartition("/")[0]
    query = urlencode(params, doseq=True)
    return f"{site}/{'' if page == 'home' else page}{'?' if query else ''}{query}"


def copy_link(
    page: str, params: Params, *, trial: Trial | None = None, label: str = "Copy link", key: str | None = None
) -> None:
    """One button. Give `trial` where the link is to one, so that it is also offered as a file."""
    with st.popover(label, icon=":material/link:", key=key):
        st.code(link(page, params), language=None, wrap_lines=True)


def qr_code(url: str, size: int = 220) -> None:
    import segno

    source = segno.make(url, error="l", micro=False).svg_data_uri(border=4, light="#fff", omitsize=True)
    st.html(html.tag("img", "sl-qr", src=source, alt=f"QR code for {url}", width=str(size), height=str(size)))
