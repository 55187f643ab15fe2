"""The Results page."""

from dataclasses import replace
from functools import partial

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from ...analysis.rates import PAPER_RECIPES, Cell, cells
from ...conditions import PAPER_STYLES
from ...datasets import DATASETS, title_of
from ...engine.comparing import filter_of, with_fates
from ...store.filters import Filter
from ...views.html import div, note, quiet, tag
from ...views.results import figures, takeaway
from ...views.results.rates import CLEAN_KEY, KEY, RATES_KEY, rates_table
from ...views.results.review import review_summary
from .. import downloads, links, safe_text
from ..site import access, sharing
from ..state import store
from . import comparison

_VIEWS = {
    "overview": "Overview",
    "figure2": "Errors and snowballs",
    "figure3": "Step by step",
    "figure4": "Temperature",
    "hallucinated": "Hallucinations",
    "rates": "All rates",
    "tables": "The paper's tables",
    "compare": "Compare two",
}
_ALL_TASKS = ("hallucinated", "rates", "compare")  # the other views are Zhang et al.'s
_QUESTIONS = {"paper": "As in the papers", "all": "All questions"}
_ABOUT_QUESTIONS = (
    "In each of Zhang et al.'s tasks, every question has the same right answer. "
    "All questions adds those with the opposite answer, and the tasks that neither paper has."
)
_CLICK = " Click a coloured bar to open its trials."
_CLICK_CLEAN = " Click a bar to open the trials that it leaves out: the wrong, or the hallucinated."
_ACROSS = 3  # charts in a row


def _write(name: str, value: str | list[str]) -> None:
    """An address with settings and no view would mean another view."""
    if _is_bare():
        st.query_params["view"] = "overview"
    if name in ("run", "questions"):  # the task may not be among the new ones
        st.query_params.pop("task", None)
    st.query_params[name] = value


def _is_bare() -> bool:
    return not st.query_params.keys() & {"view", "run", "questions"}


def _linked(label: str, name: str, options: dict[str, str], default: str, about: str | None = None) -> str:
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
        help=about,
        label_visibility="visible" if about else "collapsed",
        on_change=lambda: _write(name, st.session_state[key]),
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
            on_change=lambda: _write("run", st.session_state["results.runs"] or [""]),
            width=560,
        )


def _tasks(chosen: list[Cell]) -> list[str]:
    """In the menu's order, and then those whose plugin is gone."""
    present = sorted({cell.task for cell in chosen})
    return [task for task in dict.fromkeys([*DATASETS, *present]) if task in present]


def _open(choice: Filter) -> None:
    for trial in store().at(store().matching(choice)[:1]):
        links.open_trial(trial, choice)


def _snowball_chart(number: int, task: str, chosen: list[Cell]) -> tuple[Markup, list[Markup]]:
    """Returns what is to be said beside it: the trials that need review, and the notes that its daggers point to."""
    bars = figures.bars(number, task, chosen)
    event = downloads.chart(
        figures.bar_figure(bars),
        f"figure {number} {task}",
        partial(figures.bar_rows, task, bars),
        legend=[KEY, *(f"† {words}" for bar in bars for words in bar.notes)],
        key=f"figure.{number}.{task}.{st.session_state.get('jumps', 0)}",
        on_select="rerun",
        selection_mode="points",
        alt=f"Wrong answers and snowballs on {task}. All rates has the same numbers as a table.",
    )
    for point in event.selection.points:
        if cell := bars[point["point_index"]].cell:
            _open(replace(filter_of(cell), outcome=("wrong",), snowballed=(True,) * (point["curve_number"] == 1)))
    ours = [bar.cell for bar in bars if bar.cell]
    notes = [note(f"† {words}", "unknown") if bar.cell else quiet(f"† {words}") for bar in bars for words in bar.notes]
    return review_summary(ours, ("error_rate", "snowball_rate"), links.failures_address), notes


def _clean_chart(task: str, own: list[Cell]) -> Markup:
    """Returns the trials that need review."""
    event = downloads.chart(
        figures.clean_figure(own),
        f"hallucinations {task}",
        partial(figures.clean_rows, own),
        legend=[CLEAN_KEY],
        key=f"clean.{task}.{st.session_state.get('jumps', 0)}",
        on_select="rerun",
        selection_mode="points",
        alt=f"Right answers and clean replies on {task}. All rates has the same numbers as a table.",
    )
    for point in event.selection.points:
        among = filter_of(own[point["point_index"]])
        _open(replace(among, hallucinated=(True,)) if point["curve_number"] else replace(among, outcome=("wrong",)))
    return review_summary(own, ("accuracy", "clean_rate"), links.failures_address)


def _overview(chosen: list[Cell]) -> dict[str, str]:
    if not (tasks := _tasks(plain := takeaway.plainest(chosen))):
        safe_text.note("These runs have no replies to a plain question. Hallucinations and All rates show the others.")
        return {}
    top, (left, right) = st.container(), st.columns([3, 2], gap="large")
    with right:
        about = "The chart has each model's largest run of plain questions. The other views have every run."
        task = _linked("Task", "task", {name: title_of(name) for name in tasks}, tasks[0], about)
    own = [cell for cell in plain if cell.task == task]
    with left:
        if own[0].on_snowball_task:
            top.html(takeaway.of_snowballs(own))
            review, notes = _snowball_chart(2, task, own)
            said = [quiet(KEY, _CLICK), review, *notes]
        else:
            top.html(takeaway.of_hallucinations(own))
            said = [quiet(CLEAN_KEY, _CLICK_CLEAN), _clean_chart(task, own)]
    right.html(div("sl-small", *said))
    return {"task": task}


def _figure(number: int, chosen: list[Cell]) -> None:
    figure = figures.FIGURES[number]
    tasks = figures.tasks_to_show(ours := [cell for cell in chosen if figure.ours(cell.series)])
    if ours:
        first = [cell for cell in ours if cell.task == _tasks(ours)[0]]
        st.html(takeaway.of_snowballs(first) if number == 2 else takeaway.of_conditions(first))
    else:
        safe_text.note(
            "None of the chosen runs has these conditions, so only the paper's counts show. Runs can make one."
        )
    safe_text.quiet(f"{figure.title}, as in figure {number} of Zhang et al. {KEY}{_CLICK}")
    columns = [column for _ in tasks[::_ACROSS] for column in st.columns(_ACROSS, gap="medium")]
    for column, task in zip(columns, tasks, strict=False):
        with column:
            st.markdown(f"**{title_of(task)}**")
            review, notes = _snowball_chart(number, task, chosen)
            fold = tag("details", "sl-review", tag("summary", "", "† Read these bars with care."), *notes)
            st.html(div("sl-small", review, fold if notes else None))


def _rates(chosen: list[Cell]) -> None:
    safe_text.quiet(RATES_KEY)
    chosen = with_fates(store(), chosen)
    for i, task in enumerate(_tasks(chosen)):
        with st.expander(title_of(task), expanded=i == 0):
            rates = rates_table([cell for cell in chosen if cell.task == task], links.failures_address)
            downloads.table(rates, f"{title_of(task)}: rates", RATES_KEY)


def _tables(chosen: list[Cell]) -> None:
    safe_text.quiet(f"Our runs, in the tables of Zhang et al. {figures.TABLE_KEY}")
    for i, (number, table) in enumerate(figures.TABLES.items()):
        figure, notes = figures.table_figure(number, chosen)
        with st.expander(f"{table.title} (their table {number})", expanded=i == 0):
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
    for i, task in enumerate(_tasks(chosen)):
        own = [cell for cell in chosen if cell.task == task]
        with st.expander(title_of(task), expanded=i == 0):
            st.html(takeaway.of_hallucinations(own) + quiet(CLEAN_KEY, _CLICK_CLEAN))
            if review := _clean_chart(task, own):
                st.html(review)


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
            "Some of these questions are not of the kind that Zhang et al. asked, so the counts are not like for like.",
            "unknown",
        )
    if view == "overview":
        return _overview(chosen)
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
    no_snowball_task = bool(found) and not any(cell.on_snowball_task for cell in found)
    top, body = st.container(horizontal=True), st.container()
    with top:
        view = _linked(
            "View", "view", _VIEWS, "overview" if _is_bare() else "hallucinated" if no_snowball_task else "figure2"
        )
    like_paper = any(cell.on_snowball_task for cell in as_paper) and view not in _ALL_TASKS
    with st.container() if view == "overview" else top:
        about = _ABOUT_QUESTIONS if view == "overview" else None
        questions = _linked("Questions", "questions", _QUESTIONS, "paper" if like_paper else "all", about)
    chosen = found if questions == "all" else as_paper
    left_out = sorted({cell.series.run or "" for cell in found} - {cell.series.run for cell in chosen})
    hidden = f"Not shown, since their questions are not the papers': {', '.join(left_out)}. Choose All questions."
    with body:
        if left_out and not chosen:
            safe_text.note(hidden)
        if not runs:
            safe_text.note("Choose a run above. The Runs page makes one, and the Data page fetches real GPT-4 replies.")
        further = _draw(view, chosen, as_paper)
    if left_out and chosen:
        safe_text.quiet(hidden)
    with heading:
        sharing.copy_link("results", {"run": runs or [""], "view": view, "questions": questions, **further})
