"""What the uploader says and asks about a file, before it is imported."""

import io
from typing import TYPE_CHECKING

import streamlit as st

from ...errors import SnowlabError
from ...files.columns import Ambiguous
from ...files.dispatch import read_entries
from ...files.entries import NO_CHOICES, Choices, Note
from ...files.fetch import identify
from ...files.logs.batch_output import NeedsInput
from ...files.questions.roles import NO_COLUMN
from .. import safe_text
from ..site import access

if TYPE_CHECKING:
    from streamlit.runtime.uploaded_file_manager import UploadedFile


def _first_look(file: "UploadedFile") -> object:
    """How the file would be read, or why it cannot be. It is worked out once for an upload."""
    if st.session_state.get("first look", [None])[0] != file.file_id:
        found: object
        try:
            content = access.uploaded(file)
            found = None if identify(content) else next(read_entries(file.name, io.BytesIO(content), NO_CHOICES), None)
        except SnowlabError as error:
            found = error.with_traceback(None)
        st.session_state["first look"] = file.file_id, found
    return st.session_state["first look"][1]


def ask(file: "UploadedFile") -> Choices:
    found = _first_look(file)
    if isinstance(found, NeedsInput):
        safe_text.note(found, "unknown")
        requests = st.file_uploader("The batch's input", max_upload_size=access.upload_limit())
        return Choices(batch_input=requests and access.uploaded(requests))
    if not isinstance(found, Ambiguous | Note):
        return NO_CHOICES
    said, hint = st.empty(), "Choose a column" if isinstance(found, Ambiguous) else "As found"
    question = reply = gold = source = None
    own = False
    if found.columns:
        with st.container(horizontal=True):
            known = found.columns.index(found.question) if isinstance(found, Ambiguous) and found.question else None
            question = st.selectbox("Questions", found.columns, known, key=f"asks.{file.file_id}", placeholder=hint)
            reply = st.selectbox("Replies", found.columns, None, key=f"replies.{file.file_id}", placeholder=hint)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            gold, source = (
                st.selectbox(
                    label, (*found.columns, NO_COLUMN), None, key=f"{label}.{file.file_id}", placeholder="As found"
                )
                for label in ("Gold answers", "Sources")
            )
            own = st.checkbox("All are my own questions", help="Otherwise, only rows with a gold answer or a source.")
    with said:
        if isinstance(found, Ambiguous) and not (question and reply):
            safe_text.note(found, "unknown")
        elif isinstance(found, Note) and not (question or reply):
            safe_text.quiet(found.words)
    unchanged = isinstance(found, Ambiguous) and question == found.question  # as found, Alpaca's two stay joined
    return Choices(None if unchanged else question, reply, None, gold, source, own)
