"""The store, as the person at this page may see it. What it returns can be handed to a thread."""

from typing import TYPE_CHECKING

import streamlit as st

from ..records import Trial
from . import access, server

if TYPE_CHECKING:
    from ..store.store import Store


def store() -> "Store":
    if "store" not in st.session_state:
        from ..hosting.visitor_store import VisitorStore

        access.require_admitted()
        whole = server.whole_store()
        st.session_state["store"] = whole if access.is_owner() else VisitorStore(whole.database, access.viewer())
    opened: Store = st.session_state["store"]
    return opened


def own(trial: Trial) -> Trial:
    """The trial itself if this person may change it at will. Otherwise their own saved copy, with a new id."""
    from ..hosting.visitor_store import VisitorStore

    opened = store()
    return opened.own(trial) if isinstance(opened, VisitorStore) else trial
