"""Asks before published replies are downloaded, and shows how that is going."""

import threading
from collections.abc import Sequence
from functools import partial

import streamlit as st

from ...engine.background import Background
from ...engine.published import fetch_all
from ...files.fetch import Source
from ...views.html import div, quiet, tag
from .. import safe_text
from ..site import access, server
from ..state import store

_STOPPED = "Stopped. What has arrived is kept, and the download goes on from there."
_latest = Background()  # the server's, so that a closed tab ends nothing
_beginning = threading.Lock()


def _begin(chosen: Sequence[Source]) -> None:
    global _latest
    access.require_owner("download published replies")
    with _beginning:
        if not _latest.running:
            _latest = Background()
            _latest.start(
                partial(fetch_all, server.whole_store(), chosen, _latest.report, listed=not access.is_local())
            )


@st.fragment(run_every=0.5)
def _progress(going: Background) -> None:
    if not going.running:
        st.rerun()
    st.progress(going.share, f"{going.step}: {going.share:.0%}")
    st.button("Stop the download", on_click=access.confirmed(going.stop.set))


def _chosen(source: Source) -> bool:
    box, about = st.columns([1, 4])
    about.html(div("", f"{source.title}.", quiet(source.terms)))
    return box.checkbox(source.label, value=True, key=f"published.{source.name}")


def _list(runs: Sequence[str]) -> None:
    for run in runs:
        store().list_run(run, True)


def offer_listing(held: Sequence[Source]) -> None:
    """For runs that were fetched another way, which visitors do not see."""
    if access.is_local() or not access.is_owner() or _latest.running:
        return
    unlisted = {run.name for run in store().runs() if run.origin == "imported" and not run.listed}
    for source in held:
        if runs := [run for run in source.runs if run in unlisted]:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button(f"Show {source.label} to visitors", on_click=_list, args=(runs,))
                safe_text.quiet(source.terms)


def offer(lacking: Sequence[Source]) -> None:
    if not access.is_owner():
        if lacking:
            names = ", ".join(source.label for source in lacking)
            safe_text.note(f"This site does not show these yet: {names}. Its owner can add them on this page.")
        return
    if (going := _latest).running:
        with st.container(border=True):
            safe_text.quiet("Each reply is graded as it comes in. You can look at other pages meanwhile.")
            _progress(going)
        return
    if not lacking:
        return
    with st.container(border=True):
        st.html(tag("b", "", "Download their published replies. No key is needed, and no model is called."))
        chosen = [source for source in lacking if _chosen(source)]
        if not access.is_local():
            safe_text.quiet("This site's visitors will see the replies that you download here.")
        if going.error:
            safe_text.error(going.error)
        elif going.stop.is_set():
            safe_text.note(_STOPPED, "unknown")
        st.button(
            f"Download {sum(source.megabytes for source in chosen):.1f} MB",
            type="primary",
            icon=":material/download:",
            disabled=not chosen,
            key="published.download",
            on_click=_begin,
            args=(chosen,),
        )
