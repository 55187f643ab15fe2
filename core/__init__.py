"""Snowball Lab's Python API. What is exported here is kept stable; all else is internal."""

if __name__ == "core":
    from .checkout import alias_core

    alias_core()
else:
    from .api import ask, generate, grade
    from .errors import SnowlabError
    from .records import Claim, Example, Probe, Trial

__all__ = ["Claim", "Example", "Probe", "SnowlabError", "Trial", "ask", "generate", "grade"]
