"""The Data page."""

import io
from functools import partial
from pathlib import Path

import streamlit as st

from ...engine.intake import Intake, import_file, import_source
from ...files.fetch import Source, sources
from ...store.store import Store
from ...views.html import div, quiet, tag
from ...views.results.exports import KINDS, LEFT_OUT, export, zipped
from .. import safe_text, shell
from ..site import access
from ..state import store
from . import file_choices, round_trip

_KIND_LABELS = {"jsonl": "JSONL, whole", "csv": "CSV", "html": "HTML report", "tex": "LaTeX tables"}
_ZIPPED_FROM = 5_000  # trials: Streamlit holds a download in memory
_SINGLE = " single trials"  # no run's name starts with a space


def _report(intake: Intake) -> None:
    safe_text.note(intake, "true" if intake.whole else "unknown")
    if notes := " ".join(intake.notes):
        safe_text.quiet(notes)
    if intake.rejected:
        st.dataframe(
            [{"Row": row.number, "Why it was not used": row.reason} for row in intake.rejected], hide_index=True
        )


def _doors(*run: str) -> None:
    with st.container(horizontal=True):
        st.page_link(shell.page("failures"), icon=":material/list:", query_params={"run": run, "outcome": "wrong"})
        st.page_link(shell.page("results"), icon=":material/bar_chart:", query_params={"run": run})


def _source(source: Source) -> None:
    st.html(
        div(
            "",
            tag("b", "", source.label),
            div("", f"{source.title}."),
            quiet(source.terms),
        )
    )
    if st.button("Fetch again" if source.held else "Fetch", key=f"fetch.{source.name}", icon=":material/download:"):
        bar = st.progress(0.0)

        def advance(step: str, share: float) -> None:
            bar.progress(share, step.partition(" ")[0])

        with safe_text.errors():
            _report(import_source(store(), source, on_step=advance))
        bar.empty()
    if source.held and not source.once_kept:
        _doors(*source.runs)


def _upload() -> None:
    file = st.file_uploader(
        "A table of questions and replies, chat messages, a ChatGPT or Claude export, a batch's output, one of our "
        "exports, or a log of Inspect, garak, lm-eval, promptfoo, DeepEval or Reasoning Gym",
        max_upload_size=access.upload_limit(),
    )
    if file is None:
        return
    choices = file_choices.ask(file)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Into the run", Path(file.name.removesuffix(".zip")).stem.removeprefix("recorded-")[:80], 80
        )
        model = st.text_input("The model, if the file does not say", max_chars=80)
        pressed = st.button("Import", type="primary")
    if pressed:
        with safe_text.errors(), st.spinner("Grading"):
            content = io.BytesIO(access.uploaded(file))
            intake = import_file(store(), name, file.name, content, model.strip() or None, choices=choices)
            _report(intake)
            if intake.added or intake.held:
                _doors(name)


def _written(opened: Store, run: str | None, kind: str, zipped_as: str | None) -> bytes:
    parts = export(opened, run, kind)
    return zipped(zipped_as, parts) if zipped_as else b"".join(map(str.encode, parts))


def _export() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Run", [*(run.name for run in store().runs()[::-1]), _SINGLE], width=360)
        run = None if name == _SINGLE else name
        large = store().run_sizes().get(run, 0) >= _ZIPPED_FROM
        stem = "".join(c if c.isalnum() else "-" for c in name.strip())
        for kind, mime in KINDS.items():
            file, packed = f"{stem}.{kind}", large and kind in ("jsonl", "csv")
            st.download_button(
                _KIND_LABELS[kind],
                partial(_written, store(), run, kind, file if packed else None),
                f"{file}.zip" if packed else file,
                "application/zip" if packed else mime,
                on_click="ignore",
            )
    safe_text.quiet(" ".join(["JSONL holds everything.", *LEFT_OUT.values()]))
    if large:
        safe_text.quiet("A run of this size comes as a zip file, which can be imported as it is.")


def show() -> None:
    st.title("Data", anchor=False)
    if access.is_owner():
        _bring_in()
    else:
        safe_text.quiet(
            "Only the owner can fetch or import runs. To check a chatbot's reply, paste it on a dataset's page. "
            "To fit a table of your own, upload it on Risk factors."
        )
    st.header("Export", anchor=False)
    _export()


def _bring_in() -> None:
    st.header("Public questions and replies", anchor=False)
    safe_text.quiet(
        "Questions and replies that researchers have published, GPT-4's failures among them. Fetching them needs "
        "no API key, and each file is checked against its known checksum."
    )
    known = list(sources().values())
    for column, source in zip([column for _ in known[::3] for column in st.columns(3)], known, strict=False):
        with column.container(border=True, height="stretch"):
            _source(source)
    st.header("Import your own", anchor=False)
    _upload()
    round_trip.show()
