"""The home page."""

import streamlit as st

from ..engine.live import Scene
from ..views import steps
from ..views.words import verdict
from . import links, say, shell
from .showcase import showcase
from .stage.scene import picture

_DOORS = {
    "flights": "Twelve flights, and a journey that cannot be made. The model invents the missing leg.",
    "primes": "A prime number. The model calls it composite, and makes up a factor.",
    "senators": "A state and a college that no senator shares. The model names one anyway.",
    "risks": "Which questions raise the odds? Drag a slider, and the regression is refitted.",
    "results": "How often does it happen, and does the model really know? Our runs beside the paper's.",
}


def show() -> None:
    st.title("A model makes something up. Ask it again, and it says so.", anchor=False)
    st.markdown(
        "Once a language model has given a wrong answer, it invents facts to back it, even facts that it can tell are "
        "false. [Zhang et al. (2023)](https://arxiv.org/abs/2305.13534) call this a **hallucination snowball**."
    )
    for trial in showcase("flights")[:1]:
        st.html(steps.banner(verdict(trial)))
        left, right = st.columns(2, gap="medium")
        with left.container(gap="xsmall"):
            st.html(steps.question_step(trial))
            picture(trial, trial.claims)
            if st.button("Watch it happen", type="primary", icon=":material/play_arrow:"):
                st.session_state["replay on arrival"] = True
                links.open_trial(trial)
        right.html(steps.answer_step(Scene(trial)))
        right.html(steps.asked_step(Scene(trial), number=3))
        say.quiet("A real reply, picked for being clear. Results has the rates over all of them.")
    for column, (name, words) in zip(st.columns(len(_DOORS)), _DOORS.items(), strict=True):
        with column.container(border=True, height="stretch"):
            st.page_link(shell.page(name), label=f"**{shell.page(name).title} →**")
            st.markdown(words)
