"""A run's own table of questions: its examples, and how it differs from the one that the run began with."""

import hashlib
import json
from collections.abc import Iterator
from threading import Lock

from cachetools import LRUCache, cached

from ..datasets import brought_task
from ..grading.examples import own_example
from ..records import Example, QuestionRow, QuestionTable


def digest_of(table: QuestionTable) -> str:
    """The same for the same rows, however the file was saved."""
    rows = [(row.question, row.source, row.gold, row.factors) for row in table.rows]
    return hashlib.sha256(json.dumps([table.sources, rows], sort_keys=True).encode()).hexdigest()[:16]


@cached(LRUCache(1), key=digest_of, lock=Lock())
def examples_of(table: QuestionTable) -> tuple[Example, ...]:
    """The last table's are kept, since a form asks for them each time that it is drawn."""
    task = brought_task()
    return tuple(own_example(task, r.question, table.sources[r.source], r.gold, factors=r.factors) for r in table.rows)


def _cells(table: QuestionTable, row: QuestionRow) -> dict[str, object]:
    return {"question": row.question, "gold": row.gold, "source": table.sources[row.source], **row.factors}


def _changed(name: str, before: object, now: object) -> str:
    if max(len(str(before)), len(str(now))) > 80:
        return f"the {name} has changed"
    return "{} was {} and is now {}".format(
        name, *("blank" if one in (None, "") else repr(one) for one in (before, now))
    )


def _changed_rows(stored: QuestionTable, table: QuestionTable) -> Iterator[str]:
    for old, new in zip(stored.rows, table.rows, strict=False):
        before, now = _cells(stored, old), _cells(table, new)
        if name := next((name for name in before | now if before.get(name) != now.get(name)), None):
            yield f"in row {new.number}, {_changed(name, before.get(name), now.get(name))}"


def table_differences(stored: QuestionTable, table: QuestionTable) -> list[str]:
    sizes = len(stored.rows), len(table.rows)
    found = ["it had {:,} questions and now has {:,}".format(*sizes)] * (sizes[0] != sizes[1])
    changed = list(_changed_rows(stored, table))
    return [*found, *changed[:3], *[f"more rows differ: {len(changed) - 3:,}"] * (len(changed) > 3)]
