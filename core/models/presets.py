"""Named endpoints. `NAME_BASE_URL` and `NAME_API_KEY` in the environment set each one's address and key."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from urllib.parse import SplitResult, parse_qs, urlsplit

from ..errors import SnowlabError
from ..settings import Settings
from ..steering import LEVELS, OFF

_Efforts = Mapping[str, Mapping[str, object]]  # what to send for each level that a provider has
_USUAL_EFFORTS: _Efforts = {level: {"reasoning_effort": level} for level in LEVELS}
_NO_THINKING: _Efforts = {OFF: {"thinking": {"type": "disabled"}}}
_ANTHROPIC_EFFORTS: _Efforts = {  # its compatible layer ignores reasoning_effort
    **_NO_THINKING,
    **{
        level: {"thinking": {"type": "enabled", "budget_tokens": tokens}}
        for level, tokens in (("low", 1024), ("medium", 4096), ("high", 12_288))
    },
}
_DEEPSEEK_EFFORTS: _Efforts = {  # it would turn any other level into one of these
    **_NO_THINKING,
    **{level: {"thinking": {"type": "enabled"}, "reasoning_effort": level} for level in ("low", "high", "max")},
}


@dataclass(frozen=True)
class Quirks:
    """What a provider does without saying so. What it refuses aloud is learnt from the refusal."""

    hosts: tuple[str, ...] = ()  # endings of its host and port, by which it is known under any name
    needs_key: bool = False  # at those hosts
    path: str = ""  # of its API, for an address that gives none
    pasted: str = "/chat/completions$"  # the end of a pasted address that is no part of the base
    concurrency: int = 8
    silence: float = 180  # seconds without a byte
    deadline: float = 900  # for a whole reply: the client's own timeout starts again at every read
    prefills: bool | None = None  # whether it goes on from a forced opening; None has it checked once
    ignores: tuple[str, ...] = ()
    ignores_when_thinking: tuple[str, ...] = ()
    hottest: float = float("inf")  # it lowers a temperature above this
    silent_context: int | None = None  # the default size of a context to which it cuts a prompt
    extra: Mapping[str, object] = field(default_factory=dict)  # sent with every request
    efforts: _Efforts = field(default_factory=lambda: _USUAL_EFFORTS)


_QUIRKS = {
    "openai": Quirks(("api.openai.com",), needs_key=True, path="/v1", prefills=False, ignores=("top_k",)),
    "azure": Quirks(
        (".openai.azure.com", ".cognitiveservices.azure.com"),
        path="/openai/v1",
        pasted="/openai(?:/deployments/.*|/responses)?$|(?:^/models)?/chat/completions$|/responses$",
        prefills=False,
        ignores=("top_k",),
    ),
    "ollama": Quirks(
        (":11434",), path="/v1", concurrency=1, silence=900, deadline=3600, ignores=("top_k",), silent_context=4096
    ),
    "vllm": Quirks(path="/v1", prefills=True),
    "llamacpp": Quirks(prefills=True),
    "lmstudio": Quirks(path="/v1"),
    "openrouter": Quirks(
        ("openrouter.ai",),
        needs_key=True,
        extra={"provider": {"require_parameters": True}},
        efforts={level: {"reasoning": {"effort": level}} for level in LEVELS},
    ),
    "anthropic": Quirks(
        ("api.anthropic.com",),
        needs_key=True,
        path="/v1",
        ignores=("seed", "logprobs", "top_k"),
        hottest=1,
        efforts=_ANTHROPIC_EFFORTS,
    ),
    "deepseek": Quirks(
        ("api.deepseek.com",),
        needs_key=True,
        ignores=("seed", "top_k"),
        ignores_when_thinking=("temperature", "top_p"),
        efforts=_DEEPSEEK_EFFORTS,
    ),
    "gemini": Quirks(("generativelanguage.googleapis.com",), needs_key=True),
    "groq": Quirks(("api.groq.com",), needs_key=True),
    "mistral": Quirks(("api.mistral.ai",), needs_key=True),
}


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

    @property
    def _host_quirks(self) -> Quirks | None:
        host = self.address.partition("//")[2].partition("/")[0].lower()
        return next((quirks for quirks in _QUIRKS.values() if host.endswith(quirks.hosts)), None)

    @property
    def quirks(self) -> Quirks:
        """By its host, or else by its name. OPENAI_BASE_URL is pointed at servers of every kind."""
        return self._host_quirks or (_QUIRKS.get(self.name) if self.name != "openai" else None) or Quirks()

    @property
    def vets_effort(self) -> bool:
        """The hosted providers refuse an effort that a model lacks. Other servers may take it and do nothing."""
        return self.quirks.needs_key or self.quirks is _QUIRKS["azure"]

    def _url(self) -> SplitResult:
        with suppress(ValueError):
            url = urlsplit(self.address)
            if url.scheme in ("http", "https") and url.hostname and url.port != 0:
                return url
        raise SnowlabError(f"{self.label} needs an address that starts with http. Set {self.address_variable}.")

    def base_url(self) -> str:
        """The address may be pasted whole, as Azure's portal gives it."""
        url, quirks = self._url(), self.quirks
        if url.username or url.password or parse_qs(url.query, keep_blank_values=True).keys() - {"api-version"}:
            raise SnowlabError(f"Keep keys and queries out of {self.label}'s address. Set {self.key_variable}.")
        if not re.fullmatch(r"[!-~]*", self.key):
            raise SnowlabError(f"The key for {self.label} holds a space or an unusual character. Copy it again.")
        if not self.key and self._host_quirks and quirks.needs_key:
            raise SnowlabError(f"{self.label} needs a key. Set {self.key_variable}, or enter one in the app.")
        whole = url.path.rstrip("/")
        path = re.sub(quirks.pasted, "", whole)
        if not path or whole[len(path) :].startswith("/openai"):
            path += quirks.path
        return f"{url.scheme}://{url.netloc}{path}"


_PRESETS = (
    Endpoint("openai", "OpenAI", "https://api.openai.com/v1"),
    Endpoint("ollama", "Ollama", "http://127.0.0.1:11434/v1"),
    Endpoint("vllm", "vLLM", "http://127.0.0.1:8000/v1"),
    Endpoint("llamacpp", "llama.cpp", "http://127.0.0.1:8080/v1"),
    Endpoint("openrouter", "OpenRouter", "https://openrouter.ai/api/v1"),
    Endpoint("azure", "Azure OpenAI", ""),
    Endpoint("anthropic", "Anthropic", "https://api.anthropic.com/v1"),
    Endpoint("gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
    Endpoint("deepseek", "DeepSeek", "https://api.deepseek.com"),
    Endpoint("groq", "Groq", "https://api.groq.com/openai/v1"),
    Endpoint("mistral", "Mistral", "https://api.mistral.ai/v1"),
    Endpoint("lmstudio", "LM Studio", "http://127.0.0.1:1234/v1"),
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
