"""The presenter view: large type, no sidebar, and one beat for each press of a key.

/present?step=NAME            the tour
/present?trial=ID             one trial, in four beats
/present?collection=ID        a collection, as a lesson
/present?page=NAME&query=Q    any other link, as a QR code
"""

from functools import partial
from urllib.parse import parse_qs

import streamlit as st

from ...errors import SnowlabError
from ...records import Trial
from ...store.rooms import Poll
from ...views.html import div, tag
from .. import shell
from ..collection import lesson
from ..site import sharing
from ..state import store
from . import deck, room
from .tour_steps import linked_step, tour_steps
from .trial_beats import ASK, BEATS, trial_beat, trial_places


def _tour() -> None:
    step, beat = linked_step(), deck.beat_number(2)
    slide = step.slide()
    poll = Poll(
        source=f"step {step.name}",
        title=step.title,
        ask=slide.ask,
        options=slide.options,
        right=(slide.options.index(slide.right),),
        answer=f"In fact: {slide.right}.",
    )

    def reveal() -> None:
        slide.reveal()
        st.html(div("sl-moral", tag("b", "", f"{slide.right}. "), slide.moral))

    shown = deck.Beat(step.title, ("tour", {"step": step.name}), partial(slide.scene, beat == 2))
    deck.present(
        [{"step": name, "beat": str(i)} for name in tour_steps() for i in (1, 2)],
        {"step": step.name, "beat": str(beat)},
        shown._replace(asks=poll) if beat == 1 else shown._replace(right=reveal, reveals=poll, left_is_new=False),
    )


def _trial(trial: Trial) -> None:
    beat, voting = deck.beat_number(BEATS), bool(room.driven())
    places = {
        i: trial_places(trial, i, {"trial": trial.id, "beat": str(i)}, voting=voting) for i in range(1, BEATS + 1)
    }
    asking = ASK.items() <= st.query_params.to_dict().items() and len(places[beat]) > 1
    every = [place for of_a_beat in places.values() for place in of_a_beat]
    deck.present(every, places[beat][asking], trial_beat(trial, beat, asking=asking))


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
    elif "collection" in params:
        lesson.show()
    elif "page" in params:
        _poster(params["page"])
    else:
        _tour()
    deck.style()  # last, so that a bad link's error keeps the menu
