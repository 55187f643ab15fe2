"""The page of a task whose plugin is gone: one of its trials, as it was stored."""

import streamlit as st

from ...datasets import get_dataset, missing_notice
from ...engine.live import Scene
from ...views.trial import steps
from ...views.trial.words import verdict
from .. import downloads, links, safe_text, shell
from ..collection import adding
from ..state import store


def show(task: str) -> None:
    st.title(get_dataset(task).title, anchor=False)
    if (trial := store().get(st.query_params.get("trial", ""))) is None:
        safe_text.error("The link names no trial that is on this server.")
        safe_text.note(missing_notice(task))
        return
    if trial.task != task:
        links.open_trial(trial)
    st.html(steps.banner(verdict(trial)))
    left, right = st.columns(2, gap="medium")
    left.html(steps.question_step(trial) + steps.truth_line(trial))
    with right:
        downloads.reply(steps.answer_step(Scene(trial)), trial)
    left, right = st.columns([2, 3], gap="medium")
    left.html(steps.claims_step(trial))
    right.html(steps.asked_step(Scene(trial)))
    st.page_link(shell.page("failures"), label="All its trials", icon=":material/list:", query_params={"task": task})
    adding.trial(trial)
