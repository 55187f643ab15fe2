"""A run goes on where it began: the same name at another address may be another model."""

import os
from collections.abc import Collection, Iterable, Mapping
from urllib.parse import urlsplit

from ..models.presets import Endpoint, endpoints
from ..records import Trial
from ..settings import Settings

_SHORTEST_KEY = 12  # a shorter one is a word that a local server ignores, such as "ollama"


def provider_of(model: str) -> str:
    return model.partition(":")[0]


def answered_by(trial: Trial, extractor: str | None) -> set[str]:
    """The providers whose replies the trial holds."""
    models = (
        trial.model if trial.answered else None,
        (trial.verifier or trial.model) if trial.asked else None,
        extractor if trial.read_by == "model" else None,
    )
    return {provider_of(model) for model in models if model}


def keepable(endpoint: Endpoint) -> str:
    """Its address, with nothing that could be a secret. Empty if the key is part of it."""
    try:
        url = urlsplit(endpoint.address)
    except ValueError:
        return ""
    address = url._replace(netloc=url.netloc.rpartition("@")[2], query="", fragment="").geturl().rstrip("/")
    return "" if len(endpoint.key) >= _SHORTEST_KEY and endpoint.key in address else address


def addresses_given() -> set[str]:
    """The providers whose address the environment sets. For a command, that is the user's own word."""
    named = {name for name, one in endpoints().items() if os.environ.get(one.address_variable)}
    return named | Settings().endpoints.keys()


def resumed(
    configured: Mapping[str, Endpoint],
    began: Mapping[str, str],
    answered: Collection[str],
    providers: Iterable[str],
    moved: Collection[str] = (),
) -> tuple[dict[str, Endpoint], list[str]]:
    """The endpoints to call, and what the user must be told. A provider that has not yet answered may move."""
    chosen, notes = dict(configured), []
    for name in providers:
        if name == "local" or name not in answered:
            continue
        now = configured.get(name) or Endpoint(name, name, "")
        if not (address := began.get(name)):
            notes.append(
                f"This run has no record of the address where it first asked {now.label}. "
                f"It would go on at {keepable(now) or 'the one that is set now'}: check that this is the same."
            )
        elif address != keepable(now) and name in moved:
            notes.append(
                f"This run began at {address}. It goes on at {keepable(now) or 'the address that is set now'}."
            )
        elif address != keepable(now):
            chosen[name] = there = endpoints().get(name, now).at(address, "")
            instead = f", and not at {keepable(now)}" if keepable(now) else ""
            keyless = (
                " No key is sent. If it needs one, give that address together with its key: in the app's sidebar, "
                f"or as {now.address_variable} and {now.key_variable}."
            )
            notes.append(f"This run began at {address}, so it goes on there{instead}.{'' if there.key else keyless}")
    return chosen, notes
