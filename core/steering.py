"""The two settings that steer a model from outside the question: its reasoning effort and its system prompt."""

import hashlib

from .errors import SnowlabError

OFF, ON = "none", "on"  # all that a model has whose thinking is a switch
LEVELS = (OFF, "minimal", "low", "medium", "high", "xhigh", "max")
DEFAULT = "default"  # typed for a level, it sends none
EFFORTS = (DEFAULT, OFF, ON, *LEVELS[1:])
MAX_SYSTEM = 20_000
_LONGEST_NAME = 48


def checked_effort(typed: str | None) -> str | None:
    effort = (typed or "").strip().lower()
    effort = {"off": OFF, DEFAULT: ""}.get(effort, effort)
    if effort and effort not in EFFORTS:
        raise SnowlabError(f"There is no effort {effort[:40]!r}. Choose from {', '.join(EFFORTS)}.")
    return effort or None


def checked_system(typed: str | None) -> str | None:
    system = (typed or "").replace("\r\n", "\n").strip().encode(errors="replace").decode()
    if len(system) > MAX_SYSTEM:
        raise SnowlabError(f"The system prompt has {len(system):,} characters. The limit is {MAX_SYSTEM:,}.")
    return system or None


def effort_for(model: str, effort: str | None) -> str | None:
    """The effort as it is stored. An embedded model thinks or does not, so it is never said to have had a level."""
    return ON if model.startswith("local:") and effort not in (None, OFF) else effort


def fingerprint(system: str) -> str:
    return hashlib.sha256(system.encode(errors="replace")).hexdigest()[:8]


def system_name(system: str | None) -> str | None:
    """A system prompt in a label, a link or an index: itself if it is one short line, or its start and a mark."""
    if not system or (len(system) <= _LONGEST_NAME and system.isprintable() and system == " ".join(system.split())):
        return system or None
    start = " ".join("".join(c if c.isprintable() else " " for c in system[:200]).split())
    return f"{start[: _LONGEST_NAME - 16].rstrip()}… #{fingerprint(system)}"


def steering_labels(effort: str | None, name: str | None) -> list[str]:
    """`name` is a `system_name`."""
    thinking = {OFF: "thinking off", ON: "thinking on"}.get(effort or "", f"effort {effort}")
    return [thinking] * bool(effort) + [f"system “{name}”"] * bool(name)
