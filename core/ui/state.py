"""The store, as the person at this page may see it. What it returns can be handed to a thread."""

import streamlit as st

from ..hosting.visitor_store import VisitorStore
from ..records import Trial
from ..store.store import Store
from . import access, server


def store() -> Store:
    if "store" not in st.session_state:
        access.require_admitted()
        whole = server.whole_store()
        st.session_state["store"] = whole if access.is_owner() else VisitorStore(whole.database, access.viewer())
    opened: Store = st.session_state["store"]
    return opened


def own(trial: Trial) -> Trial:
    """The trial itself if this person may change it at will. Otherwise their own saved copy, with a new id."""
    opened = store()
    return opened.own(trial) if isinstance(opened, VisitorStore) else trial
