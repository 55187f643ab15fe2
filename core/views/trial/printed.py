"""A marked reply as a figure that stands alone, and its claims as data."""

from markupsafe import Markup

from ...datasets import get_dataset
from ...records import Claim, Trial
from ..html import SIGNS, Rows, chip, div, quiet, span, tone_of
from . import steps
from .doubts import signed
from .reply import marked_reply
from .words import BASES, provenance, wording

_MARKS = {
    "false": "a false claim",
    "true": "a true claim",
    "unknown": "a claim that is not settled",
    "suggested": "suggested as unsupported",
    "doubt": "the parser is unsure of these words",
}


def reply_figure(trial: Trial) -> Markup:
    """The legend names only the marks that the reply has."""
    reply = marked_reply(trial)
    keys = [chip(tone, words) for tone, words in _MARKS.items() if f'<mark class="sl-{tone}' in reply]
    forced = span("sl-quiet", "The boxed opening was forced.") if trial.prefill else None
    doubts = (quiet(f"{sign} {doubt.reason}") for doubt, sign in signed(trial).items())
    return div(
        "",
        reply,
        div("sl-chips", *keys, forced),
        div("sl-listed-claims", *(row for _, _, row in steps.claim_rows(trial)), *doubts),
        quiet(f"{' · '.join(provenance(trial))}. {BASES[trial.judged_by]}"),
    )


def _row(trial: Trial, mark: str, claim: Claim, fate: str | None = None) -> dict[str, object]:
    start, end = claim.span or (None, None)
    return {
        "trial": trial.id,
        "model": trial.model,
        "mark": mark,
        "kind": claim.kind,
        "claim": wording(trial, claim).label,
        "holds": claim.holds,
        "rests_on": "truth" if get_dataset(trial.task).proved else trial.judged_by,
        "proof": claim.proof,
        "field": claim.field,
        "start": start,
        "end": end,
        "words": getattr(trial, claim.field)[start:end] if claim.span else None,
        "probe_answer": claim.probe and claim.probe.answer,
        "control_answer": claim.control and claim.control.answer,
        "fate_in_reasoning": fate,
    }


def claim_rows(trial: Trial) -> Rows:
    for number, claim in enumerate(trial.claims, 1):
        yield _row(trial, f"{SIGNS[tone_of(claim.holds)]}{number}", claim)
    false = 0
    for thought in trial.reasoning_claims:
        false += bool(thought.fate)
        yield _row(trial, SIGNS[tone_of(thought.holds)] + f"R{false}" * bool(thought.fate), thought, thought.fate)
