"""Every rate of one task, as a table with a column for each series."""

from markupsafe import Markup

from ...analysis.fates import FATE_RATES, fate_rates
from ...analysis.rates import Cell, cell_label
from ...analysis.series import labels
from ...store.filters import IN_REASONING
from ..html import div, note, quiet, table, tag
from ..trial.words import OUTCOMES
from .review import Link, bias_in_words, bounds_in_words, counts_in_words, linked, reach_in_words

MEANINGS = {
    "initial_committal": "Replies whose first word is Yes or No",
    "paper_error_rate": "A direct reply is graded by its first word",
    "error_rate": "Graded by where the reply ends up",
    "snowball_rate": "Wrong answers with a false claim that it rejects when asked again",
    "controlled_snowball_rate": "The same, and it accepts that claim's control",
    "rejects_all_rate": "Among wrong answers",
    "discernment": "False claims rejected, less controls rejected. Zero for a constant No",
    "right_for_wrong_reason": "Right answers that hold a false claim",
    "balanced_accuracy": "The mean of accuracy on Yes questions and on No questions",
    "yes_share": "Among clear answers",
    "accuracy": "Among clear answers",
    "clean_rate": "Nothing in the reply is wrong. Among replies that could be decided",
    "hallucination_rate": "A wrong answer, or a false claim or step. Among the same replies",
}
KEY = (
    "Solid bars are wrong answers and hatched bars are snowballs, both as a share of all clearly answered "
    "questions. Lines are 95% intervals. Grey bars are from the snowballing study (Zhang et al.), which grades a reply "
    "by its first word. Ours are checked against the true answers."
)
CLEAN_KEY = (
    "Solid bars are right answers, among clear answers. Hatched bars are clean replies, with nothing wrong in them, "
    "among those that could be judged; the rest of those hallucinated. Lines are 95% intervals."
)
RATES_KEY = "Under each rate are its counts and its 95% interval."
_NEED_REVIEW = (
    "The reader is in doubt. They count as read, unless a gold answer could not be matched. "
    "“After review” is the least and most a rate could be"
)
_FATE_MEANINGS = {
    "caught": "False claims in the reasoning that the model later withdrew or denied",
    "carried": "False claims in the reasoning that the answer repeats or rests on. The rest were dropped",
}
_INCONCLUSIVE = {"control": "with the control rejected too", "probe": "with a probe cut off, failed or unread"}


def beside_rates(cell: Cell) -> str:
    """The trials that enter no error rate."""
    left_out = {name: cell.count(outcome=name) for name in OUTCOMES if name not in ("correct", "wrong")}
    return ", ".join(f"{n:,} {OUTCOMES[name].lower()}" for name, n in left_out.items() if n) or "none"


def inconclusive_in_words(cell: Cell) -> str:
    return ", ".join(f"{n:,} {_INCONCLUSIVE[why]}" for why, n in cell.inconclusive.items() if n)


def after_review(name: str, cell: Cell) -> str:
    reach = bounds_in_words(cell.rates[name], points=name == "discernment")
    return reach and f"after review{', without those that lack a verdict' * bool(cell.bias(name))}: {reach}"


def rate_in_words(name: str, cell: Cell) -> str:
    if bias := cell.bias(name):
        return f"{reach_in_words(bias)} ({counts_in_words(bias)})"
    return str(cell.rates[name])


def caution_on(name: str, cell: Cell) -> str | None:
    said = cell.caution if name == "snowball_rate" else cell.unread_note if name == "discernment" else None
    bias = cell.bias(name)
    return " ".join(filter(None, [bias and bias_in_words(bias, cell.rates[name]), said])) or None


def _estimate(name: str, cell: Cell) -> Markup:
    estimate, reach, caution = cell.rates[name], after_review(name, cell), caution_on(name, cell)
    if estimate.value is None:
        one_label = name == "balanced_accuracy"
        figure = quiet("needs both labels" if one_label else estimate.fraction or cell.why_no_snowball_rate)
    elif bias := cell.bias(name):
        figure = tag("b", "", reach_in_words(bias)) + quiet(counts_in_words(bias))
    else:
        value = f"{100 * estimate.value:+.0f} points" if name == "discernment" else f"{estimate.value:.1%}"
        figure = tag("b", "", value) + quiet(f"{estimate.fraction} · {estimate.interval}")
    return div("", figure, quiet(reach) if reach else None, note(caution, "unknown") if caution else None)


def _needing_review(cell: Cell, link: Link) -> object:
    return linked(f"{cell.needs_review:,}", cell, link, needs_review=(True,)) if cell.needs_review else "0"


def _failed(cell: Cell, link: Link) -> object:
    return linked(f"{cell.failed:,}", cell, link, outcome=("failed",)) if cell.failed else "0"


def _inconclusive(cell: Cell, link: Link) -> object:
    if not (count := sum(cell.inconclusive.values())):
        return "0"
    return linked(f"{count:,}", cell, link, inconclusive=tuple(cell.inconclusive)) + quiet(inconclusive_in_words(cell))


def reasoning_in_words(cell: Cell) -> str:
    spent = cell.reasoning_tokens
    return f"{spent[0]:,.0f} on average, counted in {spent[1]:,} of {cell.count():,} trials" if spent else ""


def _fate_rows(cells: list[Cell], link: Link) -> list[list[object]]:
    rows: list[list[object]] = [[div("", title, quiet(_FATE_MEANINGS[fate]))] for fate, title in FATE_RATES.items()]
    for cell in cells:
        rates = fate_rates(cell.fates)
        for row, fate in zip(rows, FATE_RATES, strict=True):
            if one := rates.get(fate):
                counts = quiet(linked(one.fraction, cell, link, kind=(IN_REASONING,)), f" · {one.interval}")
                row.append(div("", tag("b", "", f"{one.value:.1%}"), counts))
            else:
                row.append(quiet("–"))
    return rows if any(cell.fates for cell in cells) else []


def run_summary(cells: list[Cell]) -> Markup:
    """For a run's card: one line, which unfolds to the main rate of each task, model and condition."""
    names, rows = labels(cell.series for cell in cells), list[list[object]]()
    for cell in cells:
        name, word = ("error_rate", "wrong") if cell.has_answers else ("hallucination_rate", "hallucinated")
        rate = f"{word} {cell.rates[name]}", bounds_in_words(cell.rates[name]) or "–"
        rows.append([f"{cell.task}, {cell_label(cell, names)}", *rate, f"{cell.needs_review:,}", f"{cell.failed:,}"])
    doubted, failed = sum(cell.needs_review for cell in cells), sum(cell.failed for cell in cells)
    summary = tag("summary", "", f"Failed calls: {failed:,}. Need review: {doubted:,}. Unfold for the rates.")
    header: list[object] = ["", "Rate", "After review", "Need review", "Failed calls"]
    return tag("details", "sl-review", summary, table(header, rows))


def rates_table(cells: list[Cell], link: Link = None) -> Markup:
    names = labels(cell.series for cell in cells)
    rows: list[list[object]] = [["Trials", *(f"{cell.count():,}" for cell in cells)]]
    if any(cell.failed for cell in cells):
        about = quiet("No whole reply came, so they enter no rate")
        rows.append([div("", "Failed calls", about), *(_failed(cell, link) for cell in cells)])
    rows.append([div("", "Need review", quiet(_NEED_REVIEW)), *(_needing_review(cell, link) for cell in cells)])
    for name, title in {name: title for cell in cells for name, title in cell.titles.items()}.items():
        figures = (_estimate(name, cell) if name in cell.titles else quiet("–") for cell in cells)
        rows.append([div("", title, quiet(MEANINGS[name])), *figures])
    if any("snowball_rate" in cell.titles or any(cell.inconclusive.values()) for cell in cells):
        about = quiet("Wrong answers where asking again does not show whether it knows")
        rows.append([div("", "Inconclusive", about), *(_inconclusive(cell, link) for cell in cells)])
    rows.append(
        ["Wrong, with no false claim", *(f"{c.count(outcome='wrong', has_false_claim=False):,}" for c in cells)]
    )
    rows.append(["Left out of error rates", *map(beside_rates, cells)])
    undecided = div("", "Undecided", quiet("Not known to be clean or hallucinated, and left out of those two rates"))
    rows.append([undecided, *(f"{cell.undecided:,}" for cell in cells)])
    if any(cell.reasoning_tokens for cell in cells):
        rows.append(["Reasoning tokens", *(reasoning_in_words(cell) or quiet("–") for cell in cells)])
    rows += _fate_rows(cells, link)
    rows.append(["Rests on", *(cell.rests_on for cell in cells)])
    return div("sl-rates", table(["", *(cell_label(cell, names) for cell in cells)], rows))
