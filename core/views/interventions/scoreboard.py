"""The scoreboard of mitigations."""

from collections.abc import Sequence

from markupsafe import Markup

from ...analysis.commitment import race
from ...analysis.estimates import Estimate, rate
from ...analysis.paired import Comparison
from ...analysis.scoreboard import Score, condition_label
from ..html import change_bar, div, quiet, span, table, tag
from ..results.review import bias_in_words, bounds_in_words, counts_in_words

Cell = tuple[str, str]  # the figure, and its counts and interval
KEY = (
    "Under each figure stand its counts and 95% interval. Changes are paired, question by question, with "
    "McNemar's test, and are not corrected for the number of mitigations. The snowball rate is over wrong answers; "
    "its change is over all questions. Tokens are those written, every beam, sample and draft counted."
)
_NONE: Cell = ("", "")
_BELOW = ("Need review", "Inconclusive")  # folded under the table, which has no room for them


def _signed(number: float) -> str:
    return f"{number:+.0f}".replace("-", "−") if round(number) else "0"


def _rate(estimate: Estimate) -> Cell:
    if estimate.value is None:
        return "n/a", ""
    return f"{estimate.value:.0%}", f"({estimate.fraction}; {estimate.interval})"


def _snowballs(score: Score) -> Cell:
    if bias := score.snowball_bias:
        return "{:.0%} to {:.0%}".format(*bias.reach), f"({counts_in_words(bias)})"
    return _rate(score.snowball_rate)


def cautions(score: Score) -> list[str]:
    """What its figures leave out."""
    said = []
    if score.pairs and score.against != "direct" and not score.is_baseline:
        said.append(f"Compared with: {condition_label(score.pairs[0][0])}.")
    if score.discernment and not score.unchecked:
        said.append("The run lacks guard_off on these questions, so the search's part in the change is not known.")
    if score.unread_checks:
        said.append(f"Checks with no clear verdict, which strike the step out: {score.unread_checks:,}.")
    if score.failed:
        said.append(f"Questions left out for a failed call: {len(score.failed):,}.")
    if bias := score.snowball_bias:
        said.append(bias_in_words(bias, score.snowball_rate))
    if unknown := score.snowballs.left_out - score.answers.left_out:
        biased = "" if score.is_baseline else ", which can bias the change in snowballs"
        said += (
            [] if bias and score.is_baseline else [f"Questions left out for want of a verdict{biased}: {unknown:,}."]
        )
    return said


def _change(result: Comparison) -> Cell:
    if not result.pairs:
        return "n/a", ""
    change, low, high = (100 * value for value in result.change)
    return f"{_signed(change)} points", f"({_signed(low)} to {_signed(high)}; {result.significance})"


def _tokens(score: Score) -> Cell:
    if score.tokens is None:
        return "n/a", ""
    spent, more = score.tokens
    value, low, high = (_signed(number or 0) for number in (more.value, more.low, more.high))
    return f"{spent:.0f}", "" if score.is_baseline else f"({value}; {low} to {high})"


def _review(score: Score) -> Cell:
    """A doubt on the direct prompt's side moves a change too, so a count of none may have a range."""
    rates = {"wrong": score.errors, "snowball rate": score.snowball_rate}
    reach = [
        f"{name} {bounds_in_words(one)}" for name, one in rates.items() if one.could_move and one.value is not None
    ]
    for name, result in ("errors", score.answers), ("snowballs", score.snowballs):
        if result.pairs and result.bounds and result.could_move and not score.is_baseline:
            reach.append(f"change in {name} {' to '.join(_signed(100 * end) for end in result.bounds)} points")
    if not (score.needs_review or reach):
        return _NONE
    return str(score.needs_review), f"(after review: {'; '.join(reach)})" if reach else ""


def in_words(score: Score) -> dict[str, Cell]:
    answers, paired = score.answers, not score.is_baseline
    fixed, broken = len(answers.fixed), len(answers.broken)
    return {
        "Wrong": _rate(score.errors),
        "Errors fixed": (f"{fixed} of {fixed + answers.both_wrong}", "") if paired else _NONE,
        "Right ones broken": (f"{broken} of {broken + answers.both_right}", "") if paired else _NONE,
        "Change in errors": _change(answers) if paired else _NONE,
        "No clear answer": (str(score.unclear), ""),
        "Snowball rate": _snowballs(score),
        "Change in snowballs": _change(score.snowballs) if paired else _NONE,
        "Tokens": _tokens(score),
        "Inconclusive": (str(score.inconclusive), "") if score.inconclusive else _NONE,
        "Need review": _review(score),
    }


def _discernment(gap: Estimate) -> Cell:
    (true, of_true), (false, of_false) = gap.counts
    counts = f"accepted {true:,}/{of_true:,} true steps and {false:,}/{of_false:,} false"
    if gap.value is None:
        return "n/a", f"({counts})"
    value, low, high = (_signed(100 * (number or 0)) for number in (gap.value, gap.low, gap.high))
    return f"{value} points", f"({low} to {high}; {counts})"


def search_in_words(score: Score) -> dict[str, Cell]:
    """What a guard's search spent, and what its check added. Empty for any other condition."""
    if not score.searched:
        return {}
    return {
        "Calls": (f"{score.calls:.1f}", ""),
        "Tokens read": ("n/a" if score.tokens_read is None else f"{score.tokens_read:,.0f}", ""),
        "Budget spent": (f"{score.spent_budgets:,} of {len(score.pairs):,}", ""),
        "Against guard off": _change(score.unchecked.answers) if score.unchecked else _NONE,
        "Discernment": _discernment(score.discernment) if score.discernment else _NONE,
    }


def _cell(cell: Cell, line: Markup | None = None) -> Markup | str:
    figure, detail = cell
    parts = span("sl-figure", figure), quiet(detail.strip("()")) if detail else None, line
    return div("", *parts) if figure else ""


def _searches(scores: Sequence[Score]) -> Markup:
    told = [(condition_label(score.sample), words) for score in scores if (words := search_in_words(score))]
    if not told:
        return Markup()
    rows: list[list[object]] = [[label, *map(_cell, words.values())] for label, words in told]
    return div("sl-board", table(["Search", *told[0][1]], rows)) + quiet(
        "The program runs these searches and writes their replies. Calls and tokens are means for a question. "
        "A trial that spends its budget answers as if nothing was found, and counts in the rate. Discernment is the "
        "share of true steps that the check accepted, less the share of false ones: the guard can help only above zero."
    )


def interval(result: Comparison) -> Markup | None:
    return change_bar(result.change, significant=result.p_value < 0.05) if result.pairs else None


def scoreboard(scores: Sequence[Score]) -> Markup:
    rows: list[list[object]] = []
    remarks = []
    for score in scores:
        words = in_words(score)
        said = [f"{heading}: {' '.join(cell).strip()}." for heading in _BELOW if any(cell := words.pop(heading))]
        remarks += [quiet(f"{condition_label(score.sample)}. {' '.join(said)}")] if said else []
        row: list[object] = [condition_label(score.sample)]
        for heading, cell in words.items():
            row.append(_cell(cell, interval(score.answers) if heading == "Change in errors" else None))
        rows.append(row)
    board = div("sl-board", table(["Condition", *words], rows)) + _searches(scores)
    for score in scores:
        board += quiet(f"{condition_label(score.sample)}. {' '.join(lost)}") if (lost := cautions(score)) else ""
    if not remarks:
        return board
    doubted, inconclusive = sum(s.needs_review for s in scores), sum(s.inconclusive for s in scores)
    summary = tag("summary", "", f"Trials that need review: {doubted:,}. Inconclusive: {inconclusive:,}.")
    return board + tag("details", "sl-review", summary, *remarks)


def beam_summary(score: Score) -> str | None:
    """Zhang et al.'s open question, over a run."""
    races = [race(trial.beams, trial.truth) for _, trial in score.pairs if trial.beams and trial.truth]
    behind = [one for one in races if not one.led_at_first]
    if not behind:
        return None
    alive, led = sum(one.steps_alive > 0 for one in behind), sum(one.overtook for one in behind)
    return (
        f"In {len(behind)} of {len(races)} searches, the likeliest first word was not the right one. "
        f"The right word was in the beam in {alive} of those, led at some step in {led}, "
        f"and won in {rate(sum(one.won for one in behind), len(behind))}."
    )
