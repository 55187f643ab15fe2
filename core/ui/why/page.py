"""One failure, looked at closely. The address names its trial, or a run that was made about it."""

import streamlit as st

from ...analysis.series import short_name
from ...datasets import shortened
from ...engine.curve import Curve, all_curves, curves_of
from ...engine.grid import grid_of
from ...errors import SnowlabError
from ...records import CURVES, GRID, Run, Trial
from ...store.filters import Filter
from ...views import html
from ...views.trial.reply import marked_reply
from ...views.trial.words import headline, provenance, verdict
from .. import links, safe_text, shell
from ..collection import adding
from ..model_choice import download, models
from ..site import access, sharing
from ..state import store
from . import curve, grid
from .showcase import curve_showcase

_LINKED = ("curve", "cut")


def _subject(run: Run, held: Curve | None = None) -> Trial | None:
    """The failure of a grid or a curve. If an import came without it, one of its own trials stands in."""
    if held is None and CURVES in run.settings:
        held = next(iter(curves_of(run)), None)
    if held is None and GRID not in run.settings:
        return None
    if failure := store().get(held.failure.id if held else grid_of(run).failure):
        return failure
    trials = store().find(Filter(run=(run.name,)))
    return next(iter(held.placed(trials).values() if held else trials), None)


def _chosen() -> Trial:
    """With none in the link, it is the failure of the most telling recorded curve."""
    if (trial_id := st.query_params.get("trial")) is not None:
        if trial := store().get(trial_id):
            return trial
        raise SnowlabError("The link names no trial that is on this server.")
    if not (name := st.query_params.get("run")) and (failures := curve_showcase()):
        return failures[0]
    for run in store().runs():
        if run.name == name and (trial := _subject(run)):
            return trial
    raise SnowlabError("There is no such grid or curve here. Open a failure, and click “Why did it fail?” under it.")


def _others() -> None:
    """A way to each curve that is stored."""
    held = {curve.address_of(run, one): (run, one) for run, one in all_curves(store().runs())}

    def name(address: str) -> str:
        run, one = held[address]
        question = shortened(one.failure.task, headline(one.failure.task, one.failure.question))
        return f"{short_name(one.model)} · {question} · {run.name}"

    def go() -> None:
        address, st.session_state["why.other"] = st.session_state["why.other"], None
        if address in held and (trial := _subject(*held[address])):
            links.write({"trial": [trial.id], "curve": [address]})

    if held:
        st.selectbox(
            "Stored curves",
            list(held),
            index=None,
            format_func=name,
            key="why.other",
            on_change=go,
            placeholder=f"Open a stored curve ({len(held)})",
            label_visibility="collapsed",
        )


def _heading(trial: Trial) -> None:
    this = {"trial": trial.id}
    st.html(
        html.div(
            "",
            html.div("sl-question", headline(trial.task, trial.question)),
            html.quiet(" · ".join([*provenance(trial), verdict(trial).sentence])),
            html.div("sl-why-reply", marked_reply(trial)),
        )
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(shell.page(trial.task), label="Open the trial", icon=":material/open_in_new:", query_params=this)
        failures = {"outcome": "wrong"}
        st.page_link(shell.page("failures"), label="Choose another", icon=":material/list:", query_params=failures)
        sharing.copy_link("why", this | {name: st.query_params[name] for name in _LINKED if name in st.query_params})
        adding.trial(trial)
        _others()


def show() -> None:
    st.title("Why did this one fail?", anchor=False)
    first_model = None
    if access.is_owner():
        with st.sidebar:
            first_model = models.picker()
        download.offer()
    with st.container(gap="xsmall"), safe_text.errors():
        _heading(trial := _chosen())
        st.header("The point of no return", anchor=False)
        safe_text.quiet(
            "The reply is cut before its first word, after that word and after each sentence. A model finishes it "
            "from each cut several times, to see from where it can no longer end right."
        )
        with safe_text.errors():
            curve.show(trial, first_model)
        st.header("Fluke or robust?", anchor=False)
        safe_text.quiet(
            "The question is asked again with small changes that keep its truth, to see whether the failure comes back."
        )
        grid.show(trial, first_model)
