"""The one control that adds a trial, a fit or a comparison to a collection. Closed, it reads and computes nothing."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import streamlit as st

from ...analysis.scoreboard import condition_label
from ...collection import NAME_CHARACTERS, NOTE_CHARACTERS, Content
from ...errors import SnowlabError
from ...records import Trial
from ...views.html import div
from .. import safe_text, shell
from ..state import store

if TYPE_CHECKING:
    from ...analysis.rates import Cell
    from ...engine.findings import Finding

Params = Mapping[str, list[str] | str]
_NEW, _NEW_LABEL = "", "A new collection"


def _labels(names: Mapping[str, str]) -> dict[str, str]:
    """A list tells its options apart by their words alone."""
    taken = [*names.values(), _NEW_LABEL]
    labels = {id_: f"{name} ({id_[:6]})" if taken.count(name) > 1 else name for id_, name in names.items()}
    return {**labels, _NEW: _NEW_LABEL}


def _form(what: str, copy: Callable[[], Content], place: str, page: str, params: Params | None) -> None:
    from ...store.collections import Original
    from .rights import collections

    held, asking = collections(), st.empty()
    labels = _labels({one.id: one.name for one in held.listed() if one.owner == held.editor})
    with asking.container(gap="xsmall"):
        wanted = st.session_state.get(f"{place}.which")
        chosen = st.selectbox("Collection", labels, format_func=labels.__getitem__, key=f"{place}.which")
        with st.form(f"{place}.form", border=False):
            name = "" if chosen else st.text_input("Its name", max_chars=NAME_CHARACTERS, key=f"{place}.name")
            note = st.text_area("Note (optional)", max_chars=NOTE_CHARACTERS, height=80, key=f"{place}.note")
            safe_text.quiet(f"This adds a copy of {what}. Anyone with the collection's link sees it and the note.")
            if not st.form_submit_button("Add", type="primary"):
                return
    if wanted not in (None, chosen):
        raise SnowlabError("That collection has just been renamed or deleted. Choose again.")
    listed = {key: [value] if isinstance(value, str) else value for key, value in (params or {}).items()}
    original = None if params is None else Original(page, listed)
    if chosen:
        held.add(chosen, copy(), note, original)
    else:
        chosen = held.start(name, copy(), note, original)
    with asking.container(gap="xsmall"):
        safe_text.note(f"Added to “{labels.get(chosen, name.strip())}”.", "true")
        st.page_link(shell.page("collection"), label="Open the collection", query_params={"id": chosen})


def _control(what: str, copy: Callable[[], Content], page: str, params: Params | None) -> None:
    place, icon = f"collect.{page}", ":material/bookmark_add:"
    opened = st.popover("Add to a collection", type="tertiary", icon=icon, key=place, on_change="rerun")
    if opened.open:
        with opened, st.container(width=360, gap="xsmall"), safe_text.errors():
            _form(what, copy, place, page, params)
    else:  # it opens up or down by the size that it has before the form arrives
        opened.html(div("sl-collect-form"), width=360)


def trial(shown: Trial) -> None:
    def copy() -> Content:
        from ...views.collection.copies import of_trial

        return of_trial(store(), shown.id)

    _control(f"this trial ({condition_label(shown)})", copy, shown.task, {"trial": shown.id})


def fit(fitted: "Sequence[Finding]", params: Params | None) -> None:
    """An uploaded table is not kept, so its fit has no `params` that lead back to it."""
    from ...views.collection.copies import of_fit

    if any(found.fit for found in fitted):
        _control("this fit", lambda: of_fit(fitted), "risks", params)


def comparison(pairs: "Sequence[tuple[Cell, Cell]]", two: Params) -> None:
    from ...views.collection.copies import of_comparison

    runs = sorted({cell.series.run or "" for cell in pairs[0]})
    params = {"view": "compare", "run": runs, "questions": st.query_params.get("questions", "all"), **two}
    _control("this comparison", lambda: of_comparison(store(), pairs), "results", params)


def scoreboard(trials: Sequence[Trial], run: str) -> None:
    from ...views.collection.copies import of_scoreboard

    _control("this scoreboard", lambda: of_scoreboard(trials), "interventions", {"view": "scoreboard", "run": run})
