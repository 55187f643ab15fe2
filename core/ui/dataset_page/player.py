"""Plays a stored search move by move. Where it is paused, the address says so: `move=3` is after the third."""

import time
from dataclasses import dataclass

import streamlit as st

from ...records import Trial
from ...views.trial import guarded
from ...views.trial.search import moves_of
from .. import downloads, safe_text

MOVE = "move"
_PLAYING = "playing search"
_SECONDS = 1.4  # for each step. A dead end takes less


@dataclass
class _Playing:
    trial_id: str
    at: int
    due: float


def _playing(trial: Trial) -> _Playing | None:
    held: _Playing | None = st.session_state.get(_PLAYING)
    return held if held and held.trial_id == trial.id and MOVE not in st.query_params else None


def _end(trial: Trial) -> int:
    """The reply comes one place after the last move."""
    return len(moves_of(trial)) + 1


def _place(trial: Trial) -> int:
    if playing := _playing(trial):
        return playing.at
    written = st.query_params.get(MOVE, "")
    return int(written) if written in map(str, range(_end(trial))) else _end(trial)


def linked() -> dict[str, str]:
    """What a link needs in order to open on this move."""
    return {MOVE: st.query_params[MOVE]} if MOVE in st.query_params else {}


def reset() -> None:
    st.session_state.pop(_PLAYING, None)
    st.query_params.pop(MOVE, None)


def play(trial: Trial, start: int = 0) -> None:
    reset()
    st.session_state[_PLAYING] = _Playing(trial.id, start, time.monotonic() + _SECONDS / 2)


def _step(trial: Trial, by: int) -> None:
    place = max(0, _place(trial) + by)
    st.session_state.pop(_PLAYING, None)
    if place < _end(trial):
        st.query_params[MOVE] = str(place)
    else:
        reset()


def _controls(trial: Trial) -> None:
    place, end = _place(trial), _end(trial)
    playing = _playing(trial) is not None
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="player"):
        if playing:
            st.button("Pause", icon=":material/pause:", on_click=_step, args=(trial, 0))
        else:
            st.button("Play", icon=":material/play_arrow:", on_click=play, args=(trial, place % end))
        st.button("Step back", disabled=not (place or playing), on_click=_step, args=(trial, -1))
        st.button("Step on", disabled=place == end, on_click=_step, args=(trial, 1))


def show(trial: Trial, *, fresh: bool = False) -> None:
    st.html(guarded.title(trial, fresh=fresh))
    if linked() and _place(trial) == _end(trial):
        safe_text.error(f"This link's move must be from 0 to {_end(trial) - 1}. This is the whole search.")
    _controls(trial)

    @st.fragment(run_every=_SECONDS / 4 if _playing(trial) else None)
    def frame() -> None:
        if (playing := _playing(trial)) and time.monotonic() >= playing.due:
            back = any(move.result == "abandoned" for move in moves_of(trial)[playing.at : playing.at + 1])
            playing.at, playing.due = playing.at + 1, time.monotonic() + _SECONDS * (0.4 if back else 0.9)
            if playing.at >= _end(trial):
                reset()
                st.rerun()
        place = _place(trial)
        if place < _end(trial):
            st.html(guarded.progress(trial, place))
        else:
            downloads.reply(guarded.progress(trial), trial)

    frame()
