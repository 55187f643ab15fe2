"""Named counts that expire: budgets, wrong guesses and sign-ins. Every process sees the same ones."""

import time
from collections.abc import Iterable, Mapping

from sqlalchemy import delete, insert, select, update

from .connect import Database
from .schema import tallies


class Tallies:
    def __init__(self, database: Database) -> None:
        self._database = database

    def count(self, name: str) -> int:
        with self._database.reading() as connection:
            found = select(tallies.c.n).where(tallies.c.name == name, tallies.c.expires > time.time())
            return connection.scalar(found) or 0

    def take(self, limits: Mapping[str, int], seconds: float, n: int = 1) -> str | None:
        """Adds to all of these, or to none and names the first that is full. A new one lasts for `seconds`."""
        now = time.time()
        with self._database.writing() as connection:
            connection.execute(delete(tallies).where(tallies.c.expires <= now))
            named = tallies.c.name.in_(limits)
            held: dict[str, int] = dict(connection.execute(select(tallies.c.name, tallies.c.n).where(named)).all())
            if full := next((name for name, limit in limits.items() if held.get(name, 0) + n > limit), None):
                return full
            connection.execute(update(tallies).where(named).values(n=tallies.c.n + n))
            if new := [{"name": name, "n": n, "expires": now + seconds} for name in limits if name not in held]:
                connection.execute(insert(tallies), new)
        return None

    def give_back(self, names: Iterable[str]) -> None:
        with self._database.writing() as connection:
            named = tallies.c.name.in_(list(names))
            connection.execute(update(tallies).where(named, tallies.c.n > 0).values(n=tallies.c.n - 1))

    def end(self, prefix: str) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(tallies).where(tallies.c.name.startswith(prefix, autoescape=True)))
