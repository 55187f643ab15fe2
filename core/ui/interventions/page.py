"""The Interventions page: a question, and five views of how its snowball might be stopped."""

import random

import streamlit as st

from ...datasets import DATASETS, title_of
from ...errors import SnowlabError
from ...grading.examples import generate, typed
from ...views.html import div
from ...views.trial import steps
from ...views.trial.words import headline
from .. import links, safe_text
from ..collection import adding
from ..dataset_page.parts import question_fields
from ..dataset_page.scene import picture
from ..model_choice import download, models
from ..site import sharing
from . import cards, commitment, forcing, guarding, mitigations, scoreboard_view
from .experiment import Experiment, current, put, recordings

_VIEWS = {
    "commitment": "See the first word",
    "force": "Force the opening",
    "cures": "Try mitigations",
    "guard": "Watch the guard",
    "scoreboard": "Scoreboard",
}


def _view() -> str:
    view = st.query_params.get("view", "commitment")
    if view not in _VIEWS:
        raise SnowlabError(f"This link's view cannot be {view[:40]!r}. Choose from {', '.join(_VIEWS)}.")
    st.segmented_control(
        "View",
        list(_VIEWS),
        format_func=_VIEWS.__getitem__,
        required=True,
        wrap=True,
        label_visibility="collapsed",
        **links.kept("view", view),
    )
    return view


def _next_recording(bench: Experiment) -> None:
    if found := recordings():
        keys = [trial.key for trial in found]
        put(Experiment.of(found[(keys.index(bench.example.key) + 1) % len(keys) if bench.example.key in keys else 0]))


def _new_example(task: str) -> None:
    put(Experiment(generate(task, seed=random.randint(1, 999_999), opposite=random.randint(0, 1))[0]))


@st.dialog("Your own question")
def _own_question(task: str) -> None:
    with st.form("own question", border=False):
        written = question_fields(task)
        if st.form_submit_button("Use this question", type="primary"):
            with safe_text.errors():
                put(Experiment(typed(task, written)))
                st.rerun()


def _sidebar(bench: Experiment) -> None:
    with st.sidebar:
        bench.asker = models.picker()
        models.warm(bench.asker)
        st.subheader("Question")
        tasks = [name for name, task in DATASETS.items() if task.answers]
        task = st.selectbox("Task", tasks, format_func=title_of, key="bench.task", persist_state="session")
        st.button("New example", icon=":material/casino:", on_click=_new_example, args=(task,), width="stretch")
        if st.button("Type your own", width="stretch"):
            _own_question(task)
        st.button("Next recording", on_click=_next_recording, args=(bench,), width="stretch")
        safe_text.quiet("Or open any stored failure, and choose “Try to stop it” under it.")


def _question(bench: Experiment, view: str) -> None:
    example, shown = bench.example, bench.subject or bench.held.get("direct") or next(iter(bench.held.values()), None)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(div("sl-question", headline(example.task, example.question)) + steps.truth_line(example))
        with st.popover("Picture"), st.container(width=560):
            picture(example, shown.claims if shown else ())
        if bench.lives:
            st.button("Stop", type="primary", icon=":material/stop:", on_click=bench.stop)
        elif shown:
            given = {name: st.query_params.get_all(name) for name in st.query_params if name != "question"}
            cure = {"cure": mitigations.chosen()} if view == "cures" else {}
            sharing.copy_link("interventions", {**given, "trial": shown.id, "view": view, **cure}, trial=shown)
            adding.trial(shown)


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Interventions", anchor=False, width="stretch")
        view = _view()
    if view == "scoreboard":
        scoreboard_view.show()
        return
    bench = current()
    _sidebar(bench)
    _question(bench, view)
    with st.container():
        if bench.error:
            safe_text.error(bench.error)
            bench.error = None
        download.offer()
        if not (view == "guard" and bench.subject == bench.held.get("guard")):
            cards.subject(bench)
    {"commitment": commitment, "force": forcing, "cures": mitigations, "guard": guarding}[view].show(bench)
