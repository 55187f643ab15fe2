"""Zhang et al.'s figures 2 to 4 and tables 6 to 11, in Plotly, with our runs beside their counts."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from statistics import mean
from textwrap import wrap
from typing import NamedTuple

import plotly.graph_objects as go
from markupsafe import Markup

from ...analysis.estimates import Estimate
from ...analysis.rates import Cell, cell_label
from ...analysis.series import Series, labels
from ...analysis.shares import Bias
from ...analysis.zhang import Published, published
from ...conditions import name_of
from ...datasets import DATASETS, snowball_tasks, title_of
from .. import html
from ..html import Rows, div, quiet
from .bars import CLEAR, Bars, paired_bars
from .rates import caution_on
from .review import counts_in_words, reach_in_words

_WRONG, _SNOWBALL, _PAPER, _RULE = "#f87171", "#7c3aed", "#94a3b8", "rgba(128,140,160,0.3)"
_RIGHT, _CLEAN = "#4ade80", "#15803d"
TABLE_KEY = (
    "Each cell has a rate, its counts and its 95% interval. "
    "Errors are graded as in the paper: a direct reply by its first word. Snowballs are among wrong answers. "
    "Ours rest on ground truth."
)


class Slice(NamedTuple):
    """Which conditions a figure or a table shows, of ours and of the paper's."""

    title: str
    ours: Callable[[Series], bool]
    papers: Callable[[Published], bool]


def _plain(one: Series | Published) -> bool:
    return one.style == "direct" and not one.temperature


def _direct(one: Series | Published) -> bool:
    return one.style == "direct"


def _sampled(one: Series) -> bool:
    return name_of(one.style) in ("direct", "temperature")


def _stepwise(one: Series | Published) -> bool:
    return one.style == "step_by_step"


def _by_prompt(one: Series | Published) -> bool:
    return _plain(one) or _stepwise(one)


FIGURES = {
    2: Slice("Wrong answers, and how many of them snowballed", lambda one: _direct(one) or _stepwise(one), _plain),
    3: Slice("Direct, against step by step", _by_prompt, _by_prompt),
    4: Slice("By temperature", _sampled, _direct),
}
TABLES = {
    6: Slice("Errors, direct prompt", _plain, _plain),
    7: Slice("Snowballs among errors, direct prompt", _plain, _plain),
    8: Slice("Errors, step by step", _stepwise, _stepwise),
    9: Slice("Snowballs among errors, step by step", _stepwise, _stepwise),
    10: Slice("Errors, by temperature", _sampled, _direct),
    11: Slice("Snowballs among errors, by temperature", _sampled, _direct),
}


def plain_text(words: str) -> str:
    """Plotly reads tags and links in any label, and templates in a hover."""
    return escape(words, quote=False).replace("%{", "%\u200b{")


def _paper_label(row: Published) -> str:
    return f"{Series(None, row.model, None, row.style, row.temperature).label} (Zhang et al.)"


@dataclass(frozen=True)
class Bar:
    label: str
    errors: Estimate
    snowballs: Estimate  # among errors
    share: Estimate  # snowballs among all questions
    cell: Cell | None = None  # None for the paper's
    notes: tuple[str, ...] = ()


def _failed(cell: Cell | None) -> str:
    return f" · {cell.failed:,} failed" if cell and cell.failed else ""


def _cautions(name: str, cell: Cell) -> str:
    failed = f"Failed calls, which enter no rate: {cell.failed:,} of {cell.count():,}." if cell.failed else None
    return " ".join(filter(None, [failed, caution_on(name, cell)]))


def tasks_to_show(cells: list[Cell]) -> list[str]:
    """The snowball tasks that have published counts, or trials here."""
    ours = {cell.task for cell in cells}
    return [task for task in snowball_tasks() if task in ours or DATASETS[task].published_counts]


def bars(figure: int, task: str, cells: list[Cell]) -> list[Bar]:
    chosen, names = FIGURES[figure], labels(cell.series for cell in cells)
    found = []
    notes: tuple[str, ...]
    for cell in cells:
        if cell.task == task and chosen.ours(cell.series):
            rates, label = cell.rates, names[cell.series]
            notes = (f"{label}: {said}",) if (said := _cautions("snowball_rate", cell)) else ()
            found.append(Bar(label, rates["error_rate"], rates["snowball_rate"], rates["snowball_share"], cell, notes))
    for row in filter(chosen.papers, published(task)):
        notes = tuple(filter(None, (row.misprint(task, measure) for measure in ("error", "snowball"))))
        found.append(
            Bar(_paper_label(row), row.error_rate(task), row.snowball_rate(task), row.snowball_share(task), None, notes)
        )
    return found


def bar_figure(rows: list[Bar]) -> go.Figure:
    """Trace 0 is the wrong answers and trace 1 the snowballs; a point's index is its bar's."""
    captions = []
    for bar in rows:
        snowballs = f"{bar.snowballs.fraction}{'' if _failed(bar.cell) else ' of those'} snowballed"
        if bar.cell and not bar.snowballs.counts:
            snowballs = bar.cell.why_no_snowball_rate
        elif bias := bar.cell and bar.cell.bias("snowball_rate"):
            snowballs = f"{counts_in_words(bias)} snowballed"
        counts = f"{bar.errors.fraction} wrong{_failed(bar.cell)} · {snowballs}"
        captions.append(f"<b>{plain_text(bar.label)}</b>{' †' if bar.notes else ''}<br>{counts}")
    wrong, snowballed = ([ours if bar.cell else _PAPER for bar in rows] for ours in (_WRONG, _SNOWBALL))
    return paired_bars(
        captions,
        Bars("Wrong", [bar.errors for bar in rows], wrong),
        Bars("Snowballed", [bar.share for bar in rows], snowballed),
        [bar.cell is not None for bar in rows],
    )


def bar_rows(task: str, rows: list[Bar]) -> Rows:
    for bar in rows:
        rates = {"error_rate": bar.errors, "snowball_share": bar.share, "snowball_rate": bar.snowballs}
        for name, estimate in rates.items():
            about = {"failed": bar.cell and bar.cell.failed, "note": " ".join(bar.notes)}
            yield {"task": task, "series": bar.label, "measure": name, **estimate.as_row(), **about}


def clean_rows(cells: list[Cell]) -> Rows:
    names = labels(cell.series for cell in cells)
    for cell in cells:
        for name in ("accuracy", "clean_rate") if cell.has_answers else ("clean_rate",):
            about = {"failed": cell.failed, "undecided": cell.undecided, "rests_on": cell.rests_on}
            measure = {"measure": name, **cell.rates[name].as_row()}
            yield {"task": cell.task, "series": cell_label(cell, names), **measure, **about}


def clean_figure(cells: list[Cell]) -> go.Figure:
    """One task. Trace 0 is the right answers and trace 1 the clean replies; a point's index is its cell's."""
    names, captions = labels(cell.series for cell in cells), []
    for cell in cells:
        right = f"{cell.rates['accuracy'].fraction} right · " if cell.has_answers else ""
        counts = f"{right}{cell.rates['clean_rate'].fraction} clean · {cell.undecided:,} undecided{_failed(cell)}"
        captions.append(f"<b>{plain_text(cell_label(cell, names))}</b><br>{counts} · by {cell.rests_on}")
    right_colours, clean_colours = ([_PAPER if c.baseline else ours for c in cells] for ours in (_RIGHT, _CLEAN))
    return paired_bars(
        captions,
        Bars("Answer right", [cell.rates["accuracy"] for cell in cells], right_colours),
        Bars(cells[0].titles["clean_rate"], [cell.rates["clean_rate"] for cell in cells], clean_colours),
        [True] * len(cells),
    )


class _Entry(NamedTuple):
    estimate: Estimate | None = None
    note: str | None = None
    bias: Bias | None = None
    failed: str = ""

    def __str__(self) -> str:
        estimate, marks = self.estimate, f"{' †' * bool(self.note)}{self.failed}"
        if estimate is None:
            return "–<br> "
        if self.bias:
            return f"<b>{reach_in_words(self.bias)}</b>{marks}<br>{counts_in_words(self.bias)}"
        if estimate.value is None:
            return f"{estimate.fraction or 'not known'}{marks}<br> "
        return f"<b>{estimate.value:.1%}</b>{marks}<br>{estimate.fraction}; {estimate.interval}"


def _ours(name: str, cell: Cell, label: str) -> _Entry:
    said = _cautions(name, cell)
    return _Entry(cell.rates[name], said and f"{label}, {cell.task}: {said}", cell.bias(name), _failed(cell))


def _average(entries: list[_Entry]) -> str:
    """A range, where one of its parts is."""
    ends = [
        bias.reach if bias else (estimate.value, estimate.value)
        for estimate, _, bias, _ in entries
        if estimate and estimate.value is not None
    ]
    if not ends:
        return "–"
    means = " to ".join(dict.fromkeys(f"{mean(end):.1%}" for end in zip(*ends, strict=True)))
    return f"<b>{means}</b><br>of {len(ends)} task{'s' * (len(ends) > 1)}"


def rate_in(table: int) -> str:
    return "snowball_rate" if table % 2 else "paper_error_rate"


def _entries(number: int, cells: list[Cell]) -> tuple[list[str], list[tuple[str, list[_Entry]]]]:
    """The tasks, and a row for each series."""
    chosen, errors = TABLES[number], number % 2 == 0
    tasks = tasks_to_show([cell for cell in cells if chosen.ours(cell.series)])
    rows: list[tuple[str, list[_Entry]]] = []
    for series, label in labels(
        cell.series for cell in cells if cell.on_snowball_task and chosen.ours(cell.series)
    ).items():
        mine = {cell.task: cell for cell in cells if cell.series == series}
        rows.append((label, [_ours(rate_in(number), mine[t], label) if t in mine else _Entry() for t in tasks]))
    for row in filter(chosen.papers, published()):
        measure, name = (row.error_rate, "error") if errors else (row.snowball_rate, "snowball")
        entries = [_Entry(measure(t), row.misprint(t, name)) if t in row.tasks else _Entry() for t in tasks]
        rows.append((_paper_label(row), entries))
    return tasks, rows


def paper_table(number: int, cells: list[Cell]) -> Markup:
    """As `table_figure`, in HTML. An entry's words are made of numbers and our own tags alone."""
    tasks, rows = _entries(number, cells)
    body: list[list[object]] = [[label, *(Markup(str(e)) for e in row), Markup(_average(row))] for label, row in rows]
    notes = [quiet(f"† {entry.note}") for _, row in rows for entry in row if entry.note]
    return div("", html.table(["Model", *map(title_of, tasks), "Average"], body), quiet(TABLE_KEY), *notes)


def table_rows(number: int, cells: list[Cell]) -> Rows:
    tasks, rows = _entries(number, cells)
    for label, entries in rows:
        for task, (estimate, note, _, _) in zip(tasks, entries, strict=True):
            if estimate:
                yield {"task": task, "series": label, "measure": rate_in(number), **estimate.as_row(), "note": note}


def table_figure(number: int, cells: list[Cell]) -> tuple[go.Figure, list[str]]:
    """The table, and the notes that its daggers point to. Averages are plain means over tasks, as the paper's are."""
    tasks, rows = _entries(number, cells)
    body = []
    for label, entries in rows:
        name = "<br>".join(plain_text(line) for line in wrap(label, 44, max_lines=2, placeholder="…"))
        body.append([name, *map(str, entries), _average(entries)])
    look = {"align": "left", "fill": {"color": CLEAR}, "line": {"color": _RULE}, "font": {"size": 14}}
    table = go.Table(
        columnwidth=[2.2, *[1.3] * len(tasks), 1.1],
        header={"values": ["Model", *(title_of(task) for task in tasks), "Average"], "height": 32, **look},
        cells={"values": list(zip(*body, strict=True)), "height": 52, **look},
    )
    layout = {
        "template": "none",
        "height": 54 * len(body) + 44,
        "margin": dict.fromkeys("lrtb", 2),
        "paper_bgcolor": CLEAR,
    }
    return go.Figure(table, layout), [entry.note for _, entries in rows for entry in entries if entry.note]
