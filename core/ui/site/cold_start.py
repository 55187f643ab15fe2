"""A cold server's first moments: something to read at once, and the slow imports made once, by one thread."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ...views.html import div
from . import preview

# Threads that import these at the same time can meet a module that is half made.
_SLOW = ("pandas", "pyarrow", "plotly.graph_objects", "statsmodels.api", "openai")
_first_page = threading.RLock()
_drawn, _imported = threading.Event(), threading.Event()


def _import_all() -> None:
    try:
        for name in _SLOW:
            import_module(name)
        gc.collect()
        gc.freeze()  # or every full collection would walk the libraries again, while all visitors wait
    finally:
        _imported.set()


def greeting() -> DeltaGenerator:
    """A place at the top, to be emptied after the page. The stylesheet hides it as soon as the page has a title."""
    place = st.empty()
    if not _drawn.is_set():
        words = "Watch a language model make something up, then deny it. Loading the recordings…"
        place.html(div("sl-greeting", div("sl-big", "Snowball Lab"), div("", words)))
    return place


@contextmanager
def turn(page: str, place: DeltaGenerator, *, shared: bool) -> Iterator[None]:
    """Around a page. `place`: the greeting's. `shared`: others may be arriving too."""
    if not _drawn.is_set():
        with _first_page:
            if not _drawn.is_set():
                gc.disable()  # nearly all that the first page makes is modules, which stay
                try:
                    if trial_id := st.query_params.get("trial"):
                        preview.show(place, page, trial_id)
                    yield
                finally:
                    gc.freeze()
                    gc.enable()
                    _drawn.set()
                    threading.Thread(target=_import_all if shared else _imported.set, daemon=True).start()
                return
    if page:  # the home page needs none of the slow imports
        _imported.wait()
    yield
