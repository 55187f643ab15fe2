"""A visitor's place in the queue for the embedded model, on whichever page they are."""

import time

import streamlit as st

from ...views import html
from ..site import access, server


def queued() -> str | None:
    """Their place in words, while they wait."""
    if not (place := server.line().place(access.viewer())):
        return None
    return f"You are {'next' if place == 1 else f'number {place} in the queue'} for the model."


@st.fragment(run_every=1)
def _place() -> None:
    if words := queued():
        st.html(html.tag("div", "sl-waiting", f"{words} Keep this tab open.", role="status"))


def show() -> None:
    """Ticks only while it may have something to say: a thread that was started just now has yet to join."""
    asked = st.session_state.get("asked the embedded model")
    if (asked is not None and time.monotonic() - asked < 5) or server.line().place(access.viewer()) is not None:
        _place()
