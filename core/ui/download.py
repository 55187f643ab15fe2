"""Asks before an embedded model is downloaded, and shows how that is going."""

import threading
from dataclasses import dataclass, field

import streamlit as st

from ..errors import SnowlabError, Stopped
from ..models.embedded import install
from ..views.html import div, tag
from . import say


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
        finally:
            self.running = False


_installations: dict[str, _Installation] = {}  # the server's, so that a closed tab ends nothing


def request(source: str) -> None:
    """Has `offer` ask about this model. Raises at once if it is one that we cannot run."""
    st.session_state["wanted model"] = source, install.needs(source)


@st.fragment(run_every=0.5)
def _progress(going: _Installation) -> None:
    if not going.running:
        st.rerun()
    st.progress(going.share, f"{going.step}: {going.share:.0%}")
    st.button("Stop the download", on_click=going.stop.set)


def offer() -> None:
    if "wanted model" not in st.session_state:
        return
    source, needs = st.session_state["wanted model"]
    if install.is_installed(source):
        del st.session_state["wanted model"]
        say.note(f"{source} is ready. Ask again now.", "true")
        return
    going = _installations.get(source)
    with st.container(border=True):
        if going and going.running:
            say.quiet(f"Installing {source}. You can look at the recordings meanwhile.")
            _progress(going)
            return
        st.html(div("", tag("b", "", source), f" runs on this computer, with no key. It needs {needs}."))
        if going and going.error:
            say.note(going.error, "unknown")
        with st.container(horizontal=True):
            if st.button(
                "Download it" if needs.download_gb else "Convert it", type="primary", icon=":material/download:"
            ):
                _installations[source] = _Installation(source)
                threading.Thread(target=_installations[source].work, daemon=True).start()
                st.rerun()
            st.button("Not now", on_click=lambda: st.session_state.pop("wanted model", None))
