"""One visitor's stars on trials that are not theirs."""

from sqlalchemy import delete, insert, select

from ..errors import SnowlabError
from ..records import Trial
from ..store.connect import Database
from ..store.schema import stars


class Stars:
    def __init__(self, database: Database, visitor: str) -> None:
        self._database, self._visitor = database, visitor
        self.trial_ids = select(stars.c.trial).where(stars.c.visitor == visitor)

    def _givers(self, trial_id: str) -> dict[str, bool]:
        with self._database.reading() as connection:
            found = select(stars.c.visitor, stars.c.removable).where(stars.c.trial == trial_id)
            return dict(connection.execute(found).all())

    def given(self) -> set[str]:
        with self._database.reading() as connection:
            return set(connection.scalars(self.trial_ids))

    def stays_without_theirs(self, held: Trial) -> bool:
        """Whether the trial has someone else's star too."""
        givers = self._givers(held.id)
        if self._visitor not in givers:
            raise SnowlabError("Someone else starred this trial, so the star stays.")
        return held.starred and (len(givers) > 1 or not givers[self._visitor])

    def keep(self, held: Trial, starred: bool) -> None:
        """`held` is the trial as it was stored before."""
        removable = not held.starred or any(self._givers(held.id).values())
        with self._database.writing() as connection:
            connection.execute(delete(stars).where(stars.c.visitor == self._visitor, stars.c.trial == held.id))
            if starred:
                connection.execute(insert(stars), {"visitor": self._visitor, "trial": held.id, "removable": removable})
