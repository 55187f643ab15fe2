"""Labels on a reply, under Du et al.'s protocol: it is clean only when two people say so. People outrank a model."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ..records import Basis, Claim, Label, Mark

UNNAMED = UNNAMED_OWNER, UNNAMED_VISITOR = "The owner", "A visitor"


class Ruling(NamedTuple):
    clean: bool | None
    basis: Basis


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


def _latest_model(labels: Sequence[Label]) -> list[Label]:
    """Of the models, the latest that came to a verdict counts."""
    return sorted((label for label in labels if label.kind == "model"), key=lambda label: label.clean is not None)[-1:]


def ruling(labels: Sequence[Label]) -> Ruling | None:
    """One person's "clean" waits for a second person. Until then a model's "clean" may stand, but not its "faulty".

    A published label is final, and waits for nobody.
    """
    people = tuple(label for label in labels if label.kind == "person" and label.clean is not None)
    latest = _latest_model(labels)
    if not all(label.clean for label in people):
        return Ruling(False, "people")
    # One name in two browsers may be one person, and so may one browser before and after it gave a name.
    named = {label.owner for label in people if label.by not in UNNAMED}
    names = {judge_of(label).name for label in people if label.by not in UNNAMED or label.owner not in named}
    if len(names) > 1 or any(label.final for label in people):
        return Ruling(True, "people")
    if latest and (not people or latest[0].clean):
        return Ruling(latest[0].clean, "model")
    return Ruling(None, "people") if people or any(label.marks for label in labels) else None


def anchored(label: Label, claims: Sequence[Claim]) -> Label:
    """The label, with each mark tied to the place of its statement in the reply."""
    spans = {claim.about[0]: claim.span for claim in claims}
    marks = {said: mark.model_copy(update={"span": spans.get(said, mark.span)}) for said, mark in label.marks.items()}
    return label.model_copy(update={"marks": marks})


def standing_marks(labels: Sequence[Label], claims: Sequence[Claim] = ()) -> dict[str, tuple[Label, Mark]]:
    """The mark that counts on each statement. A label on the whole reply leaves them be, unless it denies them.

    A person's outranks the judge model's, and one of false outweighs any of true. Unknown yields to all.
    A mark with a span goes to the claim in that place, however it is now worded.
    """
    worded = {claim.span: claim.about[0] for claim in claims if claim.span and claim.about}
    people = [label for label in labels if label.kind == "person"]
    cleared = {label.clean for label in people} - {None} == {True}
    marks = [
        (worded.get(mark.span, words) if mark.span else words, label, mark)
        for label in (*people, *_latest_model(labels))
        for words, mark in label.marks.items()
        if not (cleared and mark.holds is False)
    ]
    marks.sort(key=lambda one: (one[2].holds is None, one[1].kind == "model", bool(one[2].holds)))
    return {words: (label, mark) for words, label, mark in reversed(marks)}


def marked(claim: Claim, marks: Mapping[str, tuple[Label, Mark]]) -> Claim:
    """A claim that ground truth cannot check, under the marks that stand."""
    if claim.holds is not None or not claim.about or claim.about[0] not in marks:
        return claim
    label, mark = marks[claim.about[0]]
    # A person's name stays off the stage, so that the next one labels blind.
    person = label.by if label.final else "a person"
    who = f"Labelled by {person}" if label.kind == "person" else f"Model-labelled ({label.by})"
    return claim.model_copy(
        update={"holds": mark.holds, "proof": f"{who}: {mark.reason}" if mark.reason else f"{who}."}
    )
