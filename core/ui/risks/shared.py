"""Tables and fits that all visitors share. Each is built once, however many ask for it at the same moment.

Rights are checked on every call, before anything that is kept is looked at. What is kept is never changed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Condition

from cachetools import LRUCache, cached

from ...analysis.design import Formula
from ...engine import studies
from ...engine.findings import Finding, Ranges, find
from ...engine.studies import Study
from ...store.filters import Filter
from ...store.store import Store
from ..site import server
from ..state import own_grades, store

_Ranges = tuple[tuple[str, tuple[float, float]], ...]
_MOST_ROWS = 800_000  # in the tables that are kept, and again in the fits. What was used longest ago goes first
_LEAST_ROWS = 4_000  # what anything counts as, so that small things cannot pile up


def _weight(study: Study | None) -> int:
    """In rows. A study that is too large to fit in is still kept, in the place of half of the rest."""
    rows = sum(map(len, study.tables.values())) if study else 0
    return max(_LEAST_ROWS, min(rows, _MOST_ROWS // 2))


@dataclass(frozen=True)
class _Source:
    """Some runs as they stand now. Two are equal only while no trial of theirs has changed."""

    whole: Store = field(compare=False)
    database: str
    runs: tuple[str, ...]
    revisions: tuple[str | None, ...]
    own_grades: int | None  # of a visitor whose labels count for them alone


def _source(runs: Sequence[str]) -> _Source | None:
    """Of these runs, those that this person may see."""
    seen = tuple(sorted({run.name for run in store().runs()}.intersection(runs)))
    if not seen:
        return None
    whole = server.whole_store() if (own := own_grades(seen)) is None else store()
    return _Source(whole, server.settings().database, seen, tuple(map(whole.revisions().get, seen)), own)


@cached(LRUCache(256), condition=Condition())
def _tasks(source: _Source) -> tuple[str, ...]:
    counts = source.whole.counts(Filter(run=source.runs))
    return tuple(sorted({row["task"] for row in counts if row["outcome"] != "failed"}))


@cached(LRUCache(_MOST_ROWS, _weight), condition=Condition())
def _study(source: _Source, task: str) -> Study | None:
    return studies.of_trials(source.whole.find(Filter(task=(task,), run=source.runs))).get(task)


@cached(LRUCache(_MOST_ROWS, lambda fitted: _weight(fitted[0].study)), condition=Condition())
def _fits(study: Study, labels: tuple[str, ...], formula: Formula, ranges: _Ranges, size: int | None) -> list[Finding]:
    return [find(study, label, formula, dict(ranges), size) for label in labels]


def tasks_in(runs: Sequence[str]) -> tuple[str, ...]:
    """Those that have replies."""
    return _tasks(source) if (source := _source(runs)) else ()


def study_of(task: str, runs: Sequence[str]) -> Study | None:
    return _study(source, task) if (source := _source(runs)) else None


def fits(study: Study, labels: Sequence[str], formula: Formula, ranges: Ranges, size: int | None) -> list[Finding]:
    """Only someone who holds a study can be given its fits. Those of an uploaded table are not kept."""
    fit = _fits if study.task else _fits.__wrapped__
    return fit(study, tuple(labels), formula, tuple(ranges.items()), size)
