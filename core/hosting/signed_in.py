"""The database as the signed-in owner has it. A button or a download that holds it can outlive the sign-in."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from sqlalchemy import Connection

from ..store.connect import Database


class SignedIn(Database):
    """Shares the server's connections. `check` raises once the pass has ended.

    Work in the background was begun with the right to it, and still saves the replies that were paid for.
    """

    def __init__(self, database: Database, check: Callable[[], None], in_background: Callable[[], bool]) -> None:
        vars(self).update(vars(database))
        self._whole, self._check, self._in_background = database, check, in_background

    def lasting(self) -> Database:
        return self._whole

    def reading(self) -> AbstractContextManager[Connection]:  # type: ignore[override]
        self._check()
        return super().reading()

    def writing(self, *, locks_rows: bool = False) -> AbstractContextManager[Connection]:  # type: ignore[override]
        if not self._in_background():
            self._check()
        return super().writing(locks_rows=locks_rows)
