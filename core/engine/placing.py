"""Gives each trial of a file an id and a slot in its run, by which the same row will be known again."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ..files.own_exports import Read
from ..records import Trial, new_id
from ..store.filters import Filter
from ..store.store import Store, Taken

_COPY = "copy/"  # begins the slot of a trial that was imported beside its original, whose id follows
_BATCH = 500


class Placed(NamedTuple):
    read: Read
    id: str  # of the trial in the run
    new: bool


def _original(trial: Trial) -> str:
    return trial.slot.removeprefix(_COPY) if trial.slot and trial.slot.startswith(_COPY) else trial.id


def _slotted(reads: Iterable[Read]) -> Iterator[Read]:
    twins: Counter[bytes] = Counter()  # equal rows of one file are repeats, and all count
    for read in reads:
        if not read.exported:
            trial = read.trial
            words = " ".join(
                f"{trial.model} {trial.temperature} {trial.question} {trial.response} {trial.source}".split()
            )
            digest = hashlib.sha256(words.encode()).digest()[:12]
            twins[digest] += 1
            read = read._replace(trial=trial.model_copy(update={"slot": f"row/{digest.hex()}/{twins[digest]}"}))
        yield read


def _save(store: Store, run: str, batch: list[Read], last_before: int) -> list[Placed]:
    ids = {id_ for read in batch if read.exported for id_ in (read.trial.id, _original(read.trial))}
    rows = store.holders(ids, run, {read.trial.slot or "" for read in batch} | {_COPY + id_ for id_ in ids})
    taken, here = {row.id for row in rows}, [row for row in rows if row.run == run]
    slots = {row.slot: row.id for row in here if row.slot}
    same = {slot.removeprefix(_COPY): id_ for slot, id_ in slots.items() if slot.startswith(_COPY)}
    same |= {row.id: row.id for row in here}
    earlier = {row.id for row in here if row.seq <= last_before}  # a file may hold both a trial and its copy
    placed, new = [], []
    for read in batch:
        trial_id, slot = read.trial.id, read.trial.slot
        held = same.get(trial_id) if read.exported else slots.get(slot)
        if held is None and read.exported and same.get(_original(read.trial)) in earlier:
            held = same[_original(read.trial)]
        if held is None:
            if trial_id in taken or slot in slots:
                slot = _COPY + trial_id
            if trial_id in taken:
                trial_id = new_id()  # the original is in another run here, and keeps its link
            same[read.trial.id] = trial_id
            if slot:
                slots[slot] = trial_id
                if slot.startswith(_COPY):
                    same.setdefault(slot.removeprefix(_COPY), trial_id)
            new.append(read.trial.model_copy(update={"id": trial_id, "run": run, "slot": slot}))
        placed.append(Placed(read, held or trial_id, held is None))
    store.add_to_run(run, new)
    return placed


def place(store: Store, run: str, reads: Iterable[Read]) -> Iterator[Placed]:
    """Saves the trials that the run lacks. A batch that another import got in the way of is placed afresh."""
    last_before, slotted = max(store.matching(Filter(run=(run,))), default=0), _slotted(reads)
    while batch := list(islice(slotted, _BATCH)):
        for _ in batch:  # each clash shows one more trial that is held
            with suppress(Taken):
                placed = _save(store, run, batch, last_before)
                break
        else:
            placed = _save(store, run, batch, last_before)
        yield from placed
