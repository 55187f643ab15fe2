"""A reply as a person sees it who is to label it: no model's name, no grade, and nobody else's label."""

from collections.abc import Mapping

from markupsafe import Markup

from ...grading.grade import text_of
from ...records import Mark, Trial
from ..html import SIGNS, div, quiet, span, tag, tone_of
from ..trial.reply import byline


def question(trial: Trial) -> Markup:
    return tag("div", "sl-text sl-label-question", trial.question, tabindex="0")


def _statement(number: int, words: str, mark: Mark | None, current: bool) -> Markup:
    tone = tone_of(mark.holds) if mark else "plain"
    if current:
        return tag("span", "sl-label-current", words, aria_current="true")
    if mark is None:
        return span("", words)
    return tag("mark", f"sl-{tone}", words) + tag("sup", f"sl-ref sl-{tone}", data_ref=f"{SIGNS[tone]}{number}")


def reply(trial: Trial, marks: Mapping[str, Mark], current: str | None) -> Markup:
    """Think blocks are left out: they are not graded, and they tell which model it is."""
    text, pieces = text_of(trial), list[object]()
    at = 0
    for number, claim in enumerate(trial.claims if current or marks else (), 1):
        said = claim.about[0]
        if (start := text.plain.find(said, at)) >= 0:
            pieces += [text.plain[at:start], _statement(number, said, marks.get(said), said == current)]
            at = start + len(said)
    box = tag(
        "div", "sl-reply sl-label-reply", byline(trial), div("sl-text", *pieces, text.plain[at:].rstrip()), tabindex="0"
    )
    return box + (quiet("It reached the token limit. Judge what is there.") if trial.finish == "length" else "")
