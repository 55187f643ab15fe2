"""Messages that may hold a model's or a user's words. `st.error` and its kin would read those as Markdown."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from ..errors import SnowlabError
from ..views import html


def error(words: object) -> None:
    st.html(html.note(str(words), "false"))


def note(words: object, tone: str = "plain") -> None:
    st.html(html.note(str(words), tone))


def quiet(words: object) -> None:
    st.html(html.quiet(str(words)))


@contextmanager
def errors() -> Iterator[None]:
    """Shows a user's error in place, and lets the rest of the page draw."""
    try:
        yield
    except SnowlabError as fault:
        error(fault)
