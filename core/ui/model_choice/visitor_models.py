"""A visitor's side of choosing and asking a model. Their key lives in this browser connection's memory alone."""

import time
from collections.abc import Callable
from dataclasses import replace

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ...analysis.series import short_name
from ...errors import SnowlabError
from ...hosting.budget import Budget
from ...hosting.visitor_models import Visit, open_for
from ...models.base import Model, ModelError
from ...models.presets import Endpoint, endpoints
from ...models.registry import embedded_source
from .. import safe_text
from ..site import access, server, underway
from ..state import store

_AWAY = 10.0  # seconds without a connection, after which a visitor has left


def _watch_connection() -> Callable[[], bool]:
    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return lambda: False
    running, session, viewer = runtime.get_instance(), context.session_id, access.viewer()
    gone_since: float | None = None

    def has_left() -> bool:
        nonlocal gone_since
        present = any(map(running.is_active_session, (session, underway.latest_tab(viewer))))  # as after a reload
        since = gone_since = None if present else gone_since or time.monotonic()
        return since is not None and time.monotonic() - since > _AWAY

    return has_left


def budget() -> Budget:
    return Budget(server.settings(), store().tallies, access.viewer())


def _keys() -> dict[str, str]:
    return {name: st.session_state.get(f"key.{name}", "") for name in server.settings().visitor_providers}


def own_endpoints() -> dict[str, Endpoint]:
    """The listed providers, at the owner's addresses, and with the visitor's key or none."""
    keys = _keys()
    configured = endpoints() if keys else {}
    return {name: replace(one, key=keys[name].strip()) for name, one in configured.items() if name in keys}


def list_models(provider: Endpoint) -> list[str]:
    from ...models import endpoint

    access.require_admitted()
    if not provider.key:
        raise SnowlabError("Enter your key first.")
    try:
        return endpoint.list_models(provider)
    except ModelError as error:
        raise SnowlabError(str(error).replace(provider.address, provider.label)) from None


def get_model(name: str) -> Model:
    access.require_admitted()
    opened: dict[object, Model] = st.session_state.setdefault("opened models", {})
    key = name, _keys().get(name.partition(":")[0])
    if key not in opened:
        visit = Visit(access.viewer(), server.settings(), budget(), server.line(), _watch_connection())
        model = open_for(visit, name, _keys())
        if len(opened) >= 8:  # each holds a pool of connections
            del opened[next(iter(opened))]
        opened[key] = model
    if embedded_source(name):
        st.session_state["asked the embedded model"] = time.monotonic()
    return opened[key]


def listed_picker() -> str | None:
    name = st.selectbox(
        "Model",
        server.settings().visitor_models,
        format_func=short_name,
        key="model.listed",
        persist_state="session",
        help="The models that the owner of this site offers.",
    )
    if name and not embedded_source(name) and not _keys().get(name.partition(":")[0]):
        safe_text.quiet(f"Calls left today: {budget().left():,}. A trial takes one, and up to two for each claim.")
    return name
