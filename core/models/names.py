"""When two names mean one model. A file says `gpt-4` where we say `openai:gpt-4`."""

import re

from .presets import endpoints

_SNAPSHOT = re.compile(r"(?:[-@](?:\d{4}-\d\d-\d\d|\d{8}|\d{4})|:latest)$")


def served_name(model: str) -> str:
    """As its provider knows it."""
    provider, _, name = model.partition(":")
    return name if name and (provider == "local" or provider in endpoints()) else model


def same_model(written: str, model: str) -> bool:
    """Whether a name from a file is this model's. Under two providers, one name may be two models."""
    spellings = model, served_name(model), model.replace(":", "/", 1)
    return written.casefold() in map(str.casefold, spellings)


def answers_for(reported: str, model: str) -> bool:
    """Whether a reply that names this model can be from the one that was asked. A server adds the snapshot's date."""
    names = reported, served_name(reported), _SNAPSHOT.sub("", reported), reported.rpartition("/")[2]
    return any(same_model(name, model) or same_model(name, model.rpartition("/")[2]) for name in names)
