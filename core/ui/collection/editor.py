"""Renaming a collection, and ordering, annotating and removing its items. Each change is saved as it is made."""

from collections.abc import Callable

import streamlit as st

from ...collection import NAME_CHARACTERS, NOTE_CHARACTERS, Collection, Item, TrialCopy
from ...errors import SnowlabError
from ...store.collections import Collections, Held, Original
from ...views.collection.items import dated, title
from ...views.html import div, quiet, tag
from ...views.trial.words import headline
from .. import safe_text, shell
from ..state import store
from .rights import collections

SAID = "collection.said"


def _act(action: Callable[[Collections], object]) -> None:
    try:
        action(collections())
    except SnowlabError as error:
        st.session_state[SAID] = str(error), "false"


def _save(key: str, saving: Callable[[Collections, str], object]) -> None:
    typed = st.session_state[key]
    try:
        if saving(collections(), typed):
            st.session_state[SAID] = "Another tab had changed that note, so it now holds both versions.", "unknown"
    except SnowlabError as error:
        st.session_state[SAID] = str(error) + f" What you typed was not saved: {typed}" * bool(typed.strip()), "false"
    st.session_state.pop(f"{key}.shown", None)


def _showing(key: str, stored: str) -> str:
    """Fills a box only when what is stored has changed, so that a redraw never wipes what is being typed."""
    if key not in st.session_state or st.session_state.get(f"{key}.shown") != stored:
        st.session_state[key] = st.session_state[f"{key}.shown"] = stored
    return key


def _is_there(original: Original) -> bool:
    trials, runs = original.params.get("trial", ()), {*original.params.get("run", ())} - {""}
    return all(map(store().get, trials)) and runs <= {run.name for run in store().runs()}


def _item(whole: Collection, at: int, item: Item, original: Original | None) -> None:
    content = item.content
    question = headline(content.trial.task, content.trial.question)[:200] if isinstance(content, TrialCopy) else ""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(div("sl-text", tag("b", "", f"{at + 1}. {title(item)}"), f" {question}", quiet(dated(item))))
        for label, by, end in ("Up", -1, 0), ("Down", 1, len(whole.items) - 1):
            move = (lambda held, by=by: held.move(whole.id, item.id, by),)
            st.button(label, f"{label}.{item.id}", disabled=at == end, on_click=_act, args=move)
        st.button("Remove", f"remove.{item.id}", on_click=_act, args=(lambda held: held.remove(whole.id, item),))
    key = _showing(f"note.{item.id}", item.note)
    saving = key, lambda held, typed: held.annotate(whole.id, item.id, item.note, typed)
    st.text_area(f"Note on item {at + 1}", height=80, max_chars=NOTE_CHARACTERS, key=key, on_change=_save, args=saving)
    if original and _is_there(original):
        st.page_link(shell.page(original.page), label="Open the original", query_params=original.params)
    elif original:
        safe_text.quiet("Its run has been deleted or hidden since. This copy stays as it was.")


def _delete(held: Collections, whole: Collection) -> None:
    held.delete(whole)
    st.query_params.clear()
    st.session_state[SAID] = f"Deleted “{whole.name}”.", "plain"


def show(held: Held) -> None:
    whole = held.collection
    key = _showing(f"name.{whole.id}", whole.name)
    saving = key, lambda held, typed: held.rename(whole.id, whole.name, typed)
    st.text_input("Name", max_chars=NAME_CHARACTERS, key=key, on_change=_save, args=saving, width=520)
    safe_text.quiet("A name or a note is saved when you leave its box.")
    for at, item in enumerate(whole.items):
        with st.container(border=True, gap="xsmall", key=f"item-{item.id}"):
            _item(whole, at, item, held.originals.get(item.id))
    with st.popover("Delete the collection", icon=":material/delete:"):
        safe_text.quiet("Its link will stop working, and its notes will be gone. The originals stay.")
        st.button("Delete it for good", on_click=_act, args=(lambda held: _delete(held, whole),))
