"""Choosing a model. An address or a key that is typed here lives in this browser connection's memory alone."""

import streamlit as st

from ..errors import SnowlabError
from ..models.base import Model
from ..models.embedded import install
from ..models.presets import Endpoint, endpoints
from ..models.registry import embedded_source, open_model
from . import say


def typed_endpoints() -> dict[str, Endpoint]:
    state = st.session_state
    return {
        name: endpoint.at(state.get(f"address.{name}", endpoint.address), state.get(f"key.{name}", ""))
        for name, endpoint in endpoints().items()
    }


def get_model(name: str) -> Model:
    """Kept for the visit, so that an endpoint's connections, and what it was found to refuse, are too."""
    known = typed_endpoints()
    if embedded_source(name):
        return open_model(name)
    opened: dict[object, Model] = st.session_state.setdefault("opened models", {})
    key = name, known.get(name.partition(":")[0])
    if key not in opened:
        opened[key] = open_model(name, known)
    return opened[key]


def missing(name: str) -> str | None:
    """The embedded model that has to be installed before this name can be asked."""
    source = embedded_source(name)
    return source if source and not install.is_installed(source) else None


def embedded_choices() -> list[str]:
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
        say.quiet("Not downloaded yet. You will be asked first.")
    return source


def _served(preset: Endpoint) -> str | None:
    name = preset.name
    st.text_input("Address", preset.address, key=f"address.{name}", persist_state="session")
    st.text_input(
        "Key",
        type="password",
        key=f"key.{name}",
        persist_state="session",
        placeholder="From the environment" if preset.key else "If it needs one",
        autocomplete="off",
        help="Kept in memory for this visit. Never saved.",
    )
    if st.button("List its models", icon=":material/refresh:"):
        from ..models.endpoint import list_models

        with say.errors(), st.spinner("Asking the endpoint"):
            st.session_state[f"listed.{name}"] = list_models(typed_endpoints()[name])
            say.quiet(f"{len(st.session_state[f'listed.{name}'])} listed.")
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
    known = endpoints()
    provider = st.selectbox(
        "Provider",
        ["local", *known],
        format_func=lambda name: known[name].label if name in known else "Embedded (no key)",
        key="provider",
        persist_state="session",
    )
    name = _embedded() if provider == "local" else _served(known[provider])
    return f"{provider}:{name}" if name else None


def required(name: str | None) -> str:
    if name is None:
        raise SnowlabError("Choose a model in the sidebar first.")
    return name


def offered(first: str | None) -> list[str]:
    """Full names for a list: the sidebar's model, those that endpoints have listed, and the embedded ones."""
    served = [f"{name}:{model}" for name in endpoints() for model in st.session_state.get(f"listed.{name}", [])]
    return list(dict.fromkeys(filter(None, [first, *(f"local:{source}" for source in embedded_choices()), *served])))
