"""Named endpoints. `NAME_BASE_URL` and `NAME_API_KEY` in the environment set each one's address and key."""

import os
import re
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from ..errors import SnowlabError
from ..settings import Settings


@dataclass(frozen=True)
class Endpoint:
    name: str
    label: str
    address: str
    key: str = field(default="", repr=False)

    @property
    def key_variable(self) -> str:
        return "AZURE_OPENAI_API_KEY" if self.name == "azure" else f"{self.name.upper()}_API_KEY"

    @property
    def address_variable(self) -> str:
        return "AZURE_OPENAI_ENDPOINT" if self.name == "azure" else f"{self.name.upper()}_BASE_URL"

    def at(self, address: str, key: str) -> "Endpoint":
        """With what a user typed. The environment's key goes to the environment's address and to no other."""
        same = address.strip().rstrip("/") == self.address.rstrip("/")
        return replace(self, address=address.strip(), key=key.strip() or (self.key if same else ""))

    def base_url(self) -> str:
        try:
            url = urlsplit(self.address)
            usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise SnowlabError(f"{self.label} needs an address that starts with http. Set {self.address_variable}.")
        if url.username or url.password or url.query:
            raise SnowlabError(f"Keep keys and queries out of {self.label}'s address. Set {self.key_variable}.")
        if not re.fullmatch(r"[!-~]*", self.key):
            raise SnowlabError(f"The key for {self.label} holds a space or an unusual character. Copy it again.")
        if not self.key and url.hostname in ("api.openai.com", "openrouter.ai"):
            raise SnowlabError(f"{self.label} needs a key. Set {self.key_variable}, or enter one in the app.")
        address = self.address.rstrip("/")
        return f"{address}/openai/v1" if self.name == "azure" and not url.path.strip("/") else address


_PRESETS = (
    Endpoint("openai", "OpenAI", "https://api.openai.com/v1"),
    Endpoint("ollama", "Ollama", "http://127.0.0.1:11434/v1"),
    Endpoint("vllm", "vLLM", "http://127.0.0.1:8000/v1"),
    Endpoint("llamacpp", "llama.cpp", "http://127.0.0.1:8080/v1"),
    Endpoint("openrouter", "OpenRouter", "https://openrouter.ai/api/v1"),
    Endpoint("azure", "Azure OpenAI", ""),
)


def endpoints() -> dict[str, Endpoint]:
    found = {preset.name: preset for preset in _PRESETS}
    for name, address in Settings().endpoints.items():
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,30}", name) or name == "local":
            raise SnowlabError(
                f"In SNOWLAB_ENDPOINTS, rename {name!r}: use lower-case letters and digits, not 'local'."
            )
        found[name] = Endpoint(name, name, address)
    for name, endpoint in found.items():
        address = os.environ.get(endpoint.address_variable, "")
        key = os.environ.get(endpoint.key_variable, "")
        found[name] = replace(endpoint, address=(address or endpoint.address).strip(), key=key.strip())
    return found
