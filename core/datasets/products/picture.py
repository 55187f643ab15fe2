"""The first slip and each later step that carries it, beside a ball that grows from step to step."""

from markupsafe import Markup

from ...grading.examples import question_of
from ...records import Claim, Example
from ...views.html import chip, div, quiet, span, tag
from ...views.trial.steps import truth_line
from .lineage import Step, steps

_SHOWN = 3  # steps at each end of a long working. Those between fold away
_ROLES = {
    "origin": ("false", "First slip"),
    "slip": ("false", "Another slip"),
    "inherited": ("snowball", "Right on a wrong value"),
    "restated": ("false", "Repeats the wrong value"),
}


def _digits(step: Step) -> Markup:
    """The stated result, with each digit marked that differs from the one due in its place."""
    if not step.right.isdigit():
        return span("", step.right)
    due = str(step.due).rjust(len(step.right))[-len(step.right) :]
    return span(
        "", *(ours if ours == right else tag("b", "", ours) for ours, right in zip(step.right, due, strict=True))
    )


def _row(step: Step, rolled: float) -> Markup:
    """`rolled` goes from 0 at the first slip to 1 at the last step."""
    tone, words = _ROLES[step.role]
    width = 1.2 + 2.6 * rolled
    ball = tag("span", "", style=f"width:{width:.2f}rem;height:{width:.2f}rem", aria_hidden="true")
    error = int(abs(step.stated - step.due))
    off = f"{error:,}" if error < 10**12 else f"a number of {len(str(error))} digits"
    said = div("sl-equation", f"{step.left} = ", _digits(step))
    due = quiet(f"With no slip: {step.due}. It is off by {off}." if error else "Its errors cancel.")
    return div(f"sl-rolling sl-{tone}", div("sl-ball", ball), div("", chip(tone, words), said, due))


def _snowball(rolling: list[Step]) -> Markup:
    rows = [_row(step, i / max(2, len(rolling) - 1)) for i, step in enumerate(rolling)]
    if len(rows) > 2 * _SHOWN + 1:
        between = rows[_SHOWN:-_SHOWN]
        rows[_SHOWN:-_SHOWN] = [tag("details", "", tag("summary", "", f"{len(between)} more steps"), *between)]
    return div("sl-picture", *rows, quiet("Wrong digits are underlined. The ball grows with each step that is off."))


def drawing(example: Example, claims: tuple[Claim, ...]) -> Markup:
    question = question_of(example)
    if rolling := [step for step in steps(question, claims) if step.role != "sound"]:
        return _snowball(rolling) + truth_line(example)
    asked = div("sl-equation", " × ".join(map(str, question)))
    checked = quiet("Every equation that was found in the working is right.") if claims else None
    return div("sl-picture", asked, checked) + truth_line(example)
