"""Forced Yes beside forced No, and any other opening."""

import streamlit as st

from ...conditions import checked_style
from ...conditions.openings import MAX_PREFILL
from ...datasets import get_dataset
from .. import links, safe_text
from . import cards
from .experiment import Experiment


def show(bench: Experiment) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        told = st.toggle(
            "Only tell it how to begin",
            help="An instruction in the prompt, which the model may ignore. It is counted apart from forcing.",
            **links.kept("told", st.query_params.get("told") == "yes"),
        )
        styles = ["begin_yes", "begin_no"] if told else ["force_yes", "force_no"]
        why = cards.button(bench, "Tell it each" if told else "Force Yes and No", styles, key="force", primary=True)
        if why:
            safe_text.quiet(why)
    for column, style in zip(st.columns(2, gap="medium"), styles, strict=True):
        with column:
            cards.show(bench, style)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = get_dataset(bench.example.task).opening_to_force
        linked = links.kept("opening", st.query_params.get("opening", usual))
        opening = st.text_input("Or force any opening", max_chars=MAX_PREFILL // 10, **linked)
        style = checked_style(f"prefill:{opening}") if opening.strip() else ""
        if style:
            cards.button(bench, "Force this", [style], key="force any")
    if style and style not in styles and bench.scene(style):
        cards.show(bench, style)
