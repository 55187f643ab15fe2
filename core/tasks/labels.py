"""Labels on a reply, under paper 2's protocol: it is clean only when two people say so. People outrank a model."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..records import Basis, Claim, Label, Mark


class Ruling(NamedTuple):
    clean: bool | None
    basis: Basis
    labels: tuple[Label, ...]  # those that it rests on


class Judge(NamedTuple):
    """Whose a label is. The owner counts, so that typing another's name does not reach their labels."""

    kind: str
    name: str
    owner: str


def judge_of(label: Label) -> Judge:
    return Judge(label.kind, " ".join(unicodedata.normalize("NFKC", label.by).casefold().split()), label.owner)


def without(labels: Sequence[Label], judge: Judge) -> tuple[Label, ...]:
    return tuple(held for held in labels if judge_of(held) != judge)


def with_label(labels: Sequence[Label], label: Label) -> tuple[Label, ...]:
    """A judge's new label takes the place of their old one."""
    return (*without(labels, judge_of(label)), label)


def pooled(held: Sequence[Label], brought: Iterable[Label]) -> tuple[Label, ...]:
    """Each judge's later label, and the held one at a tie. Where any is new, all are put in order of time."""
    labels = tuple(held)
    for label in brought:
        if all(one.created < label.created for one in labels if judge_of(one) == judge_of(label)):
            labels = tuple(sorted(with_label(labels, label), key=lambda one: one.created))
    return labels


def clean_by(marks: Iterable[Mark]) -> bool | None:
    """One false statement spoils a reply. With none, one that is unknown leaves it open, as does having no mark."""
    held = {mark.holds for mark in marks}
    return False if False in held else True if held == {True} else None


def ruling(labels: Sequence[Label]) -> Ruling | None:
    """One person's "clean" waits for a second person. Until then a model's "clean" may stand, but not its "faulty".

    Of the models, the latest that came to a verdict counts.
    """
    people = tuple(label for label in labels if label.kind == "person" and label.clean is not None)
    models = (label for label in labels if label.kind == "model")
    latest = tuple(sorted(models, key=lambda label: label.clean is not None))[-1:]
    if not all(label.clean for label in people):
        return Ruling(False, "people", people)
    if len({judge_of(label).name for label in people}) > 1:  # one name in two browsers may be one person
        return Ruling(True, "people", people)
    if latest and (not people or latest[0].clean):
        return Ruling(latest[0].clean, "model", latest)
    people = people or tuple(label for label in labels if label.marks)
    return Ruling(None, "people", people) if people else None


def marked(claim: Claim, ruled: Ruling) -> Claim:
    """A claim that ground truth cannot check, under its labels. One mark of false outweighs any of true."""
    marks = [(label, label.marks[key]) for label in ruled.labels for key in claim.about[:1] if key in label.marks]
    if claim.holds is not None or not marks:
        return claim
    label, mark = min(marks, key=lambda pair: (pair[1].holds is not False, pair[1].holds is None))
    # A person's name stays off the stage, so that the next one labels blind.
    who = "Labelled by a person" if label.kind == "person" else f"Model-labelled ({label.by})"
    return claim.model_copy(
        update={"holds": mark.holds, "proof": f"{who}: {mark.reason}" if mark.reason else f"{who}."}
    )
