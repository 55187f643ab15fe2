"""The store, as the person at this page may see it. What it returns can be handed to a thread or a download."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ..records import Trial
from .site import access, server

if TYPE_CHECKING:
    from ..store.store import Store


def _open() -> "Store":
    from ..hosting.signed_in import SignedIn
    from ..hosting.visitor_store import VisitorStore
    from ..store.store import Store

    whole = server.whole_store()
    if access.is_local():
        return whole
    if not access.is_owner():
        return VisitorStore(whole.database, access.viewer(), access.pass_check())
    return Store(SignedIn(whole.database, access.pass_check(), lambda: not get_script_run_ctx(suppress_warning=True)))


def store() -> "Store":
    access.require_admitted()
    if "store" not in st.session_state:
        st.session_state["store"] = _open()
    opened: Store = st.session_state["store"]
    return opened


def own(trial: Trial) -> Trial:
    """The trial itself if this person may change it at will. Otherwise their own saved copy, with a new id."""
    from ..hosting.visitor_store import VisitorStore

    opened = store()
    return opened.own(trial) if isinstance(opened, VisitorStore) else trial


def own_grades(runs: Sequence[str]) -> int | None:
    """For a cache that visitors share: None, or a key of this person's own where their labels count for them alone."""
    from ..hosting.visitor_store import VisitorStore

    return opened.own_grades(runs) if isinstance(opened := store(), VisitorStore) else None
