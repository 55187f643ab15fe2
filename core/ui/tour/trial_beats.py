"""One trial in four beats: the question, the reply, its claims, and the claims asked again.

With a room, the second and the third are each followed by a vote, whose link adds `ask=1`.
"""

from functools import partial

import streamlit as st

from ...datasets import title_of
from ...engine.live import Scene
from ...records import Trial
from ...store.rooms import Poll
from ...views import votes
from ...views.trial import steps
from ...views.trial.words import verdict
from ..dataset_page import guard, player
from ..dataset_page.scene import picture
from .deck import Beat, Place

BEATS = 4
ASK = {"ask": "1"}


def _poll_after(trial: Trial, beat: int) -> Poll | None:
    polls = {1: votes.will_it_be_right, 2: votes.which_is_false, 3: votes.will_it_own_up}
    return polls[beat](trial) if beat in polls else None


def trial_places(trial: Trial, beat: int, place: Place, *, voting: bool) -> list[Place]:
    """The link of a beat, and that of the vote which follows it."""
    return [place, place | ASK] if voting and beat > 1 and _poll_after(trial, beat) else [place]


def _question(trial: Trial, beat: int) -> None:
    st.html(steps.question_step(trial))
    if not (beat == 2 and trial.search and guard.graph(trial, trial)):
        picture(trial, trial.claims if beat > 2 else ())


def _unmarked(trial: Trial) -> None:
    of_the_answer = tuple(doubt for doubt in trial.doubts if doubt.topic == "answer")
    st.html(steps.answer_step(Scene(trial.model_copy(update={"claims": (), "doubts": of_the_answer}))))


def _reply(trial: Trial, beat: int) -> None:
    if beat == 2:
        player.show(trial) if trial.search else _unmarked(trial)
    elif beat == 3:
        st.html(steps.answer_step(Scene(trial)) + steps.claims_step(trial))
    else:
        st.html(steps.banner(verdict(trial)) + steps.asked_step(Scene(trial)))


def trial_beat(trial: Trial, beat: int, *, asking: bool = False) -> Beat:
    shown = Beat(title_of(trial.task), (trial.task, {"trial": trial.id}), partial(_question, trial, beat))
    if beat == 1:
        return shown._replace(asks=_poll_after(trial, beat))
    shown = shown._replace(left_is_new=False)
    if asking:
        return shown._replace(asks=_poll_after(trial, beat))
    return shown._replace(right=partial(_reply, trial, beat), reveals=_poll_after(trial, beat - 1))
