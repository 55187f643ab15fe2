"""One person's way through a set of replies. It draws nothing."""

from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from typing import NamedTuple

from ...engine.judge import statements_of
from ...engine.labelling import label_by, unlabelled
from ...errors import SnowlabError
from ...grading.grade import labelled
from ...grading.labels import Judge, clean_by, judge_of
from ...records import Label, Mark, Trial
from ...store.store import Store

MAX_NAME = 60
NAME = "labelling.name"  # the key under which a visit keeps the labeller's name


class _Step(NamedTuple):
    """What Undo goes back to."""

    trial: str
    marks: dict[str, Mark]
    saved: bool = False
    replaced: Label | None = None


def checked_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not name or len(name) > MAX_NAME or not name.isprintable():
        raise SnowlabError(f"Give a name of 1 to {MAX_NAME} printable characters.")
    return name


def _shuffled(trial_id: str) -> bytes:
    """The order mixes the models, and is the same for everyone, so that two who stop early still overlap."""
    return sha256(trial_id.encode()).digest()


@dataclass
class Desk:
    name: str
    owner: str
    ids: set[str] = field(default_factory=set)
    queue: list[str] = field(default_factory=list)  # what is left; the first is on show
    marks: dict[str, Mark] = field(default_factory=dict)  # on the reply on show, not yet saved
    steps: list[_Step] = field(default_factory=list)
    presses: int = 0

    @property
    def judge(self) -> Judge:
        return judge_of(Label(by=self.name, kind="person", clean=None, owner=self.owner))

    def take(self, trials: list[Trial]) -> None:
        """New replies go to the back, so that the one on show stays."""
        self.ids.update(trial.id for trial in trials)
        self.queue += sorted((trial.id for trial in trials if not label_by(trial, self.judge)), key=_shuffled)

    def current(self, store: Store) -> Trial | None:
        while self.queue:
            if trial := store.get(self.queue[0]):
                return trial
            self.ids.discard(self.queue.pop(0))  # its run was deleted
            self.marks = {}
        return None

    def statement(self, trial: Trial) -> str | None:
        return next((said for said in statements_of(trial) if said not in self.marks), None)

    def _on_show(self, trial: Trial) -> bool:
        """A key that is pressed twice must not label a reply that has not been seen."""
        self.presses += 1
        return self.queue[:1] == [trial.id]

    def _save(self, store: Store, trial: Trial, clean: bool | None, marks: dict[str, Mark], reason: str) -> None:
        label = Label(by=self.name, kind="person", clean=clean, marks=marks, reason=reason, owner=self.owner)
        store.change(trial.id, partial(labelled, label=label))
        self.steps.append(_Step(self.queue.pop(0), self.marks, True, label_by(trial, self.judge)))
        self.marks = {}

    def mark(self, store: Store, trial: Trial, holds: bool | None, reason: str = "") -> None:
        """Marks the next statement. The last mark saves the label."""
        if not self._on_show(trial) or (said := self.statement(trial)) is None:
            return
        marks = {**self.marks, said: Mark(holds=holds, reason=reason)}
        if marks.keys() >= set(statements_of(trial)):
            self._save(store, trial, clean_by(marks.values()), marks, "")
        else:
            self.steps.append(_Step(trial.id, self.marks))
            self.marks = marks

    def decide(self, store: Store, trial: Trial, clean: bool | None, reason: str = "") -> None:
        """Labels the whole reply, and keeps the marks so far. A mark of false among them makes it faulty.

        The marks of this person's earlier label stay too, but for a false one that they no longer stand by.
        """
        if not self._on_show(trial):
            return
        clean = False if clean_by(self.marks.values()) is False else clean
        earlier = held.marks if (held := label_by(trial, self.judge)) else {}
        kept = {said: mark for said, mark in earlier.items() if clean is False or mark.holds is not False}
        self._save(store, trial, clean, kept | self.marks, reason)

    def skip(self, trial: Trial) -> None:
        if self._on_show(trial):
            self.steps.append(_Step(trial.id, self.marks))
            self.queue, self.marks = [*self.queue[1:], trial.id], {}

    def reopen(self, trial_id: str) -> None:
        self.queue, self.marks = [trial_id, *(other for other in self.queue if other != trial_id)], {}

    def undo(self, store: Store) -> None:
        if not self.steps:
            return
        step = self.steps.pop()
        if step.replaced:
            store.change(step.trial, partial(labelled, label=step.replaced))
        elif step.saved:
            store.change(step.trial, partial(unlabelled, judge=self.judge))
        self.reopen(step.trial)
        self.marks, self.presses = step.marks, self.presses + 1
