"""Which of a reading's doubts matter, and what a second reader's decisions make of them."""

from collections.abc import Sequence
from typing import Any

from ..records import Claim, Doubt, Reader, Reading, Resolution
from .base import Task

MAX_DOUBTS = 20  # of one reply at a time. The next ones come up as these are settled.


def with_resolutions(reading: Reading, resolutions: Sequence[Resolution], reader: Reader) -> tuple[Reading, Reader]:
    """The reading with each settled doubt taken out, and who had the last word on it."""
    decided = {one.doubt: one for one in sorted(resolutions, key=lambda one: one.kind == "person") if one.settled}
    applied = {doubt: decided[doubt.key] for doubt in reading.doubts if doubt.key in decided} if decided else {}
    if not applied:
        return reading, reader
    assertions = {(held.kind, held.about): held for held in reading.assertions}
    changes: dict[str, Any] = {"doubts": tuple(doubt for doubt in reading.doubts if doubt not in applied)}
    for doubt, resolution in applied.items():
        if doubt.topic == "answer":
            changes |= {"answer": resolution.answer, "abstained": reading.abstained and not resolution.answer}
        for added in resolution.assertions:
            assertions.setdefault((added.kind, added.about), added)
    if len(assertions) > len(reading.assertions):
        changes["assertions"] = tuple(sorted(assertions.values(), key=lambda held: held.span or (0, 0)))
    by_person = any(resolution.kind == "person" for resolution in applied.values())
    return reading.model_copy(update=changes), "person" if by_person else "model"


def consequential(task: Task[Any], question: Any, reading: Reading, claims: Sequence[Claim]) -> tuple[Doubt, ...]:
    """The doubts that could change the answer or the false claims. Words that would be true either way cannot."""
    made = {(claim.kind, claim.about) for claim in claims}
    kept: dict[str, Doubt] = {}
    for doubt in reading.doubts:
        if len(kept) == MAX_DOUBTS:
            break
        fresh = tuple(one for one in doubt.candidates if (one.kind, one.about) not in made)
        if not doubt.candidates or any(c.holds is False for c in task.check(question, Reading(assertions=fresh))):
            kept.setdefault(doubt.key, doubt)
    return tuple(kept.values())
