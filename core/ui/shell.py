"""What surrounds every page: navigation, styles, and the last word on errors."""

from contextvars import ContextVar

import streamlit as st

from ..errors import SnowlabError
from ..settings import ROOT
from ..views.html import stylesheet
from . import say

_PAGES = {
    "home": ("Snowball Lab", "ac_unit"),
    "flights": ("Flights", "flight"),
    "primes": ("Primes", "tag"),
    "senators": ("Senators", "account_balance"),
    "runs": ("Runs", "play_circle"),
    "results": ("Results", "bar_chart"),
    "failures": ("Failures", "manage_search"),
    "data": ("Data", "swap_vert"),
}
# The theme has no setting for side margins, and a projector needs the width.
_ROOM = "@media (min-width: 641px) { .stMainBlockContainer { padding-inline: 2rem; max-width: 96rem; } }"
_inside: ContextVar[bool] = ContextVar("inside the shell", default=False)


def page(name: str) -> "st.Page":
    title, icon = _PAGES[name]
    path = ROOT / "pages" / f"{name}.py"
    return st.Page(path, title=title, icon=f":material/{icon}:", url_path=name, default=name == "home")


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
