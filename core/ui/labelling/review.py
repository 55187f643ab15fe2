"""Progress, agreement, and the disagreements."""

import streamlit as st

from ...engine.labelling import Standing, label_by, standing
from ...records import Trial
from ...store.filters import Filter
from ...views.labelling import agreement
from .. import downloads, safe_text, shell
from ..state import store
from .desk import Desk

_PAGE = 10
_TABLES = {
    "people": ("Between people", "First", "Second", "No reply has labels from two people yet."),
    "model_and_people": ("The judge model and people", "Model", "Human", "No reply has both kinds of label yet."),
    "models": ("Between judge models", "First", "Second", ""),
}


def _tables(found: Standing) -> None:
    for between, (title, first, second, empty) in _TABLES.items():
        pairs = [pair for pair in found.pairs if pair.between == between]
        if pairs or empty:
            st.header(title, anchor=False)
        if pairs:
            downloads.table(agreement.pairs_table(pairs, first, second), f"Labels of {first} and {second}")
        elif empty:
            safe_text.quiet(empty)
    safe_text.quiet(
        "Kappa is agreement beyond chance: 0 is none, and 1 is perfect. "
        "People's ruling is over the replies that two people judged: clean when both say so."
    )


def _disputes(title: str, trials: list[Trial], found: Standing) -> None:
    if not trials:
        return
    st.header(f"{title}: {len(trials):,}", anchor=False)
    pages = -(-len(trials) // _PAGE)
    page = st.number_input(f"Page, of {pages}", 1, pages, key=f"page.{title}", width=160) if pages > 1 else 1
    for trial in trials[(page - 1) * _PAGE : page * _PAGE]:
        with st.container(border=True, gap="xsmall"):
            st.html(agreement.dispute(trial, found.names))
            with st.container(horizontal=True):
                link = {"trial": trial.id}
                st.page_link(shell.page("labelling"), label="Your label", icon=":material/edit:", query_params=link)
                st.page_link(
                    shell.page(trial.task), label="The trial", icon=":material/open_in_new:", query_params=link
                )


def show(among: Filter, desk: Desk | None) -> None:
    with st.spinner("Counting the labels"):
        found = standing(store().find(among))
    st.html(agreement.progress(found))
    _tables(found)
    lists = {"Where people disagree": found.disputed, "Where a judge model differs": found.judge_disputed}
    unseen = {t.id for trials in lists.values() for t in trials if not (desk and label_by(t, desk.judge))}
    lifted = bool(unseen) and st.toggle(
        f"Show the disagreements on replies that you have not labelled ({len(unseen):,})",
        help="You could then no longer label those blind.",
    )
    for title, trials in lists.items():
        _disputes(title, [trial for trial in trials if lifted or trial.id not in unseen], found)
