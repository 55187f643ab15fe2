"""A fit's settings in an address. Each is written under a stable name, whether or not it is the default."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

T = TypeVar("T")
_FLAGS = ("no", "yes")


@dataclass
class Link:
    """What the address asks for, as the widgets' defaults; and what the widgets then hold, for the next link."""

    given: dict[str, list[str]] = field(default_factory=dict)
    params: dict[str, list[str]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    strict: bool = True  # until the user chooses other data, which the rest of the link was not made for

    def fault(self, name: str, value: str) -> None:
        if self.strict:
            self.faults.append(f"This link's {name} cannot be {value[:80]!r} here, so the default is shown instead.")

    def one(self, name: str, options: Sequence[str], default: str) -> str:
        wanted = (self.given.get(name) or [default])[-1]
        if wanted not in options:
            self.fault(name, wanted)
        return wanted if wanted in options else default

    def many(self, name: str, options: Sequence[str], default: Sequence[str]) -> list[str]:
        wanted = list(dict.fromkeys(filter(None, self.given.get(name, default))))
        strays = [value for value in wanted if value not in options]
        if strays:
            self.fault(name, ", ".join(strays))
        return list(default) if strays else wanted

    def flag(self, name: str, default: bool) -> bool:
        return self.one(name, _FLAGS, _FLAGS[default]) == "yes"

    def value(self, name: str, read: Callable[[str], T | None], default: T) -> T:
        """`read` gives None, or raises ValueError, for what cannot be used."""
        if not self.given.get(name):
            return default
        try:
            found = read(self.given[name][-1])
        except (ValueError, OverflowError):
            found = None
        if found is None:
            self.fault(name, self.given[name][-1])
        return default if found is None else found

    def keep(self, name: str, value: T) -> T:
        values = value if isinstance(value, list) else [_FLAGS[value] if isinstance(value, bool) else value]
        self.params[name] = [str(one) for one in values] or [""]
        return value

    def fork(self) -> "Link":
        """For a fragment, which runs again without what came before it."""
        return Link(self.given, dict(self.params), list(self.faults), self.strict)


def from_address() -> Link:
    return Link({name: st.query_params.get_all(name)[:200] for name in st.query_params})
