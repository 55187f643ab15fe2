"""Under a free-text reply on its dataset's page: a judge model's labels, and the way to ask for them."""

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from ...engine import judge
from ...engine.labelling import unlabelled
from ...engine.live import Live
from ...grading.labels import judge_of
from ...reading.passages import Reference
from ...records import Trial
from ...views.labelling.agreement import label_row
from .. import safe_text, shell, state
from ..model_choice import download, models
from ..site import access

if TYPE_CHECKING:
    from ..dataset_page.sidebar import Choices
    from ..dataset_page.state import Stage


def _start(stage: "Stage", trial: Trial, found: Reference, name: str | None) -> None:
    name = models.required(name)
    if source := models.missing(name):
        download.request(source)
    else:
        model, trial = models.get_model(name), state.own(trial)
        stage.show(trial, stage.among)
        st.session_state[f"{stage.task}.judging"] = judge.watch(trial, found, state.store(), model, access.viewer())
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
    live: Live | None = st.session_state.get(f"{stage.task}.judging")
    if live and live.running:
        return _watching(live)
    if live:
        del st.session_state[f"{stage.task}.judging"]
        if live.error:
            safe_text.error(f"The judge gave no label. {live.error}")
        elif state.store().get(trial.id) != trial:  # it ended while this page was being drawn
            st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Judge model",
            models.offered(choices.model),
            accept_new_options=access.is_owner(),
            key=f"{stage.task}.judge.{choices.model}",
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


def show(stage: "Stage", found: Reference | None, choices: "Choices") -> None:
    if stage.trial and stage.trial.answered:
        with st.container(border=True):
            st.header("Labels", anchor=False)
            safe_text.quiet(
                "No program can prove an explanation right, so a model or a person labels it. "
                "People's labels override the latest model's."
            )
            _judging(stage, stage.trial, found, choices)
