"""Results, for two models or conditions on the same questions."""

import json

import streamlit as st

from ...analysis.rates import Cell
from ...analysis.series import Series, labels
from ...datasets import title_of, twin_of
from ...engine.comparing import compare_cells
from .. import safe_text, trial_table
from ..collection import adding
from ..state import store


def _name(series: Series) -> str:
    """As a link has it: stored names, and no label. The effort and system prompt are there only if one is set."""
    return json.dumps(
        series if series.effort or series.system else series[:-2], ensure_ascii=False, separators=(",", ":")
    )


def _choose(place: str, names: dict[str, str], default: int) -> str:
    key, wanted = f"results.{place}", st.query_params.get(place)
    if wanted is not None and wanted not in names:
        safe_text.error(f"The {place} of this link's two is not among the chosen runs, so another is shown.")
    st.session_state[key] = wanted if wanted in names else list(names)[default]
    return st.selectbox(
        place.title(),
        list(names),
        format_func=names.__getitem__,
        key=key,
        on_change=lambda: st.query_params.update({place: st.session_state[key]}),
    )


def _pair(first: Cell, second: Cell) -> None:
    result = compare_cells(store(), first, second)
    st.header(title_of(first.task) + f": {twin_of(first.task)}s" * first.baseline, anchor=False)
    safe_text.note(result)
    safe_text.quiet(f"The first rests on {first.rests_on}, and the second on {second.rests_on}.")
    for words, flips in (
        ("Wrong in the first, right in the second", result.fixed),
        ("Right in the first, wrong in the second", result.broken),
    ):
        if flips:
            safe_text.quiet(f"{words}: {len(flips):,}. A row opens the wrong reply; the other is under Other models.")
            wrong = [trial for ids in flips[:100] if (trial := store().get(ids[flips is result.broken]))]
            key = f"flips.{first.task}.{first.baseline}.{words}"
            trial_table.show(wrong, key, ("Question", "Outcome", "Reply"), height=215)


def show(chosen: list[Cell]) -> dict[str, str]:
    """Returns the two, as query parameters."""
    names = {_name(series): label for series, label in labels(cell.series for cell in chosen).items()}
    if len(names) < 2:
        safe_text.note("Choose runs that hold at least two models or conditions, on the same questions.")
        return {}
    safe_text.quiet(
        "Two models or prompts, on the questions that both answered. A change is in percentage points, with its 95% "
        "interval. p is how often chance alone would give so large a one."
    )
    two = {}
    for i, (place, column) in enumerate(zip(("first", "second"), st.columns(2), strict=True)):
        with column:
            two[place] = _choose(place, names, i)
    firsts, seconds = ([cell for cell in chosen if _name(cell.series) == name] for name in two.values())
    pairs = [(a, b) for a in firsts for b in seconds if (a.task, a.baseline) == (b.task, b.baseline)]
    if not pairs:
        safe_text.note("These two have no task in common.")
    else:
        adding.comparison(pairs, two)
    for first, second in pairs:
        _pair(first, second)
    return two
