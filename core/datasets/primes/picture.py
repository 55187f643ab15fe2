"""Each claimed division, with its remainder."""

from markupsafe import Markup

from ...grading.examples import question_of
from ...records import Claim, Example
from ...views.html import SIGNS, div, quiet, span, tag, tone_of
from ...views.trial.steps import truth_line
from .arithmetic import prime_factors


def _division(n: int, divisor: int) -> Markup:
    quotient, left = divmod(n, divisor)
    tone = tone_of(left == 0)
    # The last, unfilled group: a cell for each unit where they are few enough to count.
    if divisor <= 60:
        group = div("sl-cells", *(span("sl-on" if i < left or not left else "") for i in range(divisor)))
    else:
        group = div(
            "sl-cells",
            tag("span", "sl-on sl-share", style=f"width:{100 * left / divisor if left else 100:.1f}%"),
            span(""),
        )
    words = f"{left} left over: the last group has {left} of {divisor}" if left else "Nothing is left over"
    sum_ = div("sl-sum", f"{n} = {divisor} × {quotient}", tag("b", "", f" + {left}") if left else None)
    return div(f"sl-division sl-{tone}", sum_, group, quiet(f"{SIGNS[tone]} {words}"))


def _divisions(n: int, claims: tuple[Claim, ...]) -> Markup:
    named = sorted((claim for claim in claims if claim.kind == "factor"), key=lambda claim: bool(claim.holds))
    if named:
        return div("sl-picture", *(_division(n, int(claim.about[0].replace(",", ""))) for claim in named[:3]))
    factors = prime_factors(n)
    return div("sl-picture", div("sl-big", n), _division(n, factors[0]) if len(factors) > 1 else None)


def drawing(example: Example, claims: tuple[Claim, ...]) -> Markup:
    return _divisions(question_of(example), claims) + truth_line(example)
