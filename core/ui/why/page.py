"""One failure, looked at closely. The address names its trial, or a run that was made about it."""

import streamlit as st

from ...engine.grid import grid_of
from ...errors import SnowlabError
from ...records import GRID, Trial
from ...store.filters import Filter
from ...views import html
from ...views.trial.words import headline, provenance, verdict
from .. import safe_text, shell
from ..model_choice import download, models
from ..site import access, sharing
from ..state import store
from . import grid


def _chosen() -> Trial:
    """With none in the link, it is the failure of a recorded grid."""
    if (trial_id := st.query_params.get("trial")) is not None:
        if trial := store().get(trial_id):
            return trial
        raise SnowlabError("The link names no trial that is on this server.")
    name = st.query_params.get("run")
    for run in store().runs():
        wanted = GRID in run.settings and (run.name == name if name else run.origin == "recorded")
        if wanted and (trial := store().get(grid_of(run).failure) or next(store().find(Filter(run=(run.name,))), None)):
            return trial
    raise SnowlabError("There is no such grid here. Open a failure, and click “Why did it fail?” under it.")


def _heading(trial: Trial) -> None:
    this = {"trial": trial.id}
    st.html(
        html.div(
            "",
            html.div("sl-question", headline(trial.task, trial.question)),
            html.quiet(" · ".join([*provenance(trial), verdict(trial).sentence])),
        )
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(shell.page(trial.task), label="Open the trial", icon=":material/open_in_new:", query_params=this)
        failures = {"outcome": "wrong"}
        st.page_link(shell.page("failures"), label="Choose another", icon=":material/list:", query_params=failures)
        sharing.copy_link("why", this)


def show() -> None:
    st.title("Why did this one fail?", anchor=False)
    first_model = None
    if access.is_owner():
        with st.sidebar:
            first_model = models.picker()
        download.offer()
    with st.container(gap="xsmall"), safe_text.errors():
        _heading(trial := _chosen())
        st.header("Fluke or robust?", anchor=False)
        grid.show(trial, first_model)
