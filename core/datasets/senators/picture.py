"""A senator's record beside what the reply claims."""

from markupsafe import Markup

from ...grading.examples import question_of
from ...records import Claim, Example
from ...views.html import chip, div, quiet, table, tone_of
from ...views.trial.steps import truth_line
from .dataset import schooling
from .names import bearers
from .question import Pair
from .table import AS_OF, Senator, alumni, by_state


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


def _records(pair: Pair, claims: tuple[Claim, ...]) -> Markup:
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


def drawing(example: Example, claims: tuple[Claim, ...]) -> Markup:
    return _records(question_of(example), claims) + truth_line(example)
