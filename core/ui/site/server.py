"""What the whole server shares. Pages reach it through `state.store` and `models.get_model`, which know who asks."""

import json
import os
import sys
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st
from streamlit import config

from ...engine.recordings import load_recordings
from ...errors import SnowlabError
from ...hosting import identity, limits
from ...hosting.model_queue import Line
from ...settings import Settings

if TYPE_CHECKING:
    from ...store.store import Store

_announcing = threading.Lock()


def _take_secrets() -> None:
    """Streamlit puts only text and numbers in the environment, and passes over a file that it cannot read."""
    if st.secrets.load_if_toml_exists():
        for name, value in st.secrets.items():
            if name.startswith("SNOWLAB_") and isinstance(value, bool | list | Mapping):
                os.environ[name] = json.dumps(dict(value) if isinstance(value, Mapping) else value)
    elif any(Path(file).is_file() for file in st.get_option("secrets.files")):
        raise SnowlabError("The site's secrets.toml is not valid TOML, so the site stays shut. Its log has the place.")


def settings() -> Settings:
    """Read once a visit, so that its rules do not change under it."""
    if "server.settings" not in st.session_state:
        _take_secrets()
        st.session_state["server.settings"] = read = Settings()
        if read.hosted or not identity.is_loopback(st.get_option("server.address")):
            # An uploader's own limit binds only the browser.
            config.set_option("server.maxUploadSize", limits.UPLOAD_MB)
    found: Settings = st.session_state["server.settings"]
    return found


def ensure_passcode() -> None:
    """`snowlab serve` has done this at its start. Under `streamlit run`, the first visitor does."""
    with _announcing:
        if not settings().passcode:
            if not Settings().passcode:
                os.environ["SNOWLAB_PASSCODE"] = passcode = identity.new_passcode()
                print(identity.ANNOUNCEMENT.format(passcode), file=sys.stderr, flush=True)
            del st.session_state["server.settings"]


@st.cache_resource(show_spinner=False)
def _open(url: str) -> "Store":
    from ...store.store import Store

    return Store(url)


@st.cache_resource(show_spinner="Loading the recordings")
def _filled(url: str) -> "Store":
    load_recordings(_open(url))
    return _open(url)


def whole_store(*, recordings: bool = True) -> "Store":
    """Everyone's trials."""
    return (_filled if recordings else _open)(settings().database)


@st.cache_resource(show_spinner=False)
def _line(length: int) -> Line:
    return Line(length)


def line() -> Line:
    return _line(settings().queue_length)
