"""Choosing a model. An address or a key that is typed here lives in this browser connection's memory alone.

Every function here knows who is asking: a visitor gets only what `visitor_models` allows.
"""

import streamlit as st

from ...engine.background import Background
from ...errors import SnowlabError
from ...models.base import Model
from ...models.embedded import install
from ...models.presets import Endpoint, endpoints
from ...models.registry import DEFAULT_MODEL, embedded_source, open_model
from .. import safe_text
from ..site import access, server
from . import visitor_models

_LISTED = "listed for visitors"  # no provider's name has a space


def typed_endpoints() -> dict[str, Endpoint]:
    if not access.is_owner():
        return visitor_models.own_endpoints()
    state = st.session_state
    return {
        name: endpoint.at(state.get(f"address.{name}", endpoint.address), state.get(f"key.{name}", ""))
        for name, endpoint in endpoints().items()
    }


def get_model(name: str, configured: dict[str, Endpoint] | None = None) -> Model:
    """Kept for the visit, so that an endpoint's connections, and what it was found to refuse, are too."""
    if not access.is_owner():
        return visitor_models.get_model(name)
    configured = configured or typed_endpoints()
    if embedded_source(name):
        return open_model(name)
    opened: dict[object, Model] = st.session_state.setdefault("opened models", {})
    key = name, configured.get(name.partition(":")[0])
    if key not in opened:
        opened[key] = open_model(name, configured)
    return opened[key]


def missing(name: str) -> str | None:
    """The embedded model that has to be installed before this name can be asked. Visitors are offered none."""
    source = embedded_source(name) if access.is_owner() else None
    return source if source and not install.is_installed(source) else None


@st.cache_resource(show_spinner=False)
def _warm_once(name: str) -> None:
    """A failure goes unseen here, and the first question reports it."""
    Background().start(lambda: getattr(open_model(name), "warm", lambda: None)())


def warm(name: str | None) -> None:
    """With SNOWLAB_WARM, loads an installed embedded model in the background, if this viewer may ask it."""
    settings = server.settings()
    if not (name and settings.warm and (access.is_owner() or name in settings.visitor_models)):
        return
    if (source := embedded_source(name)) and install.is_installed(source):
        _warm_once(name)


def warm_the_usual() -> None:
    """On any page, so that the model is ready by the time that somebody asks it."""
    for name in server.settings().visitor_models or [DEFAULT_MODEL]:
        warm(name)


def embedded_choices() -> list[str]:
    if not access.is_owner():
        return list(filter(None, map(embedded_source, server.settings().visitor_models)))
    return list(dict.fromkeys([*install.KNOWN, *install.installed()]))


def _embedded() -> str | None:
    source = st.selectbox(
        "Model",
        embedded_choices(),
        format_func=lambda source: source.rpartition("/")[2],
        accept_new_options=True,
        key="model.local",
        persist_state="session",
        help="Runs on this computer. You can also type a Hugging Face id, or a folder.",
    )
    if source and not install.is_installed(source):
        safe_text.quiet("Not downloaded yet. You will be asked first.")
    return source


def _served(preset: Endpoint) -> str | None:
    name, owner = preset.name, access.is_owner()
    if owner:
        st.text_input("Address", preset.address, key=f"address.{name}", persist_state="session")
    st.text_input(
        "Key",
        type="password",
        key=f"key.{name}",
        persist_state="session",
        placeholder=("From the environment" if preset.key else "If it needs one") if owner else "Your own",
        autocomplete="off",
        help="Kept in memory for this visit. Never saved.",
    )
    if st.button("List its models", icon=":material/refresh:"):
        from ...models.endpoint import list_models

        with safe_text.errors(), st.spinner("Asking the endpoint"):
            listing = list_models if owner else visitor_models.list_models
            st.session_state[f"listed.{name}"] = listing(typed_endpoints()[name])
            safe_text.quiet(f"{len(st.session_state[f'listed.{name}'])} listed.")
    return st.selectbox(
        "Model",
        st.session_state.get(f"listed.{name}", []),
        index=None,
        accept_new_options=True,
        placeholder="Choose, or type a name",
        key=f"model.{name}",
        persist_state="session",
    )


def picker() -> str | None:
    if access.is_owner():
        configured = endpoints()
        labels = {"local": "Embedded (no key)", **{name: one.label for name, one in configured.items()}}
    else:
        configured = visitor_models.own_endpoints()
        labels = {_LISTED: "This site (no key)"} if server.settings().visitor_models else {}
        labels |= {name: f"{one.label}, with your key" for name, one in configured.items()}
    if not labels:
        safe_text.quiet("This site offers no live model. You can replay the recordings, and paste any chatbot's reply.")
        return None
    provider = next(iter(labels))
    if len(labels) > 1 or provider != _LISTED:
        chosen = st.selectbox(
            "Provider", list(labels), format_func=labels.__getitem__, key="provider", persist_state="session"
        )
        provider = chosen if chosen in labels else provider
    if provider == _LISTED:
        return visitor_models.listed_picker()
    name = _embedded() if provider == "local" else _served(configured[provider])
    return f"{provider}:{name}" if name else None


def required(name: str | None) -> str:
    if name is None:
        if not (access.is_owner() or server.settings().visitor_models or server.settings().visitor_providers):
            raise SnowlabError("This site offers no live model. Replay a recording, or paste a chatbot's reply.")
        raise SnowlabError("Choose a model in the sidebar first.")
    return name


def offered(first: str | None) -> list[str]:
    """Full names for a list: the sidebar's model, those that endpoints have listed, and the embedded ones."""
    served = [f"{name}:{model}" for name in typed_endpoints() for model in st.session_state.get(f"listed.{name}", [])]
    served += server.settings().visitor_models
    return list(dict.fromkeys(filter(None, [first, *(f"local:{source}" for source in embedded_choices()), *served])))
