"""Filters as query parameters. A link uses stored names, never labels, so that it lasts."""

from collections.abc import Callable
from dataclasses import fields, replace
from math import isfinite
from typing import Any, NoReturn, get_args
from urllib.parse import urlencode

import streamlit as st

from ..datasets import DATASETS
from ..errors import SnowlabError
from ..records import Answer, Basis, Inconclusive, Origin, Outcome, Recipe, Trial
from ..store.filters import Filter
from . import shell
from .state import store

BROWSING = "browse"  # on a dataset page: step through the trials that the filter in the link chooses
PAGE = 100  # trials on a page of the list of failures
_FLAGS = {"yes": True, "no": False}
_NAMES = {
    "outcome": Outcome,
    "origin": Origin,
    "recipe": Recipe,
    "truth": Answer,
    "judged_by": Basis,
    "inconclusive": Inconclusive,
}
_FLAGGED = (
    "snowballed",
    "controlled_snowball",
    "has_false_claim",
    "hallucinated",
    "needs_review",
    "audited",
    "awaits_owner",
    "starred",
)


def _number(text: str) -> float:
    if not isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _task(name: str) -> str:
    if name not in DATASETS and name not in store().distinct("task"):
        raise ValueError(name)
    return name


_READERS: dict[str, Callable[[str], Any]] = {
    "temperature": _number,
    "task": _task,
    **{name: {value: value for value in get_args(kind)}.__getitem__ for name, kind in _NAMES.items()},
    **dict.fromkeys(_FLAGGED, _FLAGS.__getitem__),
}


def written(value: object) -> str:
    """Null is the empty string, which no name can be."""
    return "" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)


def write(params: dict[str, list[str]]) -> None:
    """Makes these the whole of the address's parameters."""
    params = {name: values for name, values in params.items() if values}
    if params != {name: st.query_params.get_all(name) for name in st.query_params}:
        st.query_params.from_dict(params)


def kept(name: str, value: object) -> dict[str, Any]:
    """A widget's arguments. It shows `value`, which the caller read from the address, and writes a change back."""
    st.session_state[name] = value
    return {"key": name, "on_change": lambda: st.query_params.update({name: written(st.session_state[name])})}


def to_params(choice: Filter) -> dict[str, list[str]]:
    values = {field.name: getattr(choice, field.name) for field in fields(choice)}
    return {name: [value] if name == "text" else [*map(written, value)] for name, value in values.items() if value}


def failures_address(choice: Filter) -> str:
    """Relative, so that it holds under any folder and behind any proxy."""
    return f"failures?{urlencode(to_params(choice), doseq=True)}"


def from_params() -> Filter:
    found: dict[str, Any] = {"text": st.query_params.get("text", "")}
    for name in (field.name for field in fields(Filter) if field.name != "text"):
        given = st.query_params.get_all(name)
        try:
            found[name] = tuple(_READERS.get(name, str)(one) if one else None for one in given[:200])
        except (KeyError, ValueError):
            raise SnowlabError(
                f"This link's {name} cannot be {', '.join(given)!r}. Remove it from the address."
            ) from None
    return Filter(**found)


def listed(choice: Filter) -> list[int]:
    """The places of the trials that Failures lists. A grid's cells and a curve's continuations are no failures of
    their own, so they come only with their run, or where someone's star or label is asked for.
    """
    places = store().matching(choice)
    if choice.run or True in (*choice.starred, *choice.awaits_owner):
        return places
    reruns = tuple(run.name for run in store().runs() if not run.pooled)
    left_out = set(store().matching(replace(choice, run=reruns)) if reruns else ())
    return [place for place in places if place not in left_out]


def trial_params(trial: Trial, among: Filter | None = None) -> dict[str, list[str]]:
    return {"trial": [trial.id], **({} if among is None else {BROWSING: ["yes"], **to_params(among)})}


def open_trial(trial: Trial, among: Filter | None = None) -> NoReturn:
    st.session_state["jumps"] = st.session_state.get("jumps", 0) + 1  # charts and tables forget their selections
    st.switch_page(shell.page(trial.task), query_params=trial_params(trial, among))
