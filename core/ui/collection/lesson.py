"""A collection in the presenter view. Its beats are numbered through: /present?collection=ID&beat=N."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from ...collection import FitCopy, Item, TrialCopy
from ...datasets import DATASETS
from ...errors import SnowlabError
from ...records import Trial
from ...views.collection.items import dated, note_html, title
from ...views.collection.slides import slides
from ...views.html import div
from ..tour import deck, room
from ..tour.trial_beats import ASK, BEATS, trial_beat, trial_places
from . import canvas
from .rights import collections


def _trial(item: Item, copy: TrialCopy) -> Trial:
    """A room tells its polls apart by the trial's id."""
    return copy.trial.model_copy(update={"id": item.id})


def _above(draw: deck.Draw | None, html: Markup) -> deck.Draw:
    def both() -> None:
        if draw:
            draw()
        st.html(html)

    return both


def _beat(item: Item, number: int, link: tuple[str, deck.Place], foot: Markup, *, asking: bool) -> deck.Beat:
    """A title is read as Markdown, and so is never a file's words. A trial's note waits until the class has guessed."""
    if isinstance(copy := item.content, TrialCopy):
        beat = trial_beat(_trial(item, copy), number, asking=asking)
        right = _above(beat.right, note_html(item)) if number == BEATS and item.note.strip() else beat.right
        heading = beat.title if copy.trial.task in DATASETS else "A trial"
        return beat._replace(title=heading, link=link, left=_above(beat.left, foot), right=right)
    slide = div("sl-collection sl-lesson", slides(copy)[number - 1], note_html(item), foot)
    return deck.Beat("Risk factors" if isinstance(copy, FitCopy) else "A comparison", link, partial(canvas.draw, slide))


def show() -> None:
    held, voting = collections().get(st.query_params["collection"]), bool(room.driven())
    whole = held.collection
    counts = [BEATS if isinstance(item.content, TrialCopy) else len(slides(item.content)) for item in whole.items]
    beats = [(item, i + 1) for item, count in zip(whole.items, counts, strict=True) for i in range(count)]
    if not beats:
        raise SnowlabError("This collection is empty, so there is nothing to present.")
    places = []
    for i, (item, number) in enumerate(beats, 1):
        place, copy = {"collection": whole.id, "beat": str(i)}, item.content
        of_trial = isinstance(copy, TrialCopy) and trial_places(_trial(item, copy), number, place, voting=voting)
        places.append(of_trial or [place])
    at = deck.beat_number(len(beats)) - 1
    item, number = beats[at]
    asking = ASK.items() <= st.query_params.to_dict().items() and len(places[at]) > 1
    where = f"{whole.name}{' (imported)' * bool(held.imported)} · {at + 1} of {len(beats)}"
    foot = div("sl-quiet sl-dated", f"{where} · {title(item)}. {dated(item)}")
    beat = _beat(item, number, ("collection", {"id": whole.id}), foot, asking=asking)
    deck.present([place for of_a_beat in places for place in of_a_beat], places[at][asking], beat)
