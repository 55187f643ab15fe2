"""Terms on the stage: the figures, the reference, and a judge model."""

from typing import TYPE_CHECKING

import streamlit as st

from ...engine.judge import subject_of
from ...records import Claim, Example
from ...ui.labelling import judging
from ...views.labelling import passages
from .. import get_dataset
from . import picture as terms
from . import reference_panel

if TYPE_CHECKING:
    from ...ui.dataset_page.sidebar import Choices
    from ...ui.dataset_page.state import Stage


def picture(example: Example, claims: tuple[Claim, ...]) -> None:
    term = subject_of(example)
    st.html(terms.figures(term, example.factors))
    if found := reference_panel.at_hand(term):
        st.html(passages.passages_beside(term, found, claims))
    else:
        with st.expander("Check it against Wikipedia", type="compact"):
            reference_panel.lacking(term, getattr(example, "id", "question"))


def fields() -> str:
    return st.text_input(
        "A term: any name or concept", get_dataset("terms").example, key="own.term", persist_state="session"
    )


def offer_reference(example: Example) -> None:
    reference_panel.lacking(subject_of(example), "labelling")


def below(stage: "Stage", choices: "Choices") -> None:
    term = subject_of(stage.question)
    found = reference_panel.at_hand(term)
    judging.show(stage, found, choices)
    if found:
        with st.expander("The whole article"):
            st.html(passages.whole_article(found) + passages.credit(found))
            if found.url:
                reference_panel.offer_fetch(term, "again", "Fetch this article instead")
