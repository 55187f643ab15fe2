"""The Results page."""

from dataclasses import replace

import streamlit as st

from ..analysis.paper import TASKS
from ..analysis.rates import PAPER_RECIPES, Cell, cells, labels
from ..engine.comparing import compare_cells, filter_of
from ..store.filters import Filter
from ..views import figures
from ..views.html import div, note, quiet
from ..views.rates import KEY, rates_table
from . import links, say, trial_table
from .state import store

_VIEWS = {
    "figure2": "Errors and snowballs",
    "figure3": "Step by step",
    "figure4": "Temperature",
    "rates": "All rates",
    "tables": "Tables 6 to 11",
    "compare": "Compare two",
}
_QUESTIONS = {"paper": "Paper 1's recipe", "all": "All questions"}
_PLAIN = {"displayModeBar": False}


def _linked(label: str, name: str, options: dict[str, str], default: str) -> str:
    """A choice that is kept in the address by its stored name."""
    key = f"results.{name}"
    value = st.query_params.get(name, default)
    if value not in options:
        say.error(f"This link's {name} cannot be {value!r}, so you see {options[default]!r}.")
        value = default
    st.session_state[key] = value
    st.segmented_control(
        label,
        list(options),
        required=True,
        format_func=options.__getitem__,
        key=key,
        on_change=lambda: st.query_params.update({name: st.session_state[key]}),
    )
    return value


def _runs() -> list[str]:
    runs = store().runs()
    names = [run.name for run in runs]
    wanted = st.query_params.get_all("run") or [run.name for run in runs if run.origin == "recorded"] or names[-1:]
    if unknown := [name for name in wanted if name and name not in names]:
        say.error(f"This server has no run named {unknown[0]!r}.")
    st.session_state["results.runs"] = [name for name in wanted if name in names]
    return st.multiselect(
        "Runs",
        names,
        key="results.runs",
        on_change=lambda: st.query_params.update({"run": st.session_state["results.runs"] or [""]}),
    )


def _open(cell: Cell, *, snowballed: bool) -> None:
    choice = replace(filter_of(cell), outcome=("wrong",), snowballed=(True,) * snowballed)
    for trial in store().at(store().matching(choice)[:1]):
        links.open_trial(trial, choice)


def _figure(number: int, chosen: list[Cell]) -> None:
    figure = figures.FIGURES[number]
    st.subheader(f"Figure {number}. {figure.title}", anchor=False)
    say.quiet(f"{KEY} Click a coloured bar to open its trials.")
    if not any(figure.ours(cell.series) for cell in chosen):
        say.note("None of the chosen runs has these conditions, so only the paper's counts show. Runs can make one.")
    for column, task in zip(st.columns(len(TASKS), gap="medium"), TASKS, strict=True):
        bars = figures.bars(number, task, chosen)
        column.markdown(f"**{task.title()}**")
        event = column.plotly_chart(
            figures.bar_figure(bars),
            key=f"figure.{number}.{task}.{st.session_state.get('jumps', 0)}",
            on_select="rerun",
            selection_mode="points",
            config=_PLAIN,
            alt=f"Wrong answers and snowballs on {task}. All rates has the same numbers as a table.",
        )
        notes = [
            note(f"† {words}", "unknown") if bar.cell else quiet(f"† {words}") for bar in bars for words in bar.notes
        ]
        column.html(div("sl-small", *notes))
        for point in event.selection.points:
            if cell := bars[point["point_index"]].cell:
                _open(cell, snowballed=point["curve_number"] == 1)


def _rates(chosen: list[Cell]) -> None:
    say.quiet("Under each rate are its counts and its 95% interval.")
    for task in dict.fromkeys(cell.task for cell in chosen):
        st.subheader(task.title(), anchor=False)
        st.html(rates_table([cell for cell in chosen if cell.task == task]))


def _tables(chosen: list[Cell]) -> None:
    say.quiet(
        "Each cell has a rate, its counts and its 95% interval. "
        "Errors are graded as in the paper: a direct reply by its first word. Snowballs are among wrong answers."
    )
    for number, table in figures.TABLES.items():
        figure, notes = figures.table_figure(number, chosen)
        st.subheader(f"Table {number}. {table.title}", anchor=False)
        st.plotly_chart(figure, key=f"table.{number}", config={**_PLAIN, "staticPlot": True})
        st.html(div("", *(quiet(f"† {words}") for words in notes)))


def _compare(chosen: list[Cell]) -> None:
    names = labels(cell.series for cell in chosen)
    if len(names) < 2:
        say.note("Choose runs that hold at least two models or conditions, on the same questions.")
        return
    left, right = st.columns(2)
    series = {label: one for one, label in names.items()}
    first, second = series[left.selectbox("First", list(series))], series[right.selectbox("Second", list(series), 1)]
    pairs = [(a, b) for a in chosen for b in chosen if (a.series, b.series) == (first, second) and a.task == b.task]
    if not pairs:
        say.note("These two have no task in common.")
    for a, b in pairs:
        result = compare_cells(store(), a, b)
        st.subheader(a.task.title(), anchor=False)
        say.note(result)
        for words, flips in (
            ("Wrong in the first, right in the second", result.fixed),
            ("Right in the first, wrong in the second", result.broken),
        ):
            if flips:
                say.quiet(f"{words}: {len(flips):,}. A row opens the wrong reply; the other is under Other models.")
                wrong = [store().get(ids[flips is result.broken]) for ids in flips[:100]]
                trial_table.show(
                    [t for t in wrong if t], f"flips.{a.task}.{words}", ("Question", "Outcome", "Reply"), height=215
                )


def show() -> None:
    st.title("Results", anchor=False)
    runs = _runs()
    found = cells(store().counts(Filter(run=tuple(runs)))) if runs else []
    as_paper = [part for cell in found if (part := cell.on(PAPER_RECIPES)).rows]
    with st.container(horizontal=True):
        view = _linked("View", "view", _VIEWS, "figure2")
        everything = (
            _linked(
                "Questions",
                "questions",
                _QUESTIONS,
                "paper" if as_paper and view not in ("rates", "compare") else "all",
            )
            == "all"
        )
    chosen = found if everything else as_paper
    if not runs:
        say.note("Choose a run above. The Runs page makes one, and the Data page fetches real GPT-4 replies.")
    if left_out := {cell.series.run or "" for cell in found} - {cell.series.run for cell in chosen}:
        say.note(
            f"Not shown, since its questions are not paper 1's: {', '.join(sorted(left_out))}. Choose All questions."
        )
    if view == "rates":
        _rates(chosen)
    elif view == "compare":
        _compare(chosen)
    else:
        if sum(cell.count() for cell in chosen) > sum(cell.count() for cell in as_paper):
            say.note(
                "Some of these questions do not follow paper 1's recipe, so its counts are not like for like.",
                "unknown",
            )
        _tables(chosen) if view == "tables" else _figure(int(view[-1]), chosen)
