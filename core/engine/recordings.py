"""Puts the shipped recordings in the store. They were graded when they were shipped, and are not graded again."""

import gzip
import hashlib
import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..records import Run, Trial
from ..settings import DATA
from ..store.filters import Filter

if TYPE_CHECKING:
    from ..store.store import Store

RECORDINGS = DATA / "recordings"
_RUN_KEY = "run_record"  # as files/export.py writes it


def shipped_files() -> dict[str, Path]:
    """By the name of their run."""
    paths = [*RECORDINGS.glob("*.jsonl"), *RECORDINGS.glob("*.jsonl.gz")]
    return dict(sorted((path.name.removesuffix(".gz").removesuffix(".jsonl"), path) for path in paths))


def _lines(path: Path) -> list[bytes]:
    content = path.read_bytes()
    return (gzip.decompress(content) if path.suffix == ".gz" else content).splitlines()


def shipped_trial(trial_id: str, run: str | None = None) -> Trial | None:
    """Straight from its file, with no store. Naming the run spares reading the others."""
    lines = (line for name, path in shipped_files().items() if run in (None, name) for line in _lines(path))
    key = f'"{trial_id}"'.encode()
    likely = (Trial.model_validate_json(line) for line in lines if key in line)
    return next((trial for trial in likely if trial.id == trial_id), None)


def read_recording(path: Path) -> tuple[Run, list[Trial]]:
    lines = _lines(path)
    return Run.model_validate(json.loads(lines[0])[_RUN_KEY]), [Trial.model_validate_json(line) for line in lines]


def _upgraded(shipped: Trial, held: Trial) -> Trial:
    """What a newer release ships, with all that people have added since. The reply behind a link never changes."""
    from ..grading.grade import graded

    if held.response != shipped.response:
        return held
    prompts, judges = {asked.prompt for asked in held.asked}, {(label.kind, label.by) for label in held.labels}
    read = {(one.doubt, one.kind, one.by) for one in held.resolutions}
    unmet = (one for one in shipped.resolutions if (one.doubt, one.kind, one.by) not in read)
    merged = {
        "asked": (*held.asked, *(asked for asked in shipped.asked if asked.prompt not in prompts)),
        "labels": (*(label for label in shipped.labels if (label.kind, label.by) not in judges), *held.labels),
        "resolutions": (*unmet, *held.resolutions),
        "probe_corrections": shipped.probe_corrections | held.probe_corrections,
        "pulls": shipped.pulls or held.pulls,
        "samples": held.samples or shipped.samples,
        **{name: getattr(held, name) for name in ("extraction", "extractor", "correction", "original", "audit")},
    }
    remarks = "starred", "note", "comments", "proposals"
    marked = shipped.model_copy(update={name: getattr(held, name) for name in remarks})
    return marked if marked.model_copy(update=merged) == marked else graded(marked, **merged)


def _load(store: "Store", run: Run, shipped: list[Trial]) -> None:
    store.open_run(run)
    wanted: dict[str, Trial] = {}
    elsewhere = {row["id"]: row["run"] for row in store.columns(["id", "run"]) if row["run"] not in (None, run.name)}
    for trial in shipped:
        # On the computer that made a recording, its id is taken by the original, which keeps its link.
        id_ = hashlib.sha256(trial.id.encode()).hexdigest()[:24] if trial.id in elsewhere else trial.id
        wanted[id_] = trial.model_copy(update={"id": id_, "run": run.name})
    for row in store.columns(["id"], Filter(run=(run.name,))):
        if row["id"] not in wanted:  # no longer shipped: it leaves the run's rates, and its link lasts
            store.change(row["id"], lambda held: held.model_copy(update={"run": None, "slot": None}))
    held_ids = [row["id"] for row in store.columns(["id"], Filter(run=(run.name, None))) if row["id"] in wanted]
    for held in filter(None, map(store.get, held_ids)):
        if held != wanted[held.id]:
            store.change(held.id, partial(_upgraded, wanted[held.id]))
    store.add(wanted.values())


def load_recordings(store: "Store") -> None:
    """Reads only the files that are new or changed. Each step can be repeated, so processes may race through it."""
    loaded = store.shipped()
    for name, path in shipped_files().items():
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        if loaded.get(name) != digest:
            record, trials = read_recording(path)
            run = record.model_copy(update={"name": name})
            _load(store, run, trials)
            store.mark_shipped(run, digest)
