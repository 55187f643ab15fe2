"""A fit's settings in an address. The address fills every widget, and a change is written back to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from .upload import UPLOAD

T = TypeVar("T")
_FLAGS = ("no", "yes")
_PAGE = "risks"
_OF_ROWS = ("range.", "sample", "at.", "bin")
_OF_DATA = ("model", "outcome", "factor", "log", "standardise", *_OF_ROWS)
# A change to one of these leaves the settings whose names begin so without a meaning.
_OUTDATES = {"data": _OF_DATA, "task": _OF_DATA, "run": ("model", *_OF_ROWS), "model": _OF_ROWS}


def _written(value: object) -> list[str]:
    if isinstance(value, list):
        return [str(one) for one in value] or [""]
    if isinstance(value, tuple):
        return [":".join(map(str, value))]
    return [_FLAGS[value] if isinstance(value, bool) else str(value)]


@dataclass
class Link:
    """What the address asks for, and every setting as the widgets then hold it, for a link to copy."""

    given: dict[str, list[str]] = field(default_factory=dict)
    params: dict[str, list[str]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    place: str = _PAGE  # a dataset page's address is its stage's, so a fit there is kept for the visit only

    def fault(self, name: str, value: str) -> None:
        """A setting that the user's own change has outdated is no fault of a link, and is dropped."""
        own = name != "run" and self.given == st.session_state.get(f"{self.place}.written")
        if own or self.params.get("data") == [UPLOAD]:
            self.given.pop(name, None)
            self._write()
        else:
            self.faults.append(f"This link's {name} cannot be {value[:80]!r} here, so the default is shown instead.")

    def _write(self) -> None:
        st.session_state[f"{self.place}.written"] = dict(self.given)
        if self.place == _PAGE:
            st.query_params.from_dict(self.given)

    def change(self, name: str, value: object) -> None:
        if "task" in self.params:  # an address with settings and no task would mean another task
            self.given["task"] = self.params["task"]
        for outdated in [one for one in self.given if one.startswith(_OUTDATES.get(name, ()))]:
            del self.given[outdated]
        self.given[name] = _written(value)
        self._write()

    def note(self, name: str, value: object) -> None:
        self.params[name] = _written(value)

    def widget(self, name: str, value: object, reruns: str | None = None) -> dict[str, Any]:
        """The arguments for a setting's widget, which is to show `value`. `reruns` is the key of a fragment."""
        key = f"{self.place}.{name}"
        st.session_state[key] = value
        self.note(name, value)

        def changed() -> None:
            self.change(name, st.session_state[key])
            if reruns:
                st.rerun(reruns)

        return {"key": key, "on_change": changed}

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

    def fork(self) -> "Link":
        """For a fragment, which runs again without what came before it."""
        return Link(self.given, dict(self.params), list(self.faults), self.place)


def from_address() -> Link:
    return Link({name: st.query_params.get_all(name)[:200] for name in st.query_params})
