"""A visitor's place in the queue for the embedded model, on whichever page they are."""

import time

import streamlit as st

from ..views import html
from . import access, server


@st.fragment(run_every=1)
def _place() -> None:
    if place := server.line().place(access.viewer()):
        words = "You are next" if place == 1 else f"You are number {place} in the queue"
        st.html(html.tag("div", "sl-waiting", f"{words} for the model. Keep this tab open.", role="status"))


def show() -> None:
    """Ticks only while it may have something to say: a thread that was started just now has yet to join."""
    if (asked := st.session_state.get("asked the embedded model")) is None:
        return
    if time.monotonic() - asked < 5 or server.line().place(access.viewer()) is not None:
        _place()
