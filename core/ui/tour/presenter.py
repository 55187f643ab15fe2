"""The presenter view: large type, no sidebar, and one beat for each press of a key.

/present?step=NAME            the tour
/present?trial=ID             one trial, in four beats
/present?page=NAME&query=Q    any other link, as a QR code
"""

from urllib.parse import parse_qs

import streamlit as st

from ...datasets import title_of
from ...engine.live import Scene
from ...errors import SnowlabError
from ...records import Trial
from ...views.html import div, tag
from ...views.trial import steps
from ...views.trial.words import verdict
from .. import shell
from ..dataset_page import guard, player
from ..dataset_page.scene import picture
from ..site import sharing
from ..state import store
from .tour_steps import linked_step, tour_steps

Place = dict[str, str]
_STYLE = """<style>
html { font-size: clamp(16px, min(1.6vw, 2.8vh), 40px) !important; }
header, [data-testid="stSidebar"], .st-key-clicker { display: none !important; }
.stMainBlockContainer { padding: .6rem 1.6rem 1rem !important; max-width: none !important; }
.sl-reply { max-height: 52vh; }
.stElementContainer:has(> iframe), iframe { min-height: 42vh; }
html:has(.st-key-guard-slide) { font-size: clamp(16px, min(1.4vw, 2.4vh), 40px) !important; }
.st-key-guard-slide :is(.stElementContainer:has(> iframe), iframe) { min-height: 36vh; }
.st-key-guard-slide .sl-unguarded .sl-reply { max-height: 12vh; }
.sl-qr { width: 6.4rem; }
.st-key-poster .sl-qr { width: 68vh; height: auto; }
</style>"""
_BEATS = 4


def _beat(most: int) -> int:
    written = st.query_params.get("beat", "1")
    if written not in map(str, range(1, most + 1)):
        raise SnowlabError(f"This link's beat must be from 1 to {most}.")
    return int(written)


def _top(title: str, places: list[Place], here: Place, page: str, params: Place) -> None:
    """The title, the keys, and this slide's link. A clicker sends Page Up and Page Down."""
    at = places.index(here)
    moves = [("Back", at - 1, "Left", "PageUp"), ("Next", at + 1, "Right", "PageDown")]

    def button(label: str, to: int, key: str) -> None:
        target = places[to] if 0 <= to < len(places) else None
        st.button(label, key, shortcut=key, disabled=not target, on_click=st.query_params.from_dict, args=(target,))

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title(title, anchor=False, width="stretch")
        for label, to, arrow, _ in moves:
            button(label, to, arrow)
        st.page_link(shell.page(page), label="Leave", query_params=params)
        with st.container(width="content"):
            sharing.qr_code(sharing.link(page, params), 130)
    with st.container(key="clicker"):
        for label, to, _, key in moves:
            button(label, to, key)


def _tour() -> None:
    step, beat = linked_step(), _beat(2)
    places = [{"step": name, "beat": str(i)} for name in tour_steps() for i in (1, 2)]
    _top(step.title, places, {"step": step.name, "beat": str(beat)}, "tour", {"step": step.name})
    slide = step.slide()
    left, right = st.columns(2, gap="medium")
    with left.container(gap="xsmall"):
        slide.scene(beat == 2)
    with right.container(gap="xsmall"):
        if beat == 1:
            options = tag("ol", "sl-options", *(tag("li", "", option) for option in slide.options), type="A")
            st.html(div("sl-sentence", slide.ask) + options)
        else:
            slide.reveal()
            st.html(div("sl-moral", tag("b", "", f"{slide.right}. "), slide.moral))


def _trial(trial: Trial) -> None:
    beat = _beat(_BEATS)
    places = [{"trial": trial.id, "beat": str(i + 1)} for i in range(_BEATS)]
    _top(title_of(trial.task), places, places[beat - 1], trial.task, {"trial": trial.id})
    left, right = st.columns(2, gap="medium")
    with left.container(gap="xsmall"):
        st.html(steps.question_step(trial))
        if not (beat == 2 and trial.search and guard.graph(trial, trial)):
            picture(trial, trial.claims if beat > 2 else ())
    if beat == 1:
        right.html(div("sl-sentence", "Will the model get it right?"))
    elif beat == 2 and trial.search:
        with right.container(gap="xsmall"):
            player.show(trial)
    elif beat == 2:
        of_the_answer = tuple(doubt for doubt in trial.doubts if doubt.topic == "answer")
        right.html(steps.answer_step(Scene(trial.model_copy(update={"claims": (), "doubts": of_the_answer}))))
    elif beat == 3:
        right.html(steps.answer_step(Scene(trial)) + steps.claims_step(trial))
    else:
        right.html(steps.banner(verdict(trial)) + steps.asked_step(Scene(trial)))


def _poster(page: str) -> None:
    if page not in shell.titles():
        raise SnowlabError(f"This link's page cannot be {page[:40]!r}.")
    params = parse_qs(st.query_params.get("query", ""), keep_blank_values=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(shell.titles()[page], anchor=False, width="stretch")
        st.page_link(shell.page(page), label="Leave", query_params=params)
    with st.container(key="poster", horizontal_alignment="center"):
        with st.container(width="content"):
            sharing.qr_code(url := sharing.link(page, params))
        st.html(div("sl-quiet", url), width="content")


def show() -> None:
    params = st.query_params
    trial = store().get(params["trial"]) if "trial" in params else None
    if "trial" in params and trial is None:
        raise SnowlabError("The link names a trial that is not on this server.")
    if trial:
        _trial(trial)
    elif "page" in params:
        _poster(params["page"])
    else:
        _tour()
    st.html(_STYLE)  # last, so that a bad link's error keeps the menu
