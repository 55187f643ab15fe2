"""A grid of reruns, in sentences and as a table whose cells open their trials."""

from collections.abc import Sequence
from urllib.parse import urlencode

from markupsafe import Markup

from ..analysis.robustness import others
from ..analysis.series import short_name
from ..conditions import label_of
from ..engine.grid import SAMPLED, UNCHANGED, Grid
from ..engine.grid_result import Column, Graded, State
from ..records import Trial
from . import html
from .trial.words import OUTCOMES, excerpt

RULE = (
    "A failure is robust if the 95% interval of the share of wrong reruns is above one half, and a fluke if it is "
    "below, however the reruns without a grade would fall. The unchanged question is the baseline, and is not counted."
)
_FINDINGS = {
    "robust": ("false", "the failure is robust"),
    "fluke": ("true", "the failure is a fluke"),
    "undecided": ("unknown", "it cannot be told whether the failure is a fluke"),
}
_STATES: dict[State, tuple[str, str]] = {
    "right": ("true", "✓"),
    "wrong": ("false", "✗"),
    "unclear": ("unknown", "?"),
    "failed": ("plain", "!"),
    "waiting": ("doubt", "…"),
}


def _name(grid: Grid, model: str) -> str:
    return short_name(model) if [*map(short_name, grid.models)].count(short_name(model)) == 1 else model


def takeaway(grid: Grid, column: Column) -> str:
    reruns = column.reruns
    graded = reruns.wrong + reruns.right
    said = f"For {_name(grid, column.model)}, {_FINDINGS[reruns.finding][1]}: "
    if not graded:
        return f"{said}none of the {reruns.open} reruns has a grade yet."
    said += f"{reruns.wrong} of {graded} reruns {'is' if reruns.wrong == 1 else 'are'} wrong "
    said += f"(95% interval {reruns.errors.interval}%)" + f", with {reruns.open} more not graded" * bool(reruns.open)
    if kind := column.mattered:
        own, rest = column.kinds[kind].errors, others(column.kinds, kind).errors
        return f"{said}, and “{kind}” mattered, with {own.fraction} wrong against {rest.fraction} otherwise."
    return said + (", and no kind of change stands out." if len(column.kinds) > 1 else ".")


def _departures(grid: Grid, column: Column) -> list[str]:
    answered = [(cell.place, cell.trial) for cell in column.cells if cell.trial and cell.trial.answered]
    lost = {
        f"the condition “{label_of(grid.style)}”": any(
            trial.style == "direct" != grid.style_at(place) for place, trial in answered
        ),
        f"the effort “{grid.effort}”": grid.effort and any(not trial.effort for _, trial in answered),
        "the system prompt": grid.system and any(not trial.system for _, trial in answered),
    }
    name = _name(grid, column.model)
    return [f"{name} does not allow {what} of the failure, and was asked without it." for what in lost if lost[what]]


def notes(grid: Grid, columns: Sequence[Column]) -> list[str]:
    """What a reader must know of how the cells were asked and graded."""
    said = [*grid.notes, *(note for column in columns for note in _departures(grid, column))]
    samples = f"Other samples ask the unchanged question at temperature {grid.temperature or 1:g}"
    direct = any(grid.style_at(place) != grid.style for place in range(len(grid.cells)))
    said.append(samples + (f", and directly, since {label_of(grid.style)} does not sample." if direct else "."))
    if grid.by_claims:
        said.append("The failure's fault is a false claim, so any rerun with a false claim counts as wrong.")
    if any(cell.trial and cell.trial.outcome == "unjudged" for column in columns for cell in column.cells):
        said.append("Replies with no ground truth stay unclear until they are labelled. Open a cell to label it.")
    return said


def kinds(grid: Grid) -> list[str]:
    return list(dict.fromkeys(cell.kind for cell in grid.cells))


def cell_words(cell: Graded) -> str:
    return f"{_STATES[cell.state][1]} {cell.state}"


def trial_link(trial: Trial, classes: str, words: str, **attributes: str) -> Markup:
    """In a new tab: leaving this one would drop a key that was typed in the sidebar."""
    address = f"./{trial.task}?{urlencode({'trial': trial.id})}"  # relative, so that it holds behind any proxy
    return html.tag("a", classes, words, href=address, target="_blank", **attributes)


def _cell(cell: Graded, model: str, number: int) -> Markup:
    classes, trial = f"sl-rerun sl-{_STATES[cell.state][0]}", cell.trial
    if trial is None:
        return html.span(classes, cell_words(cell))
    about = trial.error or f"{OUTCOMES[trial.outcome]}: {excerpt(trial, 200)}"
    label = f"{cell.kind} {number}, {model}: {cell.state}"
    return trial_link(trial, classes, cell_words(cell), title=about, aria_label=label)


def table(grid: Grid, columns: Sequence[Column]) -> Markup:
    def row(kind: str) -> list[object]:
        about = {UNCHANGED: "The baseline", SAMPLED: f"Temperature {grid.temperature or 1:g}"}.get(kind)
        cells = (
            html.div("sl-rerun-row", *(_cell(cell, column.model, i) for i, cell in enumerate(column.of_kind(kind), 1)))
            for column in columns
        )
        return [html.div("", kind, about and html.quiet(about)), *cells]

    header: list[object] = ["Change", *(_name(grid, column.model) for column in columns)]
    return html.div("sl-reruns", html.table(header, [row(kind) for kind in kinds(grid)]))


def whole(grid: Grid, columns: Sequence[Column]) -> Markup:
    found = (html.div(f"sl-note sl-{_FINDINGS[one.reruns.finding][0]}", takeaway(grid, one)) for one in columns)
    return html.div("", *found, table(grid, columns), *map(html.quiet, [RULE, *notes(grid, columns)]))
