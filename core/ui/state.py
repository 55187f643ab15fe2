"""What the whole server shares."""

import streamlit as st

from ..engine.intake import load_recordings
from ..settings import Settings
from ..store.store import Store


@st.cache_resource(show_spinner="Opening the store")
def _open(url: str) -> Store:
    opened = Store(url)
    load_recordings(opened)
    return opened


def store() -> Store:
    if "store" not in st.session_state:  # reading the settings takes milliseconds, and a page asks many times
        st.session_state["store"] = _open(Settings().database)
    opened: Store = st.session_state["store"]
    return opened
