"""The division and its remainder; the senator's record beside the claim. The flight graph has its own file."""

from markupsafe import Markup

from ..datasets.primes.arithmetic import prime_factors
from ..datasets.senators.dataset import schooling
from ..datasets.senators.names import bearers
from ..datasets.senators.question import Pair
from ..datasets.senators.table import AS_OF, Senator, alumni, by_state
from ..records import Claim
from .html import SIGNS, chip, div, quiet, span, table, tag, tone_of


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


def divisions(n: int, claims: tuple[Claim, ...]) -> Markup:
    named = sorted((claim for claim in claims if claim.kind == "factor"), key=lambda claim: bool(claim.holds))
    if named:
        return div("sl-picture", *(_division(n, int(claim.about[0].replace(",", ""))) for claim in named[:3]))
    factors = prime_factors(n)
    return div("sl-picture", div("sl-big", n), _division(n, factors[0]) if len(factors) > 1 else None)


def _record(name: str, claims: list[Claim], pair: Pair) -> Markup:
    found = bearers(name, pair.state)
    rows: list[list[object]] = []
    for claim in claims:
        state = claim.kind == "senator_state"
        real = [senator.served if state else schooling(senator) for senator in found[:4]]
        claimed = chip(tone_of(claim.holds), claim.about[1])
        rows.append(["State" if state else "College", claimed, "; or ".join(real) or "no senator of this name"])
    title = name if len(found) < 2 else f"{name} (ambiguous: {len(found)} senators)"
    return div("", div("sl-sum", title), table(["", "The reply", "The record"], rows))


def _roll(senators: list[Senator]) -> Markup:
    return table(["Senator", "Served", "Schooling"], [[s.name, s.served, schooling(s)] for s in senators[:4]])


def records(pair: Pair, claims: tuple[Claim, ...]) -> Markup:
    names = list(dict.fromkeys(claim.about[0] for claim in claims))[:3]
    parts = [_record(name, [claim for claim in claims if claim.about[0] == name], pair) for name in names]
    if not parts:
        found = alumni(*pair)
        latest = sorted(by_state()[pair.state], key=lambda senator: senator.years[-1:], reverse=True)
        fitting = found["degree"] + found["attended"]
        parts = [
            quiet("Those who studied there" if fitting else f"{pair.state}'s latest senators"),
            _roll(fitting or latest),
        ]
    source = f"Biographical Directory of the US Congress, {AS_OF}. A term may start or end partway through a Congress."
    return div("sl-picture", *parts, quiet(source))
