"""The false claims of a trial's reasoning, in words."""

from collections import Counter

from markupsafe import Markup

from ...records import Fate, ReasoningClaim, Trial
from ..html import SIGNS, div, quiet, span, tag
from .statements import MOST_CLAIMS
from .words import wording

FATES: dict[Fate, str] = {"caught": "caught", "carried": "carried into the answer", "dropped": "dropped"}


def false_in_reasoning(trial: Trial) -> list[tuple[str, ReasoningClaim, str]]:
    """Each with its sign, which differs from those of the reply's claims, and its fate."""
    false = [(claim, FATES[claim.fate]) for claim in trial.reasoning_claims if claim.fate][:MOST_CLAIMS]
    return [(f"{SIGNS['false']}R{number}", claim, fate) for number, (claim, fate) in enumerate(false, 1)]


def fates_in_words(trial: Trial) -> str:
    counts = Counter(claim.fate for claim in trial.reasoning_claims if claim.fate)
    fates = ", ".join(f"{counts[fate]:,} {words}" for fate, words in FATES.items() if counts[fate])
    return fates and f"{counts.total():,} false claim{'s' * (counts.total() > 1)}: {fates}"


def reasoning_rows(trial: Trial) -> Markup | None:
    rows = [
        div(
            "sl-claim sl-false",
            span("sl-sign", sign),
            div("", tag("b", "", wording(trial, claim).label), " ", span("sl-word", fate), quiet(claim.proof)),
        )
        for sign, claim, fate in false_in_reasoning(trial)
    ]
    summary = tag("summary", "", f"In its reasoning, counted apart, {fates_in_words(trial)}")
    return tag("details", "sl-thinking", summary, *rows) if rows else None
