"""Asks before an embedded model is downloaded, and shows how that is going."""

import logging
import threading
from dataclasses import dataclass, field

import streamlit as st

from ...errors import SnowlabError, Stopped
from ...models.embedded import install
from ...models.registry import embedded_source
from ...views.html import div, tag
from .. import safe_text
from ..site import access


@dataclass
class _Installation:
    source: str
    step: str = "Starting"
    share: float = 0
    error: str | None = None
    running: bool = True
    stop: threading.Event = field(default_factory=threading.Event)

    def report(self, step: str, share: float) -> None:
        if self.stop.is_set():
            raise Stopped
        self.step, self.share = step, share

    def work(self) -> None:
        try:
            install.install(self.source, self.report)
        except Stopped:
            self.error = "Stopped. What has arrived is kept, and the download goes on from there."
        except SnowlabError as error:
            self.error = str(error)
            logging.getLogger(__name__).warning("%s was not installed: %s", self.source, error)
        finally:
            self.running = False


_installations: dict[str, _Installation] = {}  # the server's, so that a closed tab ends nothing


def _begin(source: str) -> None:
    _installations[source] = _Installation(source)
    threading.Thread(target=_installations[source].work, daemon=True).start()


@st.cache_resource(show_spinner=False)
def install_listed(names: tuple[str, ...]) -> None:
    """Once for the server, where the owner has set SNOWLAB_INSTALL_MODELS."""
    for source in map(embedded_source, names):
        if source and not install.is_installed(source):
            _begin(source)


def request(source: str) -> None:
    """Has `offer` ask about this model. Raises at once if it is one that we cannot run."""
    access.require_owner("download a model")
    st.session_state["wanted model"] = source, install.needs(source)


@st.fragment(run_every=0.5)
def _progress(going: _Installation) -> None:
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
        if going and going.error:
            safe_text.note(going.error, "unknown")
        with st.container(horizontal=True):
            if st.button(
                "Download it" if needs.download_gb else "Convert it", type="primary", icon=":material/download:"
            ):
                _begin(source)
                st.rerun()
            st.button("Not now", on_click=lambda: st.session_state.pop("wanted model", None))
