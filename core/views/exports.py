"""A run as a file of any kind that we write."""

from collections.abc import Iterable

from ..errors import SnowlabError
from ..exchange.export import csv_lines, jsonl_lines
from ..store.filters import Filter
from ..store.store import Store

KINDS = {"jsonl": "application/jsonl", "csv": "text/csv", "html": "text/html"}


def export(store: Store, run: str | None, kind: str) -> Iterable[str]:
    """The run None is the trials that were asked one at a time."""
    if kind not in KINDS:
        raise SnowlabError(f"A file's name must end in {', '.join(f'.{known}' for known in KINDS)}.")
    record = None if run is None else store.run(run)
    if kind == "html":
        from .report import html_report

        return [html_report(store, record)]
    trials = store.find(Filter(run=(run,)))
    return jsonl_lines(record, trials) if kind == "jsonl" else csv_lines(trials)
