"""Which of a reading's doubts matter, and what a second reader's decisions make of them."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..datasets.base import Dataset
from ..records import Assertion, Claim, Doubt, Reader, Reading, Resolution

MAX_DOUBTS = 20  # of one reply at a time. The next ones come up as these are settled.


def in_force(doubts: Sequence[Doubt], resolutions: Sequence[Resolution]) -> dict[str, Resolution]:
    """The decision that counts for each doubt's key.

    A person's outranks a model's. A claim or an answer that a person gave lasts even when a newer reader no longer has
    the doubt.
    """
    keys = {doubt.key for doubt in doubts}
    return {
        one.doubt: one
        for one in sorted(resolutions, key=lambda one: one.kind == "person")
        if one.settled and (one.doubt in keys or (one.kind == "person" and (one.assertions or one.doubt == "answer")))
    }


def adding(reading: Reading, added: Iterable[Assertion]) -> Reading:
    """The reading with those of these assertions that it lacks, each at its place in the reply."""
    held = {(one.kind, one.about) for one in reading.assertions}
    fresh = {(one.kind, one.about): one for one in added if (one.kind, one.about) not in held}
    if not fresh:
        return reading
    assertions = sorted((*reading.assertions, *fresh.values()), key=lambda one: one.span or (0, 0))
    return reading.model_copy(update={"assertions": tuple(assertions)})


def answer_changes(reading: Reading, said: Resolution) -> dict[str, Any]:
    """To call an answer right or wrong leaves its words as they were read."""
    written = said.answer_text or (None if said.right is None else reading.answer_text)
    abstained = reading.abstained and not (said.answer or written) and said.right is None
    return {"answer": said.answer, "answer_text": written, "right": said.right, "abstained": abstained}


def with_resolutions(reading: Reading, resolutions: Sequence[Resolution], reader: Reader) -> tuple[Reading, Reader]:
    """The reading with each settled doubt taken out, and who had the last word on it."""
    applied = in_force(reading.doubts, resolutions) if resolutions else {}
    if not applied:
        return reading, reader
    changes: dict[str, Any] = {"doubts": tuple(doubt for doubt in reading.doubts if doubt.key not in applied)}
    if said := applied.get("answer"):
        changes |= answer_changes(reading, said)
    reading = adding(reading.model_copy(update=changes), (new for one in applied.values() for new in one.assertions))
    return reading, "person" if any(one.kind == "person" for one in applied.values()) else "model"


def _false(claims: Iterable[Claim]) -> set[tuple[str, tuple[str, ...]]]:
    return {(claim.kind, claim.about) for claim in claims if claim.holds is False}


def consequential(task: Dataset[Any], question: Any, reading: Reading, claims: Sequence[Claim]) -> tuple[Doubt, ...]:
    """The doubts that could change the answer or the false claims.

    Words that would be true can do so only through the other claims, as a listed flight closes a gap in a route.
    """
    made = {(claim.kind, claim.about) for claim in claims}
    kept: dict[str, Doubt] = {}
    harmless: list[Doubt] = []
    for doubt in reading.doubts:
        if len(kept) == MAX_DOUBTS:
            break
        fresh = tuple(one for one in doubt.candidates if (one.kind, one.about) not in made)
        if not doubt.candidates or _false(task.check(question, Reading(assertions=fresh))):
            kept.setdefault(doubt.key, doubt)
        elif fresh:
            harmless.append(doubt)
    if harmless:
        with_them = adding(reading, (one for doubt in harmless for one in doubt.candidates))
        if _false(task.check(question, with_them)) != _false(claims):
            kept |= {doubt.key: doubt for doubt in harmless if doubt.key not in kept}
    return tuple(kept.values())[:MAX_DOUBTS]


def beyond_doubt(task: Dataset[Any], claims: Sequence[Claim], doubts: Sequence[Doubt]) -> tuple[Claim, ...]:
    """A fault of the claims taken together, such as a gap in a route, waits until we know what they all are."""
    waits = any(doubt.topic == "claim" for doubt in doubts)
    return tuple(claim for claim in claims if claim.kind in task.kinds or not waits)
