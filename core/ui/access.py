"""Who is looking at the page."""

import streamlit as st

from ..hosting import identity
from ..settings import Settings

COOKIE = "snowlab_visitor"


def request_headers() -> list[tuple[str, str]]:
    headers = st.context.headers
    return [(name, value) for name in headers for value in headers.get_all(name)]


def request_is_local() -> bool:
    return identity.is_local(st.get_option("server.address"), request_headers(), hosted=Settings().hosted)


def is_owner() -> bool:
    if "access.local" not in st.session_state:
        st.session_state["access.local"] = request_is_local()
    return bool(st.session_state["access.local"])


def viewer() -> str:
    """The `owner` of what this person makes: "owner", or a visitor's id, which survives a reload and proves nothing."""
    if is_owner():
        return identity.OWNER
    return identity.visitor_id(st.session_state.setdefault("access.token", identity.new_token()))
