"""Where the owner accepts or declines visitors' labels."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from ...hosting.proposals import decided
from ...records import Proposal, Trial
from ...store.filters import Filter
from ...views.html import div
from ...views.labelling import reply as labelling
from ...views.labelling.agreement import label_row
from .. import safe_text, shell
from ..site import access
from ..state import store
from .card import ERROR, safely

_PAGE = 10
FOR_VISITORS = "Your label on a trial that is not yours counts for you at once, and for others if the owner accepts it."


class _Offer(NamedTuple):
    trial: Trial
    proposal: Proposal


def _decide(offers: list[_Offer], accept: bool) -> None:
    access.require_owner("accept or decline a label")
    for trial, proposal in offers:
        store().change(trial.id, partial(decided, shown=proposal, accept=accept))


def _buttons(offers: list[_Offer], key: str, how_many: str = "") -> None:
    """The key holds what is shown, so that a second click never decides on a label that has moved into its place."""
    key += str(hash(tuple((trial.id, proposal.model_dump_json()) for trial, proposal in offers)))
    for label, accept in ("Accept", True), ("Decline", False):
        if accept or not offers[0].proposal.declined:
            st.button(label + how_many, f"{label}.{key}", on_click=safely, args=(partial(_decide, offers, accept),))


def _card(offer: _Offer) -> None:
    trial, label = offer.trial, offer.proposal.label
    with st.container(border=True, gap="xsmall"):
        reply = div("", labelling.question(trial), labelling.reply(trial, label.marks, None))
        st.html(div("sl-pair", reply, div("", label_row(label, label.by))))
        with st.container(horizontal=True, vertical_alignment="center"):
            _buttons([offer], "one")
            st.page_link(shell.page(trial.task), label="See the trial", query_params={"trial": trial.id})


def show() -> None:
    if not access.is_owner():
        safe_text.note(FOR_VISITORS)
        return
    safe_text.quiet(
        "A visitor's label counts for them alone until you accept it. One that you decline stays theirs alone."
    )
    if error := st.session_state.pop(ERROR, None):
        safe_text.error(error)
    declined = st.toggle("Show those that you declined")
    by_visitor: dict[str, list[_Offer]] = {}
    for trial in store().find(Filter(awaits_owner=(True, False) if declined else (True,))):
        for proposal in trial.proposals:
            if proposal.declined == declined:
                by_visitor.setdefault(proposal.label.owner, []).append(_Offer(trial, proposal))
    if not by_visitor:
        safe_text.note("You have declined no label." if declined else "No label is waiting.")
        return
    names = {visitor: f"{offers[0].proposal.label.by} ({visitor[-4:]})" for visitor, offers in by_visitor.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            f"Visitor, of {len(names):,}", sorted(names), format_func=names.__getitem__, key="proposer", width=320
        )
        offers = by_visitor[chosen]
        _buttons(offers, "all", f" all {len(offers):,}")
        pages = -(-len(offers) // _PAGE)
        page = st.number_input(f"Page, of {pages}", 1, pages, width=160) if pages > 1 else 1
    for offer in offers[(page - 1) * _PAGE : page * _PAGE]:
        _card(offer)
