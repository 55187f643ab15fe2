"""Rooms in which a class votes. Only a room's owner changes it, and a vote holds nothing that names a browser."""

import hashlib
import secrets
import time
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from ..errors import SnowlabError
from ..records import Record
from .connect import Database
from .schema import polls, rooms, votes

HOURS_OPEN = 12
MOST_POLLS = 200  # in a room
MOST_VOTERS = 1_000  # on a poll
MOST_VOTES = 30_000  # in a room
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # hard to misread from the back of a hall
_CODE_LENGTH = 6


class Refused(SnowlabError):
    """Its words are fit for anyone who has the room's code."""


class Poll(Record):
    """One question to the class. Phones get `title`, `ask` and `options` at once, and the answer at the reveal."""

    source: str  # the step or the trial. Phones never get it
    title: str
    ask: str
    options: tuple[str, ...]
    right: tuple[int, ...]  # the places of the right options. There are none where that is not known
    answer: str  # what the model did, in a sentence

    @property
    def name(self) -> str:
        """Votes are places among the options, so other words make another poll."""
        return hashlib.sha256(self.model_dump_json(exclude={"right", "answer"}).encode()).hexdigest()


class Count(NamedTuple):
    number: int
    poll: Poll
    revealed: bool
    votes: tuple[int, ...]  # for each option


class Room(NamedTuple):
    code: str
    owner: str
    opened: float
    closes: float
    showing: int | None

    @property
    def is_open(self) -> bool:
        return time.time() < self.closes


def _voter(browser: str, code: str, number: int) -> str:
    """One browser's votes on two polls cannot be matched without its secret, which is never stored."""
    return hashlib.sha256(f"{browser}/{code}/{number}".encode()).hexdigest()[:32]


def _room(connection: Connection, code: str, *, lock: bool = False) -> Room:
    found = select(rooms).where(rooms.c.code == code)
    if (row := connection.execute(found.with_for_update() if lock else found).first()) is None:
        raise Refused("There is no such room. Check the address on the projector.")
    return Room(*row)


def _open_room(connection: Connection, code: str, *, lock: bool = False) -> Room:
    if not (room := _room(connection, code, lock=lock)).is_open:
        raise Refused("This room is closed.")
    return room


def _require(room: Room, owner: str) -> None:
    if room.owner != owner:
        raise Refused("Only the person who opened this room can do that.")


def _counts(connection: Connection, code: str, *which: ColumnElement[bool]) -> list[Count]:
    found = []
    for row in connection.execute(select(polls).where(polls.c.room == code, *which).order_by(polls.c.number)).all():
        cast = select(votes.c.choice, func.count()).where(votes.c.room == code, votes.c.poll == row.number)
        chosen: dict[int, int] = dict(connection.execute(cast.group_by(votes.c.choice)).all())
        poll = Poll.model_validate_json(row.document)
        found.append(Count(row.number, poll, row.revealed, tuple(chosen.get(i, 0) for i in range(len(poll.options)))))
    return found


class Rooms:
    """A vote and a reveal both lock their room's row, so no vote is counted after the reveal."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, owner: str) -> list[Room]:
        """The newest first."""
        with self._database.reading() as connection:
            found = select(rooms).where(rooms.c.owner == owner).order_by(rooms.c.opened.desc())
            return [Room(*row) for row in connection.execute(found)]

    def open(self, owner: str) -> str:
        """The code of their open room, which is made if they have none."""
        now = time.time()
        with self._database.writing() as connection:
            if held := connection.scalar(select(rooms.c.code).where(rooms.c.owner == owner, rooms.c.closes > now)):
                return str(held)
            while True:
                code = "".join(secrets.choice(_LETTERS) for _ in range(_CODE_LENGTH))
                if not connection.scalar(select(rooms.c.code).where(rooms.c.code == code)):
                    break
            closes = now + HOURS_OPEN * 3600
            connection.execute(insert(rooms), {"code": code, "owner": owner, "opened": now, "closes": closes})
        return code

    def close(self, code: str, owner: str) -> None:
        with self._database.writing(locks_rows=True) as connection:
            _require(_room(connection, code, lock=True), owner)
            connection.execute(update(rooms).where(rooms.c.code == code).values(closes=0))

    def forget(self, before: float, *, but_of: str) -> None:
        old = select(rooms.c.code).where(rooms.c.opened < before, rooms.c.owner != but_of)
        with self._database.writing() as connection:
            for column in votes.c.room, polls.c.room, rooms.c.code:
                connection.execute(delete(column.table).where(column.in_(old)))

    def show(self, code: str, owner: str, poll: Poll | None, *, reveal: bool = False) -> None:
        """Puts a poll on the phones, or none. A reveal is final, and one of a poll that was never asked shows none."""
        with self._database.writing(locks_rows=True) as connection:
            _require(_open_room(connection, code, lock=True), owner)
            this = polls.c.room == code, polls.c.name == (poll.name if poll else "")
            number = connection.scalar(select(polls.c.number).where(*this))
            if poll and reveal:
                connection.execute(update(polls).where(*this).values(revealed=True, document=poll.model_dump_json()))
            elif poll and number is None:
                number = 1 + (connection.scalar(select(func.count()).where(polls.c.room == code)) or 0)
                if number > MOST_POLLS:
                    raise Refused(f"This room has had {MOST_POLLS} questions, which is the limit. Open another.")
                row = {"room": code, "number": number, "name": poll.name, "document": poll.model_dump_json()}
                connection.execute(insert(polls), {**row, "revealed": False})
            connection.execute(update(rooms).where(rooms.c.code == code).values(showing=number))

    def counts(self, code: str, owner: str, poll: Poll | None = None) -> list[Count]:
        """Of that poll if it was asked, or else of all."""
        with self._database.reading() as connection:
            _require(_room(connection, code), owner)
            return _counts(connection, code, *([polls.c.name == poll.name] if poll else []))

    def showing(self, code: str) -> Count | None:
        with self._database.reading() as connection:
            number = _open_room(connection, code).showing
            return None if number is None else _counts(connection, code, polls.c.number == number)[0]

    def choice_of(self, browser: str, code: str, number: int) -> int | None:
        theirs = votes.c.room == code, votes.c.poll == number, votes.c.voter == _voter(browser, code, number)
        with self._database.reading() as connection:
            choice: int | None = connection.scalar(select(votes.c.choice).where(*theirs))
        return choice

    def vote(self, browser: str, code: str, number: int, choice: int) -> None:
        """Takes the place of that browser's earlier vote on the poll."""
        voter = _voter(browser, code, number)
        with self._database.writing(locks_rows=True) as connection:
            if _open_room(connection, code, lock=True).showing != number:
                raise Refused("The room has moved on from that question.")
            row = connection.execute(select(polls).where(polls.c.room == code, polls.c.number == number)).one()
            if row.revealed:
                raise Refused("The answer is out, so voting has ended.")
            if choice not in range(len(Poll.model_validate_json(row.document).options)):
                raise Refused("That is not one of the options.")
            in_room, on_poll = votes.c.room == code, votes.c.poll == number
            changed = update(votes).where(in_room, on_poll, votes.c.voter == voter).values(choice=choice)
            if connection.execute(changed).rowcount:
                return
            cast, voters = connection.execute(select(func.count(), func.count().filter(on_poll)).where(in_room)).one()
            if voters >= MOST_VOTERS:
                raise Refused(f"This question has {MOST_VOTERS:,} voters, which is the limit.")
            if cast >= MOST_VOTES:
                raise Refused(f"This room has {MOST_VOTES:,} votes, which is the limit.")
            connection.execute(insert(votes), {"room": code, "poll": number, "voter": voter, "choice": choice})
