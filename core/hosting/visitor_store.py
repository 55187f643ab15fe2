"""The store as one visitor has it: the recordings, the listed runs, their own trials, and any trial by its id."""

from collections.abc import Callable, Iterable
from typing import NoReturn

from sqlalchemy import ColumnElement, and_, or_, select

from ..errors import SnowlabError
from ..records import Run, Trial, new_id
from ..store.connect import Database
from ..store.filters import Filter
from ..store.schema import runs, trials
from ..store.store import Store
from . import limits
from .edits import changes_the_trial, check_sizes, collaborated, signed

_LISTED = trials.c.run.in_(select(runs.c.name).where(runs.c.listed))


class _NeedsCopy(Exception):
    pass


def _refuse(doing: str) -> NoReturn:
    raise SnowlabError(f"Only the owner of this site can {doing}.")


class VisitorStore(Store):
    def __init__(self, database: Database, visitor: str, check_pass: Callable[[], None] = lambda: None) -> None:
        super().__init__(database)
        self.visitor, self._check_pass = visitor, check_pass

    def _where(self, choice: Filter) -> list[ColumnElement[bool]]:
        self._check_pass()
        own = and_(trials.c.owner == self.visitor, trials.c.run.is_(None))
        only_runs = choice.run and None not in choice.run  # then the index of counts answers alone
        return [*choice.conditions(), _LISTED if only_runs else or_(_LISTED, own)]

    def runs(self) -> list[Run]:
        return [run for run in super().runs() if run.listed]

    def _count_saves(self, n: int = 1) -> None:
        own, site = limits.today("saves", self.visitor), limits.today("saves")
        if full := self.tallies.take({own: limits.SAVES_A_DAY, site: limits.SITE_SAVES_A_DAY}, limits.DAY, n):
            who = f"You have saved {limits.SAVES_A_DAY}" if full == own else "This site has saved its limit of"
            raise SnowlabError(f"{who} trials and notes today. The count starts again at midnight, UTC.")

    def _as_own(self, trial: Trial) -> Trial:
        check_sizes(trial)
        return trial.model_copy(
            update={"owner": self.visitor, "run": None, "slot": None, "listed": False, "audit": None}
        )

    def add(self, new: Iterable[Trial]) -> int:
        lacking = [self._as_own(trial) for trial in new if self.place_of(trial.id) is None]
        if lacking:
            self._count_saves(len(lacking))
        return super().add(lacking)

    def _owns(self, trial: Trial) -> bool:
        return trial.owner == self.visitor and trial.run is None

    def _held(self, trial_id: str) -> Trial:
        if (held := self.get(trial_id)) is None:
            raise SnowlabError("That trial is no longer in the store: its run was deleted.")
        return held

    def _copy(self, trial: Trial) -> Trial:
        copy = self._as_own(trial.model_copy(update={"id": new_id(), "starred": False, "note": "", "comments": ()}))
        self.add([copy])
        return copy

    def own(self, trial: Trial) -> Trial:
        """The trial, if it is theirs or not yet saved. Otherwise their own copy, with a new id."""
        held = self.get(trial.id)
        return trial if held is None else held if self._owns(held) else self._copy(held)

    def change(self, trial_id: str, edit: Callable[[Trial], Trial]) -> Trial:
        """On another's trial, any edit but a star, a comment or a person's label is made to a copy, and returns it."""
        if self._owns(held := self._held(trial_id)):
            return super().change(trial_id, lambda old: self._as_own(signed(old, edit(old), self.visitor)))
        try:
            return self._collaborate(held, edit)
        except _NeedsCopy:
            return self.change(self._copy(held).id, edit)

    def _collaborate(self, held: Trial, edit: Callable[[Trial], Trial]) -> Trial:
        star = f"star/{held.id}/{self.visitor}"
        starred_by_them = bool(held.starred and self.tallies.count(star))

        def permitted(old: Trial) -> Trial:
            if (new := edit(old)).audit != old.audit:
                _refuse("audit a run")
            if changes_the_trial(old, new):
                raise _NeedsCopy
            if old.starred and not new.starred and not starred_by_them:
                raise SnowlabError("Someone else starred this trial, so the star stays.")
            return collaborated(old, signed(old, new, self.visitor))

        permitted(held)  # tried first, so that an edit which is refused is not counted
        self._count_saves()
        changed = super().change(held.id, permitted)
        if changed.starred and not held.starred:
            self.tallies.take({star: 1}, 365 * limits.DAY)
        elif starred_by_them and not changed.starred:
            self.tallies.give_back([star])
        return changed

    def open_run(self, run: Run) -> Run:
        _refuse("start or import a run")

    def add_to_run(self, name: str, new: Iterable[Trial]) -> None:
        _refuse("start or import a run")

    def keep_addresses(self, run: Run, addresses: dict[str, str]) -> None:
        _refuse("start or import a run")

    def delete_run(self, name: str) -> None:
        _refuse("delete a run")

    def list_run(self, name: str, listed: bool) -> None:
        _refuse("list or hide a run")

    def mark_shipped(self, run: Run, digest: str) -> None:
        _refuse("load recordings")

    def close(self) -> None:
        """The connections are the server's."""
