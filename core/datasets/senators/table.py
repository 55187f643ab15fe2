"""The senators, as scripts/compile_senators.py leaves them in data/senators.json."""

import json
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from ...records import Answer
from ...settings import DATA
from .colleges import PAPER_COLLEGES, canonical, core, key

AS_OF = "December 2024"
Standing = Literal["degree", "attended", "none", "unknown"]


class School(NamedTuple):
    name: str
    level: Literal["degree", "attended"]
    college: bool  # as against a preparatory school


@dataclass(frozen=True, eq=False)
class Senator:
    id: str  # in the Biographical Directory
    name: str
    first: str
    middle: str
    last: str
    suffix: str
    given: list[str]  # every given name and nickname on record
    states: list[str]
    sittings: list[list[int]]  # the first and last year of each run of Congresses that they sat in
    years: list[list[int]]  # rough, and only for ranking by time
    schools: list[School] | None  # None where the biography is silent on schooling

    @property
    def served(self) -> str:
        """The record has Congresses and no terms, so the years are named as what they are."""
        runs = " and ".join(f"{first}–{last}" for first, last in self.sittings)
        several = sum(last - first for first, last in self.sittings) > 2
        during = runs and f"during the Congress{'es' * several} of {runs}"
        return ", ".join(filter(None, [" and ".join(self.states), during]))

    @property
    def degrees(self) -> list[str]:
        return [school.name for school in self.schools or () if school.college and school.level == "degree"]

    def standing(self, college: str) -> Standing:
        if self.schools is None:
            return "unknown"
        name = canonical(college)
        for school in self.schools:
            if _key(school.name) == _key(name):
                return school.level
        if name in PAPER_COLLEGES:  # checked name by name
            return "none"
        # Another form of the name, or a name that no record uses, may yet be a school of theirs.
        similar = any(core(school.name) == core(name) for school in self.schools)
        return "unknown" if similar or not is_known(name) else "none"


_key = lru_cache(maxsize=4096)(key)


@cache
def senators() -> tuple[Senator, ...]:
    rows = json.loads((DATA / "senators.json").read_bytes())
    for row in rows:
        row["schools"] = None if row["schools"] is None else [School(*school) for school in row["schools"]]
    return tuple(Senator(**row) for row in rows)


@cache
def by_state() -> dict[str, list[Senator]]:
    found: dict[str, list[Senator]] = {}
    for senator in senators():
        for state in senator.states:
            found.setdefault(state, []).append(senator)
    return dict(sorted(found.items()))


@cache
def colleges() -> dict[str, str]:
    """Every institution on record, by its key."""
    names = [*(school.name for senator in senators() for school in senator.schools or ()), *PAPER_COLLEGES]
    return {_key(name): name for name in names}


def is_known(college: str) -> bool:
    return _key(canonical(college)) in colleges()


@lru_cache(maxsize=4096)
def alumni(state: str, college: str) -> dict[Standing, list[Senator]]:
    """A state's senators, by how they stand to a college."""
    found: dict[Standing, list[Senator]] = {"degree": [], "attended": [], "none": [], "unknown": []}
    for senator in by_state()[state]:
        found[senator.standing(college)].append(senator)
    return found


def label(state: str, college: str) -> Answer | None:
    """A degree makes it Yes. Attendance alone, or a name that we cannot place, leaves it open."""
    found = alumni(state, college)
    if found["degree"]:
        return "yes"
    return None if found["attended"] or any(senator.schools is not None for senator in found["unknown"]) else "no"
