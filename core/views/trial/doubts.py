"""Doubts and their resolutions, as rows beside the claims."""

from collections.abc import Iterable
from string import ascii_uppercase

from markupsafe import Markup

from ...analysis.series import short_name
from ...grading.review import decided
from ...records import Assertion, Doubt, Resolution, Trial
from ..html import SIGNS, div, quiet, span, tag
from .words import answer_name, wording

_LONGEST_QUOTE = 200


def _place(doubt: Doubt) -> tuple[bool, str, tuple[int, int]]:
    return doubt.topic != "answer", doubt.field, doubt.span or (0, 0)


def signed(trial: Trial) -> dict[Doubt, str]:
    """Each open doubt's sign. Claims have numbers, so doubts have letters."""
    in_order = zip(sorted(trial.doubts, key=_place), ascii_uppercase, strict=False)
    return {doubt: SIGNS["doubt"] + letter for doubt, letter in in_order}


def listed(trial: Trial) -> list[tuple[Doubt, Resolution | None]]:
    """Open and settled doubts in the reply's order, so that settling one moves no row."""
    return sorted([*((doubt, None) for doubt in signed(trial)), *decided(trial)], key=lambda pair: _place(pair[0]))


def _reader(resolution: Resolution) -> str:
    return "a person" if resolution.kind == "person" else short_name(resolution.by)


def readers(trial: Trial) -> str:
    """Who read the reply, where the rules did not read it alone."""
    if trial.correction:
        return "corrected by a person"
    names = " and ".join(dict.fromkeys(_reader(resolution) for _, resolution in decided(trial)))
    lister = f"listed by {short_name(trial.extractor or '')}" if trial.extraction else ""
    return " · ".join(filter(None, [lister, names and f"doubts settled by {names}"]))


def _quote(trial: Trial, doubt: Doubt) -> str:
    words = " ".join(getattr(trial, doubt.field)[slice(*doubt.span or (0, 0))].split())
    if not words:
        return ""
    cut = words if len(words) <= _LONGEST_QUOTE else f"{words[:_LONGEST_QUOTE]}…"
    return f"“{cut}”{' (in its reasoning)' * (doubt.field == 'reasoning')}"


def _labels(trial: Trial, assertions: Iterable[Assertion]) -> str:
    return "; ".join(wording(trial, one).label for one in assertions).removesuffix(".")


def _decision(trial: Trial, doubt: Doubt, resolution: Resolution) -> str:
    if resolution.right is not None:
        read = "the gold answer" if resolution.right else "a wrong answer"
    elif resolution.answer_text:
        read = f"the answer “{resolution.answer_text}”"
    elif doubt.topic == "answer":
        read = f"the answer {answer_name(trial, resolution.answer)}" if resolution.answer else "no clear answer"
    else:
        read = f"a claim: {_labels(trial, resolution.assertions)}" if resolution.assertions else "no claim"
    return f"Read by {_reader(resolution)} as {read}."


def _by_models(trial: Trial, doubt: Doubt, counting: Resolution | None) -> Iterable[Markup]:
    """What each model that was asked made of the doubt, with its own words folded away."""
    key = counting.doubt if counting else doubt.key
    for one in trial.resolutions:
        if (one.doubt, one.kind) != (key, "model"):
            continue
        if not one.settled:
            summary = f"{_reader(one)} was asked, and its reply decides nothing."
        elif one == counting:
            summary = f"What {_reader(one)} replied"
        else:
            summary = f"Overruled. {_decision(trial, doubt, one)}"
        if one.exchange:
            yield tag("details", "sl-quiet", tag("summary", "", summary), div("sl-text", one.exchange.response))
        elif one != counting:
            yield quiet(summary)


def row(trial: Trial, doubt: Doubt, resolution: Resolution | None) -> Markup:
    title = ": ".join(filter(None, ["The answer" * (doubt.topic == "answer"), _quote(trial, doubt)])) or "The reply"
    if resolution:
        last = _decision(trial, doubt, resolution)
    else:
        last = f"As a claim: {_labels(trial, doubt.candidates)}." if doubt.candidates else ""
    words = div(
        "",
        tag("b", "", title),
        " ",
        span("sl-word", "settled" if resolution else "in doubt"),
        quiet(doubt.reason),
        quiet(last) if last else None,
        *_by_models(trial, doubt, resolution),
    )
    return div("sl-claim sl-doubt", span("sl-sign", "" if resolution else signed(trial)[doubt]), words)


def open_rows(trial: Trial) -> Markup:
    """For a reply that is shown without its Claims step."""
    return Markup().join(row(trial, doubt, None) for doubt in signed(trial))
