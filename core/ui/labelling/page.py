"""Which replies, who labels them, and which view."""

from collections.abc import Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ...datasets import DATASETS, title_of
from ...engine.judge import has_statements
from ...engine.labelling import label_by
from ...errors import SnowlabError
from ...records import Trial
from ...store.filters import Filter
from ...views.labelling.agreement import label_row
from .. import safe_text, shell
from ..site import access, sharing
from ..state import store
from . import audit, card, proposals, review
from .desk import MAX_NAME, NAME, Desk, checked_name

_VIEWS = {"label": "Label", "agreement": "Agreement", "audit": "Reader audit", "visitors": "Visitors' labels"}
_LABELLABLE = ("correct", "wrong", "abstained", "unreadable", "cut_off", "unjudged")


def _linked(name: str, choices: Sequence[str], default: str) -> str:
    """The address bar decides, so that a reload and a link keep the choice."""
    given = st.query_params.get(name, default)
    if given not in choices:
        safe_text.note(f"The link's {name}, {given!r}, is not on this server. This is the default.", "unknown")
        given = default
    st.session_state[f"labelling.{name}"] = given
    return given


def _bound(name: str) -> dict[str, Any]:
    def to_link() -> None:
        """In one write, so that Back undoes it in one step. An audited run may hold nothing of another view's task."""
        leaves_run = name == "task" or (name == "view" and st.query_params.get("view") == "audit")
        outdated = ("trial", "item", "run") if leaves_run else ("trial", "item")
        kept = {key: value for key, value in st.query_params.items() if key not in outdated}
        st.query_params.from_dict({**kept, name: st.session_state[f"labelling.{name}"]})

    return {"key": f"labelling.{name}", "on_change": to_link, "label_visibility": "collapsed"}


def _sign_in() -> None:
    safe_text.note(
        "Some faults cannot be found by a program, so here you read replies and mark each as faulty or clean. "
        "You see each reply without its model's name, a judge model's labels or anyone else's. One person's "
        "“faulty” settles a reply, and “clean” takes two people. People's labels override a model's."
    )
    with st.form("name", border=False, width=420):
        typed = st.text_input("Your name", max_chars=MAX_NAME, help="Give the same name again to go on where you were.")
        if st.form_submit_button("Start labelling", type="primary"):
            with safe_text.errors():
                st.session_state[NAME] = checked_name(typed)
                st.rerun()


def _desk(about: object) -> Desk | None:
    if (name := st.session_state.get(NAME)) is None:
        return None
    desks: dict[object, Desk] = st.session_state.setdefault("labelling.desks", {})
    return desks.setdefault((name, access.viewer(), about), Desk(name, access.viewer()))


def _signed(desk: Desk, words: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        done = len(desk.ids) - len(desk.queue)
        st.text(f"{desk.name}: {words.format(done=done, all=len(desk.ids))}")
        st.progress(done / (len(desk.ids) or 1))
        st.button("Change name", type="tertiary", on_click=st.session_state.pop, args=(NAME, None))
    if not access.is_owner():
        safe_text.quiet(proposals.FOR_VISITORS)
    if error := st.session_state.pop(card.ERROR, None):
        safe_text.error(error)


def _many(desk: Desk, among: Filter) -> None:
    places = [row["seq"] for row in store().columns(["seq", "id"], among) if row["id"] not in desk.ids]
    desk.take(list(store().at(places)))
    trial = desk.current(store())
    _signed(desk, "{done:,} of {all:,} labelled")
    if trial:
        card.show(desk, trial)
    elif desk.ids:
        safe_text.note(
            "You have labelled them all. Send this page's link to a second person, then see Agreement.", "true"
        )
        card.undo_button(desk)
    else:
        safe_text.note("This task has no reply to label yet. Ask a model on its page, start a run, or import a file.")


def _one(trial: Trial) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Label this reply", anchor=False, width="stretch")
        st.page_link(shell.page("labelling"), label="Label more", query_params={"task": trial.task, "view": "label"})
        sharing.copy_link("labelling", {"trial": trial.id})
    if not trial.answered:
        raise SnowlabError("This trial has no whole reply to label.")
    if (desk := _desk(trial.id)) is None:
        return _sign_in()
    desk.take([] if desk.ids else [trial])
    _signed(desk, "not labelled yet" if desk.queue else "labelled")
    if desk.queue or (label := label_by(trial, desk.judge)) is None:
        desk.queue = [trial.id]
        return card.show(desk, trial)
    st.html(label_row(label, "Your label is saved."))
    with st.container(horizontal=True, vertical_alignment="center"):
        card.undo_button(desk)
        st.button("Label it again", on_click=desk.reopen, args=(trial.id,))
        st.page_link(shell.page(trial.task), label="See the trial", query_params={"trial": trial.id})
    return None


def _heading() -> DeltaGenerator:
    heading = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    heading.title("Labelling", anchor=False, width="stretch")
    views = [view for view in _VIEWS if view != "visitors" or access.is_owner() or st.query_params.get("view") == view]
    heading.segmented_control("View", views, format_func=_VIEWS.__getitem__, required=True, **_bound("view"))
    return heading


def _audit() -> None:
    """An audit is of one whole run, whatever its tasks."""
    runs = ["", *(run.name for run in store().runs()[::-1])]
    run = _linked("run", runs, "")
    with _heading():
        st.selectbox("Run", runs, format_func=lambda run: run or "Choose a run", width=300, **_bound("run"))
        sharing.copy_link("labelling", {"view": "audit", "run": run})
    audit.show(run) if run else safe_text.note(audit.ABOUT)


def show() -> None:
    if wanted := st.query_params.get("trial"):
        if trial := store().get(wanted):
            return _one(trial)
        safe_text.note("The link names a trial that is not on this server. These are the others.", "unknown")
    if (view := _linked("view", list(_VIEWS), "label")) == "audit":
        return _audit()
    if view == "visitors":
        _heading()
        return proposals.show()
    task = _linked("task", list(DATASETS), next(filter(has_statements, DATASETS)))
    runs = ["", *sorted({row["run"] for row in store().counts(Filter(task=(task,))) if row["run"]})]
    run = _linked("run", runs, "")
    with _heading():
        st.selectbox("Task", list(DATASETS), format_func=title_of, width=170, **_bound("task"))
        st.selectbox("Run", runs, format_func=lambda run: run or "All runs, mixed", width=230, **_bound("run"))
        sharing.copy_link("labelling", {"view": view, "task": task, "run": run})
    among = Filter(task=(task,), run=(run,) if run else (), outcome=_LABELLABLE)
    desk = _desk(among)
    if view == "agreement":
        return review.show(among, desk)
    return _many(desk, among) if desk else _sign_in()
