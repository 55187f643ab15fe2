"""The home page."""

import streamlit as st

from ..datasets import DATASETS
from ..engine.live import Scene
from ..views.trial import steps
from ..views.trial.words import verdict
from . import links, safe_text, shell
from .dataset_page.scene import picture
from .published import shortcuts
from .showcase import clearest, guard_showcase
from .state import store

_HEADINGS = {
    "Snowballs": "Watch it snowball",
    "Causes": "Ask why",
    "Studies": "Study it",
    "Your own": "Bring your own",
}  # of the cards, by menu
_GUARD = "A guard asks the model about each step before it is said, and strikes out those that the model rejects."
_SUMMARIES = {
    "interventions": "Try to stop a snowball before it starts.",
    "risks": "What makes an error likelier, and by how much?",
    "results": "How often? Our runs beside the papers'.",
    "failures": "Read the wrong answers, or search every reply.",
    "published": "See the same failures in large models' published replies.",
    "collection": "Gather examples into a lesson or one link.",
    "data": "Import replies, or export a run.",
    "runs": "Ask a model hundreds of questions.",
    "why": "Find where a failure was decided, and whether it is a fluke.",
    "sweep": "Find where a model breaks.",
    "labelling": "Judge replies without knowing which model wrote them.",
}


def _cards() -> None:
    """One for each menu that has a page with a summary."""
    summaries = _SUMMARIES | {name: dataset.summary for name, dataset in DATASETS.items()}
    menus = [(group, menu) for group, menu in shell.menus().items() if menu.keys() & summaries]
    across = 2 if len(menus) == 4 else 3
    for first in range(0, len(menus), across):
        for column, (group, menu) in zip(st.columns(across), menus[first:], strict=False):
            with column.container(border=True, height="stretch", gap="xxsmall"):
                st.header(_HEADINGS.get(group, group), anchor=False)
                for name in filter(summaries.__contains__, menu):
                    label = " · ".join(filter(None, (f"**{menu[name]}**", summaries[name])))
                    params = {"outcome": "wrong"} if name == "failures" else None
                    st.page_link(shell.page(name), label=label, query_params=params)


def _open_the_guard() -> None:
    for _, trial in guard_showcase()[:1]:
        st.session_state["replay on arrival"] = True
        links.open_trial(trial)
    st.switch_page(shell.page("interventions"), query_params={"view": "guard"})


def show() -> None:
    st.title("A model makes something up. Ask it again, and it says so.", anchor=False)
    st.markdown(
        "Once a language model has given a wrong answer, it invents facts to back it, even facts that it can tell are "
        "false. [Zhang et al. (2023)](https://arxiv.org/abs/2305.13534) call this a **hallucination snowball**."
    )
    if trial := clearest():
        st.html(steps.banner(verdict(trial)))
        left, right = st.container(key="story").columns(2, gap="medium")
        with left.container(gap="xsmall"):
            st.html(steps.question_step(trial))
            picture(trial, trial.claims)
        right.html(steps.answer_step(Scene(trial)))
        right.html(steps.asked_step(Scene(trial), number=3))
        with left.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="onward"):
            if st.button("Take the ten-minute tour", type="primary", icon=":material/school:"):
                st.switch_page(shell.page("tour"))
            if st.button("Watch it happen", icon=":material/play_arrow:"):
                st.session_state["replay on arrival"] = True
                links.open_trial(trial)
            if st.button("Watch a guard stop it", icon=":material/shield:", help=_GUARD):
                _open_the_guard()
            safe_text.quiet("A real reply, picked for being clear. Results has the rates over all of them.")
    large_models = st.container()
    with st.container(key="cards"):
        _cards()
    st.caption(
        "**The snowballing study** is Zhang et al. (2023), *How Language Model Hallucinations "
        "Can Snowball*. **The risk-factor study** is "
        "[Du et al. (2023)](https://arxiv.org/abs/2309.05217), *Quantifying and Attributing the Hallucination of "
        "Large Language Models via Association Analysis*."
    )
    store()  # a new server loads the recordings while this page is being read
    with large_models:
        shortcuts.show()
