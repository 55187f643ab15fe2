"""Asks before an embedded model is downloaded, and shows how that is going."""

import logging

import streamlit as st

from ...engine.background import Background
from ...errors import SnowlabError
from ...models.embedded import install
from ...models.registry import embedded_source
from ...support import nli
from ...views.html import div, tag
from .. import safe_text
from ..site import access

_STOPPED = "Stopped. What has arrived is kept, and the download goes on from there."
_installations: dict[str, Background] = {}  # the server's, so that a closed tab ends nothing


def _begin(source: str) -> None:
    going = Background()

    def work() -> None:
        try:
            if source == nli.MODEL:
                nli.install(going.report)
            else:
                install.install(source, going.report)
        except SnowlabError as error:  # nobody watches an installation that the server's settings began
            logging.getLogger(__name__).warning("%s was not installed: %s", source, error)
            raise

    _installations[source] = going.start(work)


@st.cache_resource(show_spinner=False)
def install_listed(names: tuple[str, ...]) -> None:
    """Once for the server, where the owner has set SNOWLAB_INSTALL_MODELS."""
    for source in map(embedded_source, names):
        if source and not install.is_installed(source):
            _begin(source)


def request(source: str) -> None:
    """Has `offer` ask about this model, which may be `nli.MODEL`. Raises at once if it is one that we cannot run."""
    access.require_owner("download a model")
    st.session_state["wanted model"] = source, nli.NEEDS if source == nli.MODEL else install.needs(source)


@st.fragment(run_every=0.5)
def _progress(going: Background) -> None:
    if not going.running:
        st.rerun()
    st.progress(going.share, f"{going.step}: {going.share:.0%}")
    st.button("Stop the download", on_click=access.confirmed(going.stop.set))


def offer() -> None:
    if "wanted model" not in st.session_state or not access.is_owner():
        return
    source, needs = st.session_state["wanted model"]
    if install.is_installed(source):
        del st.session_state["wanted model"]
        safe_text.note(f"{source} is ready. Ask again now.", "true")
        return
    going = _installations.get(source)
    with st.container(border=True):
        if going and going.running:
            safe_text.quiet(f"Installing {source}. You can look at the recordings meanwhile.")
            _progress(going)
            return
        st.html(div("", tag("b", "", source), f" runs on this computer, with no key. It needs {needs}."))
        if going and (going.error or going.stop.is_set()):
            safe_text.note(going.error or _STOPPED, "unknown")
        with st.container(horizontal=True):
            if st.button(
                "Download it" if needs.download_gb else "Convert it", type="primary", icon=":material/download:"
            ):
                _begin(source)
                st.rerun()
            st.button("Not now", on_click=lambda: st.session_state.pop("wanted model", None))
