"""Brings trials into the store from files: a user's, a public source's, and the recordings that we ship."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

from ..errors import SnowlabError
from ..exchange.fetch import KEPT, Source, fetch, identify, sources
from ..exchange.files import Content, Rejected, size_of, whole
from ..exchange.formats import Read, read_trials
from ..records import Recipe, Run, Trial, new_id
from ..store.filters import Filter
from ..store.store import ALL, Store
from ..tasks.grading import regraded
from .pooling import overruled, with_readings, with_remarks

SHIPPED_PREFIX = "recorded-"
_COPY = "copy/"  # begins the slot of a trial that was imported beside its original, whose id follows
_ON_RELEASED_QUESTIONS = ("halogen", "sac3", "proofwriter-replies")


def check_run_name(name: str) -> None:
    if not name.strip() or name != name.strip() or len(name) > 80 or not name.isprintable():
        raise SnowlabError("A run's name takes 1 to 80 printable characters, with no space at either end.")
    if name.startswith(SHIPPED_PREFIX):
        raise SnowlabError(f"Names that begin with {SHIPPED_PREFIX!r} are kept for shipped recordings. Choose another.")


@dataclass
class Intake:
    run: str
    added: int = 0
    held: int = 0  # were there already
    remarked: int = 0  # of those, the ones that gained a label or a note
    reread: int = 0  # the ones that gained a resolution, a correction or a probe
    overruled: int = 0  # the ones that a person read otherwise in the file
    needs_review: int = 0  # of those added
    kept: str | None = None  # the source, if it is one that holds no trials
    empty: list[int] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)

    def __str__(self) -> str:
        if self.kept:
            return KEPT[self.kept]
        parts = [f"Trials added to {self.run}: {self.added:,}."]
        if self.needs_review:
            parts.append(f"Of those, needing review: {self.needs_review:,}.")
        if self.held:
            parts.append(f"There already: {self.held:,}.")
        if self.remarked:
            parts.append(f"Of those, with new labels or notes: {self.remarked:,}.")
        if self.reread:
            parts.append(f"With new readings or probes: {self.reread:,}.")
        if self.overruled:
            parts.append(f"Corrected otherwise in the file, where the reading here stands: {self.overruled:,}.")
        if self.empty:
            rows = ", ".join(map(str, self.empty[:20])) + (", …" if len(self.empty) > 20 else "")
            parts.append(f"Empty replies, kept as unreadable: {len(self.empty):,} (row {rows}).")
        if self.rejected:
            parts.append(f"Rows that could not be used: {len(self.rejected):,}.")
        return " ".join(parts)


def _pool(store: Store, held_id: str, brought: Trial, intake: Intake) -> None:
    worked_on = brought.labels or brought.comments or brought.resolutions or brought.correction or brought.audit
    if (held := store.get(held_id) if worked_on or brought.asked else None) is None:
        return
    if with_remarks(brought, held) != held:
        held = store.change(held_id, partial(with_remarks, brought))
        intake.remarked += 1
    if with_readings(brought, held) != held:
        held = store.change(held_id, partial(with_readings, brought))
        intake.reread += 1
    intake.overruled += overruled(brought, held)


def _original(trial_id: str, slot: str | None) -> str:
    return slot.removeprefix(_COPY) if slot and slot.startswith(_COPY) else trial_id


def _placed(store: Store, reads: Iterable[Read], intake: Intake) -> Iterator[Trial]:
    """Each trial that the run lacks, in a slot by which the same row will be known again."""
    held = store.columns(["id", "slot"], Filter(run=(intake.run,)))
    ids, slots = {row["id"] for row in held}, {row["slot"] for row in held}
    counterparts = {_original(row["id"], row["slot"]): row["id"] for row in held} | {id_: id_ for id_ in ids}
    twins: Counter[str] = Counter()  # equal rows of one file are repeats, and all count
    for number, trial, exported, _ in reads:
        trial_id = trial.id
        if not exported:
            words = " ".join(f"{trial.model} {trial.temperature} {trial.question} {trial.response}".split())
            digest = hashlib.sha256(words.encode()).hexdigest()[:24]
            twins[digest] += 1
            slot: str | None = f"row/{digest}/{twins[digest]}"
            known = slot in slots
        elif held_id := counterparts.get(trial.id) or counterparts.get(_original(trial.id, trial.slot)):
            known = True
            _pool(store, held_id, trial, intake)
        else:
            slot = _COPY + trial.id
            known = trial.id in ids or slot in slots
            if store.place_of(trial.id) is not None:
                trial_id = new_id()  # the original is in another run here, and keeps its link
            elif trial.slot is None or trial.slot not in slots:
                slot = trial.slot
        if known:
            intake.held += 1
            continue
        if trial.answered and not trial.response.strip():
            intake.empty.append(number)
        intake.needs_review += trial.needs_review
        ids.add(trial.id)
        slots.add(slot)
        yield trial.model_copy(update={"id": trial_id, "run": intake.run, "slot": slot})


def _given(run: Run) -> dict[str, object]:
    """A setting that is null is the same as one that an earlier release did not have."""
    return {name: value for name, value in run.settings.items() if value is not None}


def _take(store: Store, intake: Intake, found: Iterable[Read | Rejected], record: Run | None = None) -> None:
    def usable() -> Iterator[Read]:
        for item in found:
            if isinstance(item, Rejected):
                intake.rejected.append(item)
            else:
                yield item

    reads = usable()
    if (first := next(reads, None)) is None:
        return
    wanted = (record or first.run or Run(name="", origin="imported")).model_copy(update={"name": intake.run})
    held = store.open_run(wanted)
    if held.origin == "live" and _given(held) != _given(wanted):
        raise SnowlabError(f"{intake.run!r} is a batch run with settings of its own. Import under another name.")
    intake.added += store.add(_placed(store, chain([first], reads), intake))


def import_file(
    store: Store, run: str, name: str, content: Content, model: str | None = None, intake: Intake | None = None
) -> Intake:
    check_run_name(run)
    intake = intake or Intake(run)
    recipe: Recipe = "own"
    record = None
    sizes = {file.size for source in sources().values() for file in source.files}
    if size_of(content) in sizes and (pinned := identify(whole(content))):
        source, file = pinned
        if source.name in KEPT:
            source.keep(file, whole(content))
            intake.kept = source.name
            return intake
        name, recipe = file.name, "released" if source.name in _ON_RELEASED_QUESTIONS else "own"
        record = Run(name=run, origin="imported", settings={"credit": source.terms})
    _take(store, intake, read_trials(name, content, model, recipe), record)
    return intake


def import_source(
    store: Store, source: Source, folder: Path | None = None, on_step: Callable[[str, float], None] = lambda *_: None
) -> Intake:
    """Fetches a public source, and imports its replies as a run of the same name."""
    intake, paths = Intake(source.name), []
    for i, file in enumerate(source.files):
        on_step(f"Fetching {file.name}", i / len(source.files) / 2)
        paths.append(fetch(source, file, folder))
    for i, path in enumerate(paths):
        on_step(f"Grading {path.name}", 0.5 + i / len(paths) / 2)
        import_file(store, source.name, path.name, path.read_bytes(), intake=intake)
    return intake


def regrade(store: Store, choice: Filter = ALL) -> tuple[int, int]:
    """Applies today's extraction, and returns how many trials were read and how many changed."""
    read = changed = 0
    for trial in store.find(choice):
        read += 1
        if regraded(trial) != trial:
            store.change(trial.id, regraded)
            changed += 1
    return read, changed
