"""Labels on a reply, under paper 2's protocol: it is clean only when two people say so. People outrank a model."""

from collections.abc import Sequence
from typing import NamedTuple

from ..records import Basis, Claim, Label


class Ruling(NamedTuple):
    clean: bool | None
    basis: Basis
    labels: tuple[Label, ...]  # those that it rests on


def with_label(labels: Sequence[Label], label: Label) -> tuple[Label, ...]:
    """A judge's new label takes the place of their old one."""
    return (*(held for held in labels if (held.kind, held.by.casefold()) != (label.kind, label.by.casefold())), label)


def ruling(labels: Sequence[Label]) -> Ruling | None:
    """One person's "clean" waits for a second person. Until then a model's "clean" may stand, but not its "faulty"."""
    people = tuple(label for label in labels if label.kind == "person" and label.clean is not None)
    latest = tuple(label for label in labels if label.kind == "model")[-1:]
    if not all(label.clean for label in people):
        return Ruling(False, "people", people)
    if len(people) > 1:
        return Ruling(True, "people", people)
    if latest and (not people or latest[0].clean):
        return Ruling(latest[0].clean, "model", latest)
    return Ruling(None, "people", people) if people else None


def marked(claim: Claim, ruled: Ruling) -> Claim:
    """A claim that ground truth cannot check, under its labels. One mark of false outweighs any of true."""
    marks = [(label, label.marks[claim.about[0]]) for label in ruled.labels if claim.about[0] in label.marks]
    if claim.holds is not None or not marks:
        return claim
    label, mark = min(marks, key=lambda pair: (pair[1].holds is not False, pair[1].holds is None))
    # A person's name stays off the stage, so that the next one labels blind.
    who = "Labelled by a person" if label.kind == "person" else f"Model-labelled ({label.by})"
    return claim.model_copy(
        update={"holds": mark.holds, "proof": f"{who}: {mark.reason}" if mark.reason else f"{who}."}
    )
