"""Terms on the stage: the figures, the reference, and a judge model."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st
from markupsafe import Markup

from ...engine import judge
from ...engine.labelling import unlabelled
from ...engine.live import Live
from ...errors import SnowlabError
from ...grading.examples import parse
from ...grading.labels import judge_of
from ...records import Claim, Example, Trial
from ...ui import safe_text, shell, state
from ...ui.model_choice import download, models
from ...ui.site import access
from ...views.labelling.agreement import label_row
from .. import get_dataset
from . import picture as terms
from . import reference_panel
from .references import Reference, reference_for

if TYPE_CHECKING:
    from ...ui.dataset_page.sidebar import Choices
    from ...ui.dataset_page.state import Stage

_JUDGING = "terms.judging"


def drawing(example: Example, claims: tuple[Claim, ...]) -> Markup:
    term = parse(example.task, example.question).title
    drawn = terms.figures(term, example.factors)
    with suppress(SnowlabError):  # the page says why a reference cannot be read
        if found := reference_for(term):
            drawn += terms.passages_beside(term, found, claims)
    return drawn


def picture(example: Example, claims: tuple[Claim, ...]) -> None:
    term = parse(example.task, example.question).title
    st.html(terms.figures(term, example.factors))
    if found := reference_panel.at_hand(term):
        st.html(terms.passages_beside(term, found, claims))
    else:
        reference_panel.lacking(term, getattr(example, "id", "question"))


def fields() -> str:
    return st.text_input(
        "A term: any name or concept", get_dataset("terms").example, key="own.term", persist_state="session"
    )


def _start(stage: "Stage", trial: Trial, found: Reference, name: str | None) -> None:
    name = models.required(name)
    if source := models.missing(name):
        download.request(source)
    else:
        model, trial = models.get_model(name), state.own(trial)
        stage.show(trial, stage.among)
        st.session_state[_JUDGING] = judge.watch(trial, found, state.store(), model, access.viewer())
    st.rerun()


@st.fragment(run_every=0.5)
def _watching(live: Live) -> None:
    if not live.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        safe_text.note(live.scene.notice or "The judge is starting…")
        st.button("Stop the judge", icon=":material/stop:", on_click=live.stop.set)


def _proposed(trial: Trial) -> None:
    """People's labels are not listed, so that the next person can still label blind."""
    for label in (label for label in trial.labels if label.kind == "model"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(label_row(label.model_copy(update={"marks": {}}), label.by))
            ours = label.owner == access.viewer() and ":" in label.by  # a shipped label could not be had again
            if ours and st.button("Remove", key=f"remove label.{trial.id}.{judge_of(label)}", type="tertiary"):
                state.store().change(trial.id, partial(unlabelled, judge=judge_of(label)))
                st.rerun()


def _judging(stage: "Stage", trial: Trial, found: Reference | None, choices: "Choices") -> None:
    live: Live | None = st.session_state.get(_JUDGING)
    if live and live.running:
        return _watching(live)
    if live:
        del st.session_state[_JUDGING]
        if live.error:
            safe_text.error(f"The judge gave no label. {live.error}")
        elif state.store().get(trial.id) != trial:  # it ended while this page was being drawn
            st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Judge model",
            models.offered(choices.model),
            accept_new_options=access.is_owner(),
            key=f"terms.judge.{choices.model}",
            persist_state="session",
            width=380,
            help="It gets each statement with its passages. Choose a strong model: a 2B one is a poor judge.",
        )
        asked = st.button("Propose labels", icon=":material/gavel:", disabled=not (found and trial.claims))
        st.page_link(
            shell.page("labelling"), label="Label it yourself", icon=":material/edit:", query_params={"trial": trial.id}
        )
    if asked and found:
        with safe_text.errors():
            _start(stage, trial, found, name)
    if not found:
        safe_text.quiet("A judge needs the reference first.")
    return _proposed(trial)


def below(stage: "Stage", choices: "Choices") -> None:
    term = parse(stage.task, stage.question.question).title
    found = reference_panel.at_hand(term)
    if stage.trial and stage.trial.answered:
        with st.container(border=True):
            st.header("Labels", anchor=False)
            safe_text.quiet("The latest judge model's verdict stands until people label the reply.")
            _judging(stage, stage.trial, found, choices)
    if found:
        with st.expander("The whole article"):
            st.html(terms.whole_article(found) + terms.credit(found))
            if found.url:
                reference_panel.offer_fetch(term, "again", "Fetch this article instead")
