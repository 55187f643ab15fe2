"""Opening a room, within a visitor's limits."""

import time

from ..errors import SnowlabError
from ..store.connect import Database
from ..store.rooms import Rooms
from ..store.tallies import Tallies
from .identity import OWNER
from .limits import DAY, today

ROOMS_A_DAY = 5
SITE_ROOMS_A_DAY = 50
DAYS_KEPT = 90  # the owner's rooms stay


def open_room(database: Database, viewer: str) -> str:
    rooms = Rooms(database)
    if viewer != OWNER and not any(room.is_open for room in rooms.of(viewer)):
        limits = {today("rooms", viewer): ROOMS_A_DAY, today("rooms"): SITE_ROOMS_A_DAY}
        if full := Tallies(database).take(limits, DAY):
            who = "This site's visitors" if full == today("rooms") else "You"
            raise SnowlabError(f"{who} have opened {limits[full]} rooms today, which is the limit. Try tomorrow.")
    rooms.forget(time.time() - DAYS_KEPT * DAY, but_of=OWNER)
    return rooms.open(viewer)
