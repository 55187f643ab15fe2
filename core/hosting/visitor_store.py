"""What one visitor may write: their own trials, and stars, notes and labels on those of others."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NoReturn

from ..errors import SnowlabError
from ..records import Run, Trial, new_id
from . import limits
from .edits import changes_the_trial, check_sizes, signed
from .proposals import proposed, seen_by
from .visitor_view import VisitorView


class _NeedsCopy(Exception):
    pass


def _refuse(doing: str) -> NoReturn:
    raise SnowlabError(f"Only the owner of this site can {doing}.")


class VisitorStore(VisitorView):
    def _count_saves(self, n: int = 1) -> None:
        own, site = limits.today("saves", self.visitor), limits.today("saves")
        if full := self.tallies.take({own: limits.SAVES_A_DAY, site: limits.SITE_SAVES_A_DAY}, limits.DAY, n):
            who = f"You have saved {limits.SAVES_A_DAY}" if full == own else "This site has saved its limit of"
            raise SnowlabError(f"{who} trials and notes today. The count starts again at midnight, UTC.")

    def _as_own(self, trial: Trial) -> Trial:
        check_sizes(trial)
        return trial.model_copy(
            update={"owner": self.visitor, "run": None, "slot": None, "listed": False, "audit": None, "proposals": ()}
        )

    def add(self, new: Iterable[Trial]) -> int:
        lacking = [self._as_own(trial) for trial in new if self.place_of(trial.id) is None]
        if lacking:
            self._count_saves(len(lacking))
        return super().add(lacking)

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
            return seen_by(super().change(trial_id, partial(self._change_own, edit=edit)), self.visitor)
        try:
            return self._collaborate(held, edit)
        except _NeedsCopy:
            return self.change(self._copy(held).id, edit)

    def _change_own(self, old: Trial, edit: Callable[[Trial], Trial]) -> Trial:
        seen = seen_by(old, self.visitor)
        return self._as_own(signed(seen, edit(seen), self.visitor)).model_copy(update={"proposals": old.proposals})

    def _collaborate(self, shown: Trial, edit: Callable[[Trial], Trial]) -> Trial:
        starring = edit(shown).starred
        star: dict[str, bool] = {}

        def permitted(old: Trial) -> Trial:
            seen = seen_by(old, self.visitor).model_copy(update={"starred": shown.starred})
            if (new := edit(seen)).audit != seen.audit:
                _refuse("audit a run")
            if changes_the_trial(seen, new):
                raise _NeedsCopy
            new = signed(seen, new, self.visitor)
            proposals = old.proposals if new.labels == seen.labels else proposed(old, new.labels, self.visitor)
            return old.model_copy(update={"comments": new.comments, "proposals": proposals, **star})

        held = self._stored(shown.id) or shown
        permitted(held)  # tried first, so that an edit which is refused is not counted
        if starring != shown.starred:
            star["starred"] = starring or self._stars.stays_without_theirs(held)
        self._count_saves()
        super().change(held.id, permitted)
        if star:
            self._stars.keep(held, starring)
        return self._held(held.id)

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
