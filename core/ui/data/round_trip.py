"""A run's questions for a batch API or another harness, and their replies."""

import io

import streamlit as st

from ...engine.intake import SHIPPED_PREFIX
from ...engine.round_trip import export_questions, import_replies, waiting_models
from ...files.round_trip import Layout
from .. import safe_text, shell
from ..site import access
from ..state import store

_LAYOUTS: dict[Layout, str] = {"batch": "OpenAI batch", "jsonl": "JSON Lines", "csv": "CSV"}


def _questions(run: str) -> None:
    if not (models := waiting_models(store(), run)):
        safe_text.quiet("Every question and probe of this run has its reply.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        layout = st.selectbox("Layout", list(_LAYOUTS), format_func=_LAYOUTS.__getitem__, width=180)
        model = st.selectbox("For the model", models, width=300) if len(models) > 1 else None
        found = export_questions(store(), run, layout, model)
        stem = "".join(c if c.isalnum() else "-" for c in run)
        file = f"{stem}-questions.{'csv' if layout == 'csv' else 'jsonl'}"
        st.download_button(
            "Download the questions", "".join(found.lines), file, icon=":material/download:", on_click="ignore"
        )
    safe_text.quiet(found.summary)


def _replies(run: str) -> None:
    file = st.file_uploader(
        "The replies: a batch's output, or rows with an id and a response", max_upload_size=access.upload_limit()
    )
    if file is None:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = st.text_input("Reply column, if unclear", max_chars=100)
        other_name = st.text_input("The model's other name", max_chars=200)
        pressed = st.button("Import the replies", type="primary")
    if pressed:
        with st.spinner("Grading"):
            content = io.BytesIO(access.uploaded(file))
            result = import_replies(store(), run, file.name, content, column.strip() or None, [other_name.strip()])
        safe_text.note(result, "unknown" if result.rejected else "true")
        if result.rejected:
            rows = [{"Row": row.number, "Why it was not used": row.reason} for row in result.rejected]
            st.dataframe(rows, hide_index=True)
        st.page_link(shell.page("results"), icon=":material/bar_chart:", query_params={"run": run})


def show() -> None:
    st.header("Ask through a batch API or another harness", anchor=False)
    safe_text.quiet(
        "Download what a run still has to ask, get the replies elsewhere, and bring them back. Then do the same for "
        "the probes that they call for. To make a run with no call, press “Save without asking” on Runs."
    )
    names = [run.name for run in store().runs()[::-1] if not run.name.startswith(SHIPPED_PREFIX)]
    wanted = st.query_params.get("run")
    run = st.selectbox(
        "The run to complete",
        names,
        names.index(wanted) if wanted in names else None,
        key="round trip.run",
        on_change=lambda: st.query_params.update(run=st.session_state["round trip.run"] or ""),
        width=360,
    )
    if run is None:
        return
    out, back = st.columns(2, gap="medium")
    with back, safe_text.errors():  # first, so that the download holds what is left after an import
        _replies(run)
    with out, safe_text.errors():
        _questions(run)
