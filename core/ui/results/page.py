"""The Results page."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ...analysis.rates import PAPER_RECIPES, Cell, cells
from ...conditions import PAPER_STYLES
from ...datasets import DATASETS, title_of
from ...engine.comparing import filter_of, with_fates
from ...store.filters import Filter
from ...views.html import div, note, quiet
from ...views.results import figures
from ...views.results.rates import CLEAN_KEY, KEY, RATES_KEY, rates_table
from ...views.results.review import review_summary
from .. import downloads, links, safe_text
from ..site import access, sharing
from ..state import store
from . import comparison

_VIEWS = {
    "figure2": "Errors and snowballs",
    "figure3": "Step by step",
    "figure4": "Temperature",
    "hallucinated": "Hallucinations",
    "rates": "All rates",
    "tables": "Tables 6 to 11",
    "compare": "Compare two",
}
_ALL_TASKS = ("hallucinated", "rates", "compare")  # the other views are Zhang et al.'s
_QUESTIONS = {"paper": "The papers' recipes", "all": "All questions"}
_ACROSS = 3  # charts in a row


def _linked(label: str, name: str, options: dict[str, str], default: str) -> str:
    """A choice that is kept in the address by its stored name."""
    key = f"results.{name}"
    value = st.query_params.get(name, default)
    if value not in options:
        safe_text.error(f"This link's {name} cannot be {value!r}, so you see {options[default]!r}.")
        value = default
    st.session_state[key] = value
    st.segmented_control(
        label,
        list(options),
        required=True,
        format_func=options.__getitem__,
        key=key,
        wrap=True,
        on_change=lambda: st.query_params.update({name: st.session_state[key]}),
    )
    return value


def _runs(place: DeltaGenerator) -> list[str]:
    runs = store().runs()
    names = [run.name for run in runs]
    usual = [run.name for run in runs if run.origin == "recorded" and run.pooled]
    wanted = st.query_params.get_all("run") or usual or [run.name for run in runs if run.pooled][-1:]
    if unknown := [name for name in wanted if name and name not in names]:
        safe_text.error(
            f"This server has no run named {unknown[0]!r}{'' if access.is_owner() else ' that visitors can see'}."
        )
    st.session_state["results.runs"] = [name for name in wanted if name in names]
    with place.popover(f"Runs: {len(st.session_state['results.runs'])} of {len(names)}", key="results.chooser"):
        return st.multiselect(
            "Runs",
            names,
            key="results.runs",
            on_change=lambda: st.query_params.update({"run": st.session_state["results.runs"] or [""]}),
            width=560,
        )


def _tasks(chosen: list[Cell]) -> list[str]:
    """In the menu's order, and then those whose plugin is gone."""
    present = sorted({cell.task for cell in chosen})
    return [task for task in dict.fromkeys([*DATASETS, *present]) if task in present]


def _open(choice: Filter) -> None:
    for trial in store().at(store().matching(choice)[:1]):
        links.open_trial(trial, choice)


def _figure(number: int, chosen: list[Cell]) -> None:
    figure = figures.FIGURES[number]
    st.header(f"Figure {number}. {figure.title}", anchor=False)
    safe_text.quiet(f"{KEY} Click a coloured bar to open its trials.")
    if not any(figure.ours(cell.series) for cell in chosen):
        safe_text.note(
            "None of the chosen runs has these conditions, so only the paper's counts show. Runs can make one."
        )
    tasks = figures.tasks_to_show([cell for cell in chosen if figure.ours(cell.series)])
    columns = [column for _ in tasks[::_ACROSS] for column in st.columns(_ACROSS, gap="medium")]
    for column, task in zip(columns, tasks, strict=False):
        bars = figures.bars(number, task, chosen)
        column.markdown(f"**{title_of(task)}**")
        event = downloads.chart(
            figures.bar_figure(bars),
            f"figure {number} {task}",
            partial(figures.bar_rows, task, bars),
            legend=[KEY, *(f"† {words}" for bar in bars for words in bar.notes)],
            place=column,
            key=f"figure.{number}.{task}.{st.session_state.get('jumps', 0)}",
            on_select="rerun",
            selection_mode="points",
            alt=f"Wrong answers and snowballs on {task}. All rates has the same numbers as a table.",
        )
        notes = [
            note(f"† {words}", "unknown") if bar.cell else quiet(f"† {words}") for bar in bars for words in bar.notes
        ]
        review = review_summary(
            [bar.cell for bar in bars if bar.cell], ("error_rate", "snowball_rate"), links.failures_address
        )
        column.html(div("sl-small", review, *notes))
        for point in event.selection.points:
            if cell := bars[point["point_index"]].cell:
                _open(replace(filter_of(cell), outcome=("wrong",), snowballed=(True,) * (point["curve_number"] == 1)))


def _rates(chosen: list[Cell]) -> None:
    safe_text.quiet(RATES_KEY)
    chosen = with_fates(store(), chosen)
    for task in _tasks(chosen):
        st.header(title_of(task), anchor=False)
        rates = rates_table([cell for cell in chosen if cell.task == task], links.failures_address)
        downloads.table(rates, f"{title_of(task)}: rates", RATES_KEY)


def _tables(chosen: list[Cell]) -> None:
    safe_text.quiet(figures.TABLE_KEY)
    for number, table in figures.TABLES.items():
        figure, notes = figures.table_figure(number, chosen)
        st.header(f"Table {number}. {table.title}", anchor=False)
        downloads.chart(
            figure,
            table.title,
            partial(figures.table_rows, number, chosen),
            legend=[figures.TABLE_KEY, *(f"† {words}" for words in notes)],
            as_table=partial(figures.paper_table, number, chosen),
            key=f"table.{number}",
            config={"staticPlot": True},
        )
        ours = [cell for cell in chosen if table.ours(cell.series)]
        review = review_summary(ours, (figures.rate_in(number),), links.failures_address)
        st.html(div("", review, *(quiet(f"† {words}") for words in notes)))


def _hallucinated(chosen: list[Cell]) -> None:
    safe_text.quiet(f"{CLEAN_KEY} Click a bar to open the trials that it leaves out: the wrong, or the hallucinated.")
    heights = dict.fromkeys(st.columns(2, gap="medium"), 0)
    for task in _tasks(chosen):
        own = [cell for cell in chosen if cell.task == task]
        column = min(heights, key=heights.__getitem__)
        heights[column] += len(own) + 2
        column.header(title_of(task), anchor=False)
        event = downloads.chart(
            figures.clean_figure(own),
            f"hallucinations {task}",
            partial(figures.clean_rows, own),
            legend=[CLEAN_KEY],
            place=column,
            key=f"clean.{task}.{st.session_state.get('jumps', 0)}",
            on_select="rerun",
            selection_mode="points",
            alt=f"Right answers and clean replies on {task}. All rates has the same numbers as a table.",
        )
        if review := review_summary(own, ("accuracy", "clean_rate"), links.failures_address):
            column.html(review)
        for point in event.selection.points:
            among = filter_of(own[point["point_index"]])
            _open(replace(among, hallucinated=(True,)) if point["curve_number"] else replace(among, outcome=("wrong",)))


def _draw(view: str, chosen: list[Cell], as_paper: list[Cell]) -> dict[str, str]:
    """Returns what else a link to this view has to say."""
    if view == "compare":
        return comparison.show(chosen)
    if view in _ALL_TASKS:
        (_rates if view == "rates" else _hallucinated)(chosen)
        return {}
    ours = [cell for cell in chosen if cell.on_snowball_task]
    if sum(cell.count() for cell in ours) > sum(cell.count() for cell in as_paper if cell.on_snowball_task):
        safe_text.note(
            "Some of these questions do not follow Zhang et al.'s recipe, so their counts are not like for like.",
            "unknown",
        )
    _tables(ours) if view == "tables" else _figure(int(view[-1]), ours)
    if len(ours) < len(chosen) or not all(cell.series.style in PAPER_STYLES for cell in ours):
        safe_text.quiet("These are Zhang et al.'s tasks and prompts. Hallucinations and All rates have the others too.")
    return {}


def show() -> None:
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.title("Results", anchor=False, width="stretch")
    runs = _runs(heading)
    found = cells(store().counts(Filter(run=tuple(runs)))) if runs else []
    as_paper = [part for cell in found if (part := cell.on((*PAPER_RECIPES, "twin"))).rows]
    with st.container(horizontal=True):
        no_snowball_task = bool(found) and not any(cell.on_snowball_task for cell in found)
        view = _linked("View", "view", _VIEWS, "hallucinated" if no_snowball_task else "figure2")
        like_paper = any(cell.on_snowball_task for cell in as_paper) and view not in _ALL_TASKS
        questions = _linked("Questions", "questions", _QUESTIONS, "paper" if like_paper else "all")
    chosen = found if questions == "all" else as_paper
    if not runs:
        safe_text.note("Choose a run above. The Runs page makes one, and the Data page fetches real GPT-4 replies.")
    if left_out := {cell.series.run or "" for cell in found} - {cell.series.run for cell in chosen}:
        safe_text.note(
            "Not shown, since its questions are not Zhang et al.'s: "
            f"{', '.join(sorted(left_out))}. Choose All questions."
        )
    further = _draw(view, chosen, as_paper)
    with heading:
        sharing.copy_link("results", {"run": runs or [""], "view": view, "questions": questions, **further})
