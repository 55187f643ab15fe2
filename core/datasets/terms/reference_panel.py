"""A term's reference on a page, and the offer to fetch one."""

import streamlit as st

from ...reading.passages import Reference
from ...ui import safe_text
from ...ui.site import access
from .references import fetch_article, reference_for


def at_hand(term: str) -> Reference | None:
    with safe_text.errors():
        return reference_for(term)
    return None


def offer_fetch(term: str, key: str, label: str = "Fetch the Wikipedia article") -> None:
    """Only the owner can make the server call out."""
    if not access.is_owner():
        return
    with st.form(f"fetch.{key}", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            title = st.text_input("The article's title", term, key=f"title.{key}.{term}", label_visibility="collapsed")
            asked = st.form_submit_button(label, icon=":material/download:")
        if asked:
            with safe_text.errors():
                with st.spinner("Asking Wikipedia"):
                    fetch_article(term, title)
                st.rerun()


def lacking(term: str, key: str) -> None:
    if access.is_owner():
        safe_text.quiet(
            "No reference is here yet: Snowball Lab ships no article text. A fetch sends this title to Wikipedia."
        )
    else:
        safe_text.quiet("This server holds no reference for the term. Its owner can fetch one.")
    offer_fetch(term, key)
