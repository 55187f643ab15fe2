"""A visitor's label on another's trial: it counts for them at once, and for others when the owner accepts it."""

from ..errors import SnowlabError
from ..grading.grade import graded
from ..records import Label, Proposal, Trial
from . import limits


def _own(labels: tuple[Label, ...], visitor: str) -> list[Label]:
    return [label for label in labels if label.kind == "person" and label.owner == visitor]


def _counting(trial: Trial, label: Label) -> Trial:
    """In the place of that visitor's earlier label."""
    earlier = _own(trial.labels, label.owner)
    return graded(trial, labels=(*(held for held in trial.labels if held not in earlier), label))


def seen_by(trial: Trial, visitor: str) -> Trial:
    """The trial with their own label counted, and nothing of what others have proposed."""
    if not trial.proposals:
        return trial
    own = [one.label for one in trial.proposals if one.label.owner == visitor]
    trial = trial.model_copy(update={"proposals": ()})
    return _counting(trial, own[-1]) if own else trial


def proposed(held: Trial, labels: tuple[Label, ...], visitor: str) -> tuple[Proposal, ...]:
    """The stored trial's proposals, once the visitor has changed the labels that they see to these."""
    others = tuple(one for one in held.proposals if one.label.owner != visitor)
    if (own := _own(labels, visitor)) == _own(held.labels, visitor):
        return others
    if not own:
        raise SnowlabError("This label counts for everyone, so only the owner can remove it. You can label it again.")
    if len(others) >= limits.NOTES_ON_A_TRIAL:
        raise SnowlabError(f"This trial has {limits.NOTES_ON_A_TRIAL} labels from visitors, which is the limit.")
    return (*others, Proposal(label=own[0]))


def decided(trial: Trial, shown: Proposal, *, accept: bool) -> Trial:
    """The owner decides on the label that they were shown. One that has been changed since goes on waiting."""
    if shown not in trial.proposals:
        return trial
    others = tuple(one for one in trial.proposals if one != shown)
    if accept:
        return _counting(trial.model_copy(update={"proposals": others}), shown.label)
    return trial.model_copy(update={"proposals": (*others, Proposal(label=shown.label, declined=True))})
