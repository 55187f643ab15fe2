"""From a name such as `local:HuggingFaceTB/SmolLM2-360M-Instruct` or `ollama:llama3.2` to a model."""

import threading
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from ..errors import SnowlabError
from .base import Model
from .embedded import install, libraries
from .presets import Endpoint, endpoints

DEFAULT_MODEL = f"local:{install.DEFAULT}"
_opening = threading.Lock()


def embedded_source(name: str) -> str | None:
    provider, _, source = name.partition(":")
    return source if provider == "local" and source else None


@lru_cache(maxsize=3)
def _embedded(source: str, _folder: Path) -> Model:
    from .embedded.model import EmbeddedModel

    return EmbeddedModel(source)


def open_model(name: str, configured: Mapping[str, Endpoint] | None = None) -> Model:
    """Never downloads. An embedded model is shared by all who open it, and so stays warm."""
    if source := embedded_source(name):
        libraries.require()
        if install.needs_download(source):
            raise SnowlabError(f"{source} is not installed. Run: snowlab install {name}")
        with _opening:
            folder = install.folder_of(source) if install.is_installed(source) else install.install(source)
            return _embedded(source, folder)
    configured = configured or endpoints()
    provider, _, model = name.partition(":")
    if provider not in configured or not model.strip():
        raise SnowlabError(
            f"{name!r} is not a model. Write PROVIDER:NAME, with one of: local, {', '.join(configured)}."
        )
    from .endpoint import EndpointModel

    return EndpointModel(configured[provider], model)
