"""Trials as a table whose rows open them."""

from collections.abc import Sequence

import streamlit as st

from ..analysis.series import Series
from ..datasets import shortened
from ..records import Trial
from ..store.filters import Filter
from ..views.trial.words import excerpt, headline, verdict
from . import links

_WIDTHS = {"★": 30, "Task": 105, "Outcome": 200, "Model": 200, "Question": 330, "Reply": 480, "Run": 160}


def _row(trial: Trial) -> dict[str, str]:
    notes = [trial.note, *(comment.text for comment in trial.comments)]
    said = verdict(trial)
    return {
        "★": "★" * trial.starred,
        "When": f"{trial.created:%Y-%m-%d %H:%M} UTC",
        "Task": trial.task,
        "Model": Series.of_trial(trial).label,
        "Outcome": said.label,
        "Question": shortened(trial.task, headline(trial.task, trial.question)),
        "Reply": excerpt(trial, 300),
        "Run": trial.run or "",
        "Note": " · ".join(filter(None, notes))[:100],
    }


def show(
    trials: Sequence[Trial], key: str, columns: Sequence[str], among: Filter | None = None, height: int = 390
) -> None:
    event = st.dataframe(
        [{name: row[name] for name in columns} for row in map(_row, trials)],
        height=min(height, 35 * len(trials) + 38),
        hide_index=True,
        column_config={name: st.column_config.TextColumn(width=_WIDTHS.get(name)) for name in columns},
        # A new key after each jump, or the old selection would jump again.
        key=f"{key}.{st.session_state.get('jumps', 0)}",
        on_select="rerun",
        selection_mode=["single-row", "single-cell"],
    )
    if rows := [*event.selection.rows, *(row for row, _ in event.selection.cells)]:
        links.open_trial(trials[rows[0]], among)
