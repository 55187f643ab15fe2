"""Snowball Lab's Python API. What is exported here is kept stable; all else is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

if __name__ == "core":
    from .checkout import alias_core

    alias_core()
else:
    from .api import ask, generate, grade, load
    from .errors import SnowlabError
    from .records import Answer, Assertion, Claim, Example, Exchange, Probe, Trial

# What a plugin needs is imported at its first use, so that importing the package stays quick.
_FOR_PLUGINS = {
    **dict.fromkeys(("Dataset", "Setting", "SettingValues", "Truth", "Wording"), ".datasets.base"),
    **dict.fromkeys(("Asking", "Condition", "Parameter"), ".conditions.base"),
    **dict.fromkeys(("Guard", "NextStep", "Step"), ".conditions.search"),
    "Request": ".request",
}
if TYPE_CHECKING:
    from .conditions.base import Asking, Condition, Parameter
    from .conditions.search import Guard, NextStep, Step
    from .datasets.base import Dataset, Setting, SettingValues, Truth, Wording
    from .request import Request
else:

    def __getattr__(name: str) -> object:
        if name not in _FOR_PLUGINS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_FOR_PLUGINS[name], __name__), name)


__all__ = ["Claim", "Example", "Probe", "SnowlabError", "Trial", "ask", "generate", "grade", "load"]
__all__ += ["Answer", "Assertion", "Dataset", "Setting", "SettingValues", "Truth", "Wording"]
__all__ += ["Asking", "Condition", "Exchange", "Parameter", "Request"]
__all__ += ["Guard", "NextStep", "Step"]
