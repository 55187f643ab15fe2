"""Shows one beat of a list of slides: its title, the keys, its two halves, and what the class is asked."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from ...errors import SnowlabError
from ...store.rooms import Poll
from ...views.html import div, tag
from .. import shell
from ..site import sharing
from . import room

Place = dict[str, str]  # a beat's link
Draw = Callable[[], object]
_HERE = Path(__file__).parent
_STYLE = f"<style>{(_HERE / 'deck.css').read_text('utf-8')}</style>"
_FITTER = st.components.v2.component("snowlab_fitter", js=(_HERE / "fit.js").read_text("utf-8"), isolate_styles=False)


class Beat(NamedTuple):
    title: str
    link: tuple[str, Place]  # the page that Leave and the QR code lead to
    left: Draw
    right: Draw | None = None  # with neither this nor a question, `left` has the whole width
    asks: Poll | None = None  # drawn at the top of the right half
    reveals: Poll | None = None
    left_is_new: bool = True  # otherwise the keys do not go through its parts again


def beat_number(most: int) -> int:
    written = st.query_params.get("beat", "1")
    if written not in map(str, range(1, most + 1)):
        raise SnowlabError(f"This link's beat must be from 1 to {most}.")
    return int(written)


def _top(beat: Beat, back: Place | None, onward: Place | None, code: str | None, *, joining: bool) -> None:
    """A clicker sends Page Up and Page Down."""
    moves = [("Back", back, "Left", "PageUp"), ("Next", onward, "Right", "PageDown")]
    page, params = beat.link

    def button(label: str, to: Place | None, key: str) -> None:
        target = {**(to or {}), **({room.ROOM: code} if code else {})}
        st.button(label, key, shortcut=key, disabled=not to, on_click=st.query_params.from_dict, args=(target,))

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="top"):
        with st.container(gap=None, key="heading"):
            st.title(beat.title, anchor=False)
            if not joining:
                room.reminder(code)
        for label, to, arrow, _ in moves:
            button(label, to, arrow)
        if not joining:
            room.button(code)
        st.page_link(shell.page(page), label="Leave", query_params=params)
        if not joining:
            with st.container(width="content"):
                room.corner(code) if code else sharing.qr_code(sharing.link(page, params), 130)
    with st.container(key="clicker"):
        for label, to, _, key in moves:
            button(label, to, key)


def _ask(poll: Poll, code: str | None) -> None:
    st.html(div("sl-sentence", poll.ask))
    if code:
        room.bars(code, poll)
    else:
        st.html(tag("ol", "sl-options", *(tag("li", "", option) for option in poll.options), type="A"))


def present(places: Sequence[Place], here: Place, beat: Beat) -> None:
    """`places` has the link of every beat in order, and `beat` is what stands at `here`."""
    code, at = room.driven(), places.index(here)
    back, onward = (places[to] if 0 <= to < len(places) else None for to in (at - 1, at + 1))
    if joining := room.JOINING in st.query_params:
        if code:
            room.drive(code, beat.asks, reveal=False)
        beat = Beat("Vote from your phone", beat.link, partial(room.poster, code), partial(room.desk, code))
        back = onward = here
    elif code:
        room.drive(code, beat.asks or beat.reveals, reveal=not beat.asks)
    _top(beat, back, onward, code, joining=joining)
    with st.container(key="result"):
        if code and beat.reveals:
            room.result(code, beat.reveals)
    left, *right = st.columns(2 if beat.right or beat.asks else 1, gap="medium")
    with left.container(key="half-left", gap="xsmall"):
        beat.left()
    for column in right:
        with column.container(key="half-right", gap="xsmall"):
            if beat.asks:
                _ask(beat.asks, code)
            if beat.right:
                beat.right()
    with st.container(key="fitter"):
        leads = {"Left": bool(back), "Right": bool(onward)}
        _FITTER(key="fit", data={"place": f"{here} {joining}", "leftIsNew": beat.left_is_new, "leads": leads})


def style() -> None:
    st.html(_STYLE)
