"""What surrounds every page: navigation, styles, and the last word on errors."""

from contextvars import ContextVar

import streamlit as st

from ..errors import SnowlabError
from ..settings import ROOT
from ..views.html import stylesheet
from . import say

_PAGES = {
    "home": "Snowball Lab",
    "flights": "Flights",
    "primes": "Primes",
    "senators": "Senators",
    "runs": "Runs",
    "results": "Results",
    "failures": "Failures",
    "risks": "Risk factors",
    "data": "Data",
}
# The theme has no setting for side margins, and a projector needs the width.
_ROOM = "@media (min-width: 641px) { .stMainBlockContainer { padding-inline: 2rem; max-width: 96rem; } }"
_inside: ContextVar[bool] = ContextVar("inside the shell", default=False)


def page(name: str) -> "st.Page":
    path = ROOT / "pages" / f"{name}.py"
    return st.Page(path, title=_PAGES[name], url_path=name, default=name == "home")


def run() -> None:
    # An emoji or a Material icon here would be fetched from a CDN.
    st.set_page_config(page_icon=str(ROOT / "data" / "icon.svg"), layout="wide", initial_sidebar_state=260)
    chosen = st.navigation([page(name) for name in _PAGES], position="top")
    st.html(f"<style>{stylesheet()}{_ROOM}</style>")
    entered = _inside.set(True)
    try:
        chosen.run()
    except SnowlabError as error:
        say.error(error)
    finally:
        _inside.reset(entered)


def guard() -> None:
    """Each page calls this first. On a cold server, a deep link runs the page's file and skips app.py."""
    if not _inside.get():
        run()
        st.stop()
