"""What a visitor may do with collections: read any by its link, and make and edit a few of their own."""

from collections.abc import Callable
from typing import NoReturn

from ..collection import Collection
from ..errors import SnowlabError
from ..store.collections import Collections, Held, OnClash
from ..store.connect import Database
from ..store.tallies import Tallies
from . import limits

MOST_COLLECTIONS = 20


class VisitorCollections(Collections):
    most_items, most_bytes = 50, 2_000_000

    def __init__(self, database: Database, visitor: str, check_pass: Callable[[], None] = lambda: None) -> None:
        super().__init__(database, visitor)
        self._check_pass = check_pass

    def may_edit(self, owner: str) -> bool:
        return owner == self.editor

    def _before_saving(self, *, new: bool) -> None:
        """An edit counts among the day's saves, with trials and notes."""
        self._check_pass()
        if new and len(self.listed()) >= MOST_COLLECTIONS:
            raise SnowlabError(f"You have {MOST_COLLECTIONS} collections, which is a visitor's limit. Delete one.")
        own, site = limits.today("saves", self.editor), limits.today("saves")
        if full := Tallies(self._database).take({own: limits.SAVES_A_DAY, site: limits.SITE_SAVES_A_DAY}, limits.DAY):
            who = "You have" if full == own else "This site has"
            raise SnowlabError(f"{who} reached today's limit of saves. The count starts again at midnight, UTC.")

    def get(self, collection_id: str) -> Held:
        self._check_pass()
        held = super().get(collection_id)
        return held if self.may_edit(held.owner) else held._replace(originals={})

    def bring_in(self, whole: Collection, on_clash: OnClash = "refuse") -> NoReturn:
        raise SnowlabError("Only the owner of this site can import a collection.")
