"""Brings trials into the store from files: a user's, a public source's, and the recordings that we ship."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

from ..datasets import brought_task, missing_notice
from ..errors import SnowlabError
from ..files import ragtruth
from ..files.entries import NO_CHOICES, Choices, Notes
from ..files.export import CSV_LEAVES_OUT
from ..files.fetch import Source, fetch, identify, sources
from ..files.formats import Read, read_trials
from ..files.rows import Content, Rejected, whole
from ..grading.grade import regraded
from ..records import Recipe, Run
from ..store.filters import Filter
from ..store.store import ALL, Store
from .merging import noted_otherwise, overruled, same_reply, with_readings, with_remarks
from .placing import place

SHIPPED_PREFIX = "recorded-"


def check_run_name(name: str) -> None:
    if not name.strip() or name != name.strip() or len(name) > 80 or not name.isprintable():
        raise SnowlabError("A run's name takes 1 to 80 printable characters, with no space at either end.")
    if name.startswith(SHIPPED_PREFIX):
        raise SnowlabError(f"Names that begin with {SHIPPED_PREFIX!r} are kept for shipped recordings. Choose another.")


def numbered(numbers: list[int]) -> str:
    return f"{len(numbers):,} (row {', '.join(map(str, numbers[:20]))}{', …' if len(numbers) > 20 else ''})"


@dataclass
class Intake:
    run: str
    added: int = 0
    held: int = 0  # were there already
    remarked: int = 0  # of those, the ones that gained a label, a star or a note
    reread: int = 0  # the ones that gained a resolution, a correction or a probe
    overruled: int = 0  # the ones that a person read otherwise in the file
    noted_otherwise: list[int] = field(default_factory=list)  # the rows whose note is not the one held
    reworded: list[int] = field(default_factory=list)  # the rows with a held trial's id, and other words
    other_gold: list[int] = field(default_factory=list)  # the rows that are held with another gold answer
    grades_lost: int = 0  # of those added from a CSV
    needs_review: int = 0  # of those added
    kept: str | None = None  # the source, if it is one that holds no trials
    empty: list[int] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)
    ungraded: set[str] = field(default_factory=set)  # why some trials keep the file's grade
    notes: Notes = field(default_factory=Notes)  # how the file was read

    @property
    def whole(self) -> bool:
        """Whether all that the file says now stands here."""
        left = self.rejected, self.overruled, self.noted_otherwise, self.reworded, self.other_gold, self.grades_lost
        return not any(left)

    def __str__(self) -> str:
        if self.kept:
            return sources()[self.kept].once_kept or ""
        parts = [f"Trials added to {self.run}: {self.added:,}.", *sorted(filter(None, self.ungraded))]
        if self.needs_review:
            parts.append(f"Of those, needing review: {self.needs_review:,}.")
        if self.grades_lost:
            parts.append(f"Graded otherwise than in the file: {self.grades_lost:,}.")
            parts.append(f"A CSV export leaves out {CSV_LEAVES_OUT}; JSON Lines holds them.")
        if self.held:
            parts.append(f"There already: {self.held:,}.")
        if self.remarked:
            parts.append(f"Of those, with new labels, stars or notes: {self.remarked:,}.")
        if self.reread:
            parts.append(f"With new readings or probes: {self.reread:,}.")
        if self.overruled:
            parts.append(f"Corrected otherwise in the file, where the reading here stands: {self.overruled:,}.")
        if self.noted_otherwise:
            parts.append(f"Noted otherwise in the file, where the note here stands: {numbered(self.noted_otherwise)}.")
        if self.reworded:
            parts.append(
                f"With another question or reply in the file, and left as they are here: {numbered(self.reworded)}."
            )
        if self.other_gold:
            parts.append(
                f"With another gold answer in the file, and left as they are here: {numbered(self.other_gold)}."
            )
        if self.empty:
            parts.append(f"Empty replies, kept as unreadable: {numbered(self.empty)}.")
        if self.rejected:
            parts.append(f"Rows that could not be used: {len(self.rejected):,}.")
        return " ".join(parts)


def _pool(store: Store, held_id: str, read: Read, intake: Intake) -> None:
    if not (read.exported or read.trial.task == brought_task()) or (held := store.get(held_id)) is None:
        return
    if not read.exported:
        intake.other_gold += [read.number] * (held.gold != read.trial.gold)
        return
    if not same_reply(brought := read.trial, held):
        intake.reworded.append(read.number)
        return
    if with_remarks(brought, held) != held:
        held = store.change(held_id, partial(with_remarks, brought))
        intake.remarked += 1
    if with_readings(brought, held) != held:
        held = store.change(held_id, partial(with_readings, brought))
        intake.reread += 1
    intake.overruled += overruled(brought, held)
    if noted_otherwise(brought, held):
        intake.noted_otherwise.append(read.number)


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
    for read, trial_id, new in place(store, intake.run, chain([first], reads)):
        if not new:
            intake.held += 1
            _pool(store, trial_id, read, intake)
            continue
        intake.added += 1
        intake.ungraded.add(missing_notice(read.trial.task))
        intake.needs_review += read.trial.needs_review
        intake.grades_lost += read.grade_lost
        if read.trial.answered and not read.trial.response.strip():
            intake.empty.append(read.number)


def import_file(
    store: Store,
    run: str,
    name: str,
    content: Content,
    model: str | None = None,
    intake: Intake | None = None,
    choices: Choices = NO_CHOICES,
) -> Intake:
    check_run_name(run)
    intake = intake or Intake(run)
    recipe: Recipe = "own"
    record = None
    if pinned := identify(content):
        source, file = pinned
        if source.once_kept:
            source.keep(file, whole(content))
            intake.kept = source.name
            return intake
        name, recipe = file.name, source.recipe
        record = Run(name=run, origin="imported", settings={"credit": source.terms})
        if source.name == ragtruth.SOURCE:
            _take(store, intake, ragtruth.read_ragtruth(source.task, whole(content)), record)
            return intake
    _take(store, intake, read_trials(name, content, model, recipe, choices, intake.notes), record)
    return intake


def import_source(
    store: Store, source: Source, folder: Path | None = None, on_step: Callable[[str, float], None] = lambda *_: None
) -> Intake:
    """Fetches a public source, and imports its replies as a run of the same name, or one for each difficulty."""
    intake, paths = Intake(source.name), []
    for i, file in enumerate(source.files):
        on_step(f"Fetching {file.name}", i / len(source.files) / 2)
        paths.append(fetch(source, file, folder))
    for i, (file, path) in enumerate(zip(source.files, paths, strict=True)):
        on_step(f"Grading {path.name}", 0.5 + i / len(paths) / 2)
        intake.run = source.run_of(file)
        import_file(store, intake.run, path.name, path.read_bytes(), intake=intake)
    intake.run = " and ".join(source.runs)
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
