"""What one visitor reads: the listed runs, their own trials and any trial by its id, graded with their own labels."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, and_, or_, select

from ..records import Run, Trial
from ..store.connect import Database
from ..store.filters import Filter
from ..store.schema import GROUPS, SUMS, documents, row_of, runs, trials
from ..store.store import ALL, Store
from .proposals import seen_by
from .stars import Stars

_LISTED = trials.c.run.in_(select(runs.c.name).where(runs.c.listed))
_DOCUMENTS = select(documents.c.seq, documents.c.document).join(trials, trials.c.seq == documents.c.seq)
_BATCH = 500
# The fields of a Filter that a label can change.
_MOVED_BY_LABELS = (
    *("outcome", "hallucinated", "judged_by", "has_false_claim", "kind"),
    *("snowballed", "controlled_snowball", "inconclusive"),
)
_Row = dict[str, Any]


class VisitorView(Store):
    def __init__(self, database: Database, visitor: str, check_pass: Callable[[], None] = lambda: None) -> None:
        super().__init__(database)
        self.visitor, self._check_pass = visitor, check_pass
        self._stars = Stars(database, visitor)
        self._regraded: dict[int, tuple[_Row, _Row]] = {}  # by the hash of a stored document

    def _where(self, choice: Filter) -> list[ColumnElement[bool]]:
        """A shared trial that they starred is only among the starred, so that it enters none of their rates."""
        self._check_pass()
        own = and_(trials.c.owner == self.visitor, trials.c.run.is_(None))
        only_runs = choice.run and None not in choice.run  # then the index of counts answers alone
        theirs = _LISTED if only_runs else or_(_LISTED, own)
        if choice.starred == (True,):
            theirs = or_(and_(theirs, trials.c.starred), trials.c.id.in_(self._stars.trial_ids))
            choice = replace(choice, starred=())
        if not (any(getattr(choice, name) for name in _MOVED_BY_LABELS) and (relabelled := self._relabelled())):
            return [*choice.conditions(), theirs]
        fitting = [seq for seq, (_, row) in relabelled.items() if choice.fits(row)]
        as_stored = and_(trials.c.seq.not_in(relabelled), *choice.conditions())
        return [or_(as_stored, and_(trials.c.seq.in_(fitting), *Filter(text=choice.text).conditions())), theirs]

    def _proposed_on(self) -> Sequence[Any]:
        """In every run: given a run, SQLite would read all of it and pass over the index of proposals."""
        theirs = trials.c.proposers.contains(f"|{self.visitor}|", autoescape=True)
        return self._rows(_DOCUMENTS.add_columns(trials.c.run).where(trials.c.awaits_owner.in_((True, False)), theirs))

    def own_grades(self, runs: Sequence[str]) -> int | None:
        """None if they see these runs graded as everyone does. Otherwise a mark that changes with their labels."""
        documents = frozenset(document for _, document, run in self._proposed_on() if run in runs)
        return hash((self.visitor, documents)) if documents else None

    def _relabelled(self) -> dict[int, tuple[_Row, _Row]]:
        """For each trial with a label that counts for them alone: its row as stored, and as they see it."""
        found, known = self._proposed_on(), self._regraded
        rows = {}
        for _, document, _ in found:
            if (digest := hash(document)) in known:
                rows[digest] = known[digest]
            else:
                held = Trial.model_validate_json(document)
                rows[digest] = row_of(held), row_of(seen_by(held, self.visitor))
        self._regraded = rows
        return {seq: rows[hash(document)] for seq, document, _ in found}

    def _seen(self, held: Trial, starred: Container[str]) -> Trial:
        trial = seen_by(held, self.visitor)
        return trial.model_copy(update={"starred": True}) if trial.id in starred else trial

    def _stored(self, trial_id: str) -> Trial | None:
        return super().get(trial_id)

    def get(self, trial_id: str) -> Trial | None:
        """On a trial that only its link leads to, the star is their own, since that is how they find it again."""
        if (held := self._stored(trial_id)) is None:
            return None
        if held.starred and not self._owns(held) and held.run not in {run.name for run in self.runs()}:
            held = held.model_copy(update={"starred": False})
        return self._seen(held, self._stars.given())

    def at(self, places: Sequence[int]) -> Iterator[Trial]:
        starred = self._stars.given()
        for first in range(0, len(places), _BATCH):
            batch = places[first : first + _BATCH]
            findable = or_(*self._where(ALL), trials.c.id.in_(self._stars.trial_ids))
            found = dict(self._rows(_DOCUMENTS.where(trials.c.seq.in_(batch), findable)))
            yield from (self._seen(Trial.model_validate_json(found[seq]), starred) for seq in batch if seq in found)

    def columns(self, names: Sequence[str], choice: Filter = ALL) -> list[_Row]:
        if not (relabelled := self._relabelled()):
            return super().columns(names, choice)
        rows = super().columns(["seq", *names], choice)
        rows = [row | relabelled[row["seq"]][1] if row["seq"] in relabelled else row for row in rows]
        return [{name: row[name] for name in names} for row in rows]

    def counts(self, choice: Filter = ALL) -> list[_Row]:
        """Each trial that they labelled moves from the group in which it is stored to the one in which they see it."""
        counted = super().counts(choice)
        if not (relabelled := self._relabelled()):
            return counted
        groups = {tuple(row[name] for name in GROUPS): row for row in counted}
        for (seq,) in self._rows(select(trials.c.seq).where(trials.c.seq.in_(relabelled), *self._where(choice))):
            for row, sign in zip(relabelled[seq], (-1, 1), strict=True):
                empty = {name: row[name] for name in GROUPS} | dict.fromkeys(("n", *SUMS), 0)
                group = groups.setdefault(tuple(row[name] for name in GROUPS), empty)
                group.update({name: group[name] + sign * row[name] for name in SUMS}, n=group["n"] + sign)
        return [group for group in groups.values() if group["n"] > 0]

    def runs(self) -> list[Run]:
        return [run for run in super().runs() if run.listed]

    def _owns(self, trial: Trial) -> bool:
        return trial.owner == self.visitor and trial.run is None
