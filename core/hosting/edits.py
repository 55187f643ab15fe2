"""What a visitor's edit of a trial may do."""

from ..errors import SnowlabError
from ..records import Comment, Grade, Label, Trial
from . import limits
from .limits import within

_SHARED = {"starred", "comments", "labels", *Grade.model_fields}


def _by(kind: str, trial: Trial) -> list[Label]:
    return [label for label in trial.labels if label.kind == kind]


def changes_the_trial(old: Trial, new: Trial) -> bool:
    """Whether it goes beyond a star, comments and people's labels."""
    others = (name for name in Trial.model_fields if name not in _SHARED)
    return _by("model", old) != _by("model", new) or any(getattr(old, name) != getattr(new, name) for name in others)


def _check_note(note: Comment | Label) -> None:
    if isinstance(note, Comment):
        within("A note", note.text, limits.NOTE_CHARACTERS)
    elif note.kind == "person":
        within("A reason", note.reason, limits.NOTE_CHARACTERS)
        marks = "".join(words + mark.reason for words, mark in note.marks.items())
        within("A label", marks, limits.PROMPT_CHARACTERS)
    if isinstance(note, Comment) or note.kind == "person":
        within("A name", note.by, limits.NAME_CHARACTERS)


def signed(old: Trial, new: Trial, visitor: str) -> Trial:
    """The edit, with its new comments and labels in the visitor's name. Other people's must all be there still."""
    if (new.comments, new.labels) == (old.comments, old.labels):
        return new
    if any(comment not in new.comments for comment in old.comments):
        raise SnowlabError("Only the owner of this site can remove a note.")
    if any(label.owner != visitor and label not in new.labels for label in _by("person", old)):
        raise SnowlabError("Someone else's label cannot be changed. Label the reply under a name of your own.")
    notes: list[Comment | Label] = [*new.comments, *new.labels]
    added = [note for note in notes if note not in (*old.comments, *old.labels)]
    for note in added:
        _check_note(note)
    if len(new.comments) + len(new.labels) > max(limits.NOTES_ON_A_TRIAL, len(old.comments) + len(old.labels)):
        raise SnowlabError(f"This trial has {limits.NOTES_ON_A_TRIAL} notes and labels, which is the limit.")
    stamped = {
        name: tuple(
            note.model_copy(update={"owner": visitor}) if note in added else note for note in getattr(new, name)
        )
        for name in ("comments", "labels")
    }
    new = new.model_copy(update=stamped)
    # A reply is clean when two people say so, and one visitor under two names is not two people.
    if len(own := [label for label in _by("person", new) if label.owner == visitor]) > 1:
        raise SnowlabError(f"You have labelled this reply as {own[0].by!r}. Use that name to change your label.")
    return new


def check_sizes(trial: Trial) -> None:
    within("The question", trial.question, limits.PROMPT_CHARACTERS)
    within("The source", trial.source, limits.SOURCE_CHARACTERS)
    within("The note", trial.note, limits.NOTE_CHARACTERS)
    if trial.origin == "pasted":
        within("The reply", trial.response, limits.PROMPT_CHARACTERS)
    for asked in trial.asked:
        if asked.via == "pasted":
            within("The reply", asked.response, limits.PROMPT_CHARACTERS)
    within("The model's name", trial.model, 3 * limits.NAME_CHARACTERS)
    if len(trial.model_dump_json()) > limits.TRIAL_BYTES:
        raise SnowlabError(f"This trial is over {limits.TRIAL_BYTES // 10**6} MB, which is a visitor's limit.")
