"""/collection lists a person's collections, /collection?id=ID shows one, and `edit=yes` edits it."""

from collections.abc import Sequence

import streamlit as st

from ...errors import SnowlabError
from ...files.collection import MOST_FILE_BYTES, collection_json, read_collection
from ...store.collections import Clash, Collections, Listed, OnClash
from ...views.collection.file import collection_file
from ...views.collection.items import blocks, check_drawable, imported_note
from ...views.html import div, span, tag
from .. import safe_text, shell
from ..site import access, sharing
from . import canvas, editor
from .rights import collections

_CHOICES: dict[OnClash, str] = {"copy": "Keep both", "replace": "Replace it with the file's"}


def _list(listed: Sequence[Listed]) -> None:
    for one in listed:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            size = span("sl-quiet", f" {one.size} item{'s' * (one.size != 1)}")
            st.html(div("sl-text", tag("b", "", one.name), size))
            st.page_link(shell.page("collection"), label="Open", query_params={"id": one.id})


def _import(name: str, content: bytes, on_clash: OnClash) -> None:
    check_drawable(name, whole := read_collection(name, content))
    collection_id, said = collections().bring_in(whole, on_clash)
    st.session_state[editor.SAID] = said, "plain"
    st.query_params.from_dict({"id": collection_id})
    st.rerun()


def _importer() -> None:
    most = min(access.upload_limit(), MOST_FILE_BYTES // 10**6)
    file = st.file_uploader("Import a collection that was exported", type="json", max_upload_size=most, width=520)
    if file is None:
        return
    with safe_text.errors():
        try:
            _import(file.name, access.uploaded(file), "refuse")
        except Clash as clash:
            safe_text.note(clash, "unknown")
            with st.container(horizontal=True):
                pressed = [choice for choice, label in _CHOICES.items() if st.button(label)]
            if pressed:
                _import(file.name, access.uploaded(file), pressed[0])


def _all(held: Collections) -> None:
    st.title("Collections", anchor=False)
    _say()
    safe_text.quiet(
        "A collection gathers trials, fits and comparisons under one link, to present as a lesson or to send as a "
        "file. Press “Add to a collection” beside any of those to start one."
    )
    listed = held.listed()
    _list([one for one in listed if one.owner == held.editor])
    if others := [one for one in listed if one.owner != held.editor]:
        with st.expander(f"Visitors' collections ({len(others)})"):
            _list(others)
    if access.is_owner():
        _importer()


def _say() -> None:
    with st.container(key="collection-said"):
        if said := st.session_state.pop(editor.SAID, None):
            safe_text.note(*said)


def _downloads(held: Collections, collection_id: str) -> None:
    """Each file is made when it is asked for, and so holds what another tab has changed."""
    stem = f"snowlab-collection-{collection_id[:8]}"
    st.download_button(
        "Download as HTML",
        lambda: collection_file(held.get(collection_id)),
        f"{stem}.html",
        "text/html",
        help="One file, which opens in a browser with no network.",
        on_click="ignore",
    )
    st.download_button(
        "Export",
        lambda: collection_json(held.get(collection_id).collection),
        f"{stem}.json",
        "application/json",
        help="The whole collection, to import into another Snowball Lab.",
        on_click="ignore",
    )


def _one(held: Collections, collection_id: str) -> None:
    one, this = held.get(collection_id), {"id": collection_id}
    theirs = held.may_edit(one.owner)
    editing = theirs and st.query_params.get("edit") == "yes"
    st.html(tag("h1", "sl-text sl-collection-name", one.collection.name))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if theirs:
            switched = this if editing else {**this, "edit": "yes"}
            st.button("Done" if editing else "Edit", on_click=st.query_params.from_dict, args=(switched,))
        sharing.copy_link("collection", this)
        _downloads(held, collection_id)
        lesson = {"collection": collection_id}
        st.page_link(shell.page("present"), label="Present", icon=":material/slideshow:", query_params=lesson)
        if theirs:
            st.button("All collections", type="tertiary", on_click=st.query_params.clear)
    _say()
    if editing:
        editor.show(one)
        return
    whose = "" if one.owner == "owner" else "A visitor of this site made this collection."
    if about := f"{whose} {imported_note(one.imported)}".strip():
        safe_text.quiet(about)
    with st.container(gap=None):
        canvas.show(blocks(one.collection))


def show() -> None:
    held = collections()
    if "id" not in st.query_params:
        _all(held)
        return
    try:
        _one(held, st.query_params["id"])
    except SnowlabError:
        _say()  # it may hold a note that was typed into a collection which is now gone
        raise
