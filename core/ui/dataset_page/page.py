"""A dataset page: the toolbar, the stage, and the panels below it."""

from bisect import bisect_left, bisect_right

import streamlit as st

from ...datasets import get_dataset
from ...engine.second_reader import open_doubts
from ...grading.grade import pending
from ...records import Trial
from ...store.filters import Filter
from ...views.html import div
from .. import links, safe_text, shell
from ..collection import adding
from ..model_choice import download, models
from ..published import shortcuts
from ..showcase import guard_showcase
from ..site import sharing
from ..state import store
from . import actions, dialogs, guard, panels, pasted_probes, player, scene, sidebar
from .parts import parts_of
from .sidebar import Choices
from .state import Stage, current


def _toolbar(stage: Stage, choices: Choices) -> None:
    busy, trial, brought = stage.busy, stage.trial, get_dataset(stage.task).brought
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        st.title(get_dataset(stage.task).title, anchor=False, width="stretch")
        if not brought:
            st.button(
                "New example", icon=":material/casino:", disabled=busy, on_click=sidebar.new_example, args=(stage,)
            )
        if stage.live:
            st.button("Stop", type="primary", icon=":material/stop:", on_click=actions.stop, args=(stage,))
        else:
            # A callback holds the last run's settings, which a slider moved just now would have outdated.
            if (
                st.button("Ask the case below")
                if brought
                else st.button("Ask", type="primary", icon=":material/play_arrow:")
            ):
                with st.spinner("Getting the model ready"):
                    actions.ask(stage, choices)
                st.rerun()
        if get_dataset(stage.task).module("guard") and st.button(
            "Guard",
            disabled=busy,
            help="Asks with the guard: each step is put to the model afresh, and struck out if it is rejected.",
        ):
            with st.spinner("Getting the model ready"):
                actions.ask_guarded(stage, choices)
            st.rerun()
        st.button(
            "Replay",
            disabled=busy or not (trial and trial.answered),
            help="Shows this stored reply as a stream. No model is called.",
            on_click=actions.replay,
            args=(stage, trial),
        )
        st.button("Next recording", disabled=busy, on_click=actions.next_recording, args=(stage,))
        own, paste = (not brought and st.button(label, disabled=busy) for label in ("Type your own", "Paste a reply"))
        starred = bool(trial and trial.starred)
        st.button(
            "★ *Starred*" if starred else "☆ *Star*",  # the style sheet leaves the word to screen readers
            key="star",
            help="Remove the star" if starred else "Star this trial",
            disabled=busy or trial is None,
            on_click=actions.edit,
            args=(stage, trial, lambda held: held.model_copy(update={"starred": not starred})),
        )
        if trial and not busy:
            sharing.copy_link(stage.task, {"trial": trial.id, **player.linked()}, trial=trial)
        else:
            st.button("Copy link", icon=":material/link:", disabled=True, help="A trial has a link once it is asked.")
    if own or paste:
        actions.stop(stage)
        stage.settle()
        (dialogs.own_question if own else dialogs.paste_reply)(stage)


def _browser(stage: Stage, trial: Trial, among: Filter) -> None:
    """Goes by place, so it still works when a correction has taken this trial out of the list."""
    places, here = links.listed(among), store().place_of(trial.id) or 0
    before, after = bisect_left(places, here), bisect_right(places, here)
    page = before // links.PAGE + 1
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for label, icon, index in ("Previous", "chevron_left", before - 1), ("Next", "chevron_right", after):
            if st.button(label, icon=f":material/{icon}:", disabled=stage.busy or not 0 <= index < len(places)):
                links.open_trial(next(store().at([places[index]])), among)
        st.text(f"{after:,} of {len(places):,}" if after > before else f"No longer among the {len(places):,}")
        st.page_link(
            shell.page("failures"),
            label="Back to the list",
            icon=":material/list:",
            query_params={**links.to_params(among), **({"page": str(page)} if page > 1 else {})},
        )


def _onward(stage: Stage, trial: Trial, choices: Choices) -> None:
    this = {"trial": trial.id}
    if get_dataset(stage.task).paper_truth or trial.gold is not None:
        st.page_link(shell.page("interventions"), label="Try to stop it", icon=":material/science:", query_params=this)
    if not trial.search and get_dataset(stage.task).module("guard") and (recorded := guard_showcase(stage.task)):
        start = {"trial": recorded[0][1].id, player.MOVE: "0"}
        st.page_link(shell.page(stage.task), label="Watch the guard", icon=":material/shield:", query_params=start)
    if trial.hallucinated:
        st.page_link(shell.page("why"), label="Why did it fail?", icon=":material/grid_view:", query_params=this)
    if get_dataset(stage.task).answers:  # where there is no answer to grade, the dataset's own panel has this
        st.page_link(shell.page("labelling"), label="Label it", icon=":material/edit:", query_params=this)
    if trial.needs_review:
        unasked = open_doubts(trial, choices.model or "")
        st.button(
            "Have the model settle the doubts",
            help=f"With the model in the sidebar: one call for each doubt, {len(unasked)} for now. You can overrule it."
            if unasked
            else "The model in the sidebar could not settle these. Choose another, or settle them yourself.",
            disabled=not unasked,
            on_click=actions.settle_doubts,
            args=(stage, trial, choices),
        )
    if pending(trial, "all"):
        st.button(
            "Ask the remaining claims" if trial.asked else "Ask its claims again",
            help="With the model in the sidebar. If that is another model, this makes a copy of the trial.",
            on_click=actions.ask_claims,
            args=(stage, trial, choices),
        )


def show(task: str) -> None:
    stage = current(task)
    if st.session_state.pop("replay on arrival", False) and stage.trial:
        actions.replay(stage, stage.trial)
    if factors := st.session_state.pop("generate on arrival", None):
        sidebar.example_like(stage, factors)
    choices = sidebar.settings(stage)
    models.warm(choices.model)
    with st.container(gap="xxsmall"):
        _toolbar(stage, choices)
        if not (stage.scene and guard.is_guarded(stage.scene.trial)):  # a search needs the room, and narrates itself
            st.html(div("sl-lead", get_dataset(task).watch_for))
    if form := getattr(parts_of(task), "form", None):
        form(stage, choices)
    with st.container():  # one place for all that comes and goes, so that the graph below is never remounted
        if stage.trial and stage.among is not None:
            _browser(stage, stage.trial, stage.among)
        if stage.error:
            safe_text.error(stage.error)
            stage.error = None
        if stage.trial and stage.trial.origin == "recorded" and stage.trial.run is None:
            safe_text.quiet("This is a copy of a recording, with a link of its own. It counts in no run's rates.")
        if stage.trial and not stage.live:
            pasted_probes.pointer(stage.trial)
        download.offer()
    scene.perform(stage)
    if stage.live:
        return
    with st.container():
        if stage.trial and stage.trial.answered:
            pasted_probes.show(stage, stage.trial)
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        if stage.trial and stage.trial.answered:
            _onward(stage, stage.trial, choices)
            adding.trial(stage.trial)
    shortcuts.show(task)
    if below := getattr(parts_of(task), "below", None):
        below(stage, choices)
    panels.show(stage, choices)
    if not (get_dataset(task).paper_truth or get_dataset(task).brought):  # last, since it takes longest
        from ..risks import inline

        inline.show(task, stage.question)
