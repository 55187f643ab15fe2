"""A run as a file of any kind that we write."""

import io
import zipfile
from collections.abc import Iterable

from ...errors import SnowlabError
from ...files.export import CSV_LEAVES_OUT, csv_lines, jsonl_lines
from ...store.filters import Filter
from ...store.store import Store

KINDS = {"jsonl": "application/jsonl", "csv": "text/csv", "html": "text/html", "tex": "application/x-tex"}
LEFT_OUT = {
    "csv": f"CSV leaves out {CSV_LEAVES_OUT}, so grades that rest on those do not come back when it is imported.",
    "html": "The HTML report shows rates and some of the wrong answers, and cannot be imported.",
    "tex": "The LaTeX file holds the run's tables and methods, and cannot be imported.",
}


def export(store: Store, run: str | None, kind: str) -> Iterable[str]:
    """The run None is the trials that were asked one at a time."""
    if kind not in KINDS:
        raise SnowlabError(f"A file's name must end in {', '.join(f'.{known}' for known in KINDS)}.")
    record = None if run is None else store.run(run)
    if kind == "html":
        from .report import html_report

        return [html_report(store, record)]
    if kind == "tex":
        from .run_tables import latex_report

        return latex_report(store, record)
    trials = store.find(Filter(run=(run,)))
    if kind == "csv":
        return csv_lines(trials)
    return jsonl_lines(record and record.model_copy(update={"table": store.table_of(record.name)}), trials)


def zipped(name: str, parts: Iterable[str]) -> bytes:
    """An archive of one file, of which only the packed bytes are ever in memory."""
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open(name, "w", force_zip64=True) as file,
    ):
        for part in parts:
            file.write(part.encode())
    return packed.getvalue()
