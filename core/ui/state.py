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
    return _open(Settings().database)
