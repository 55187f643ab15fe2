"""A table of the user's own questions: its upload, its columns, and a preview of its rows."""

from typing import TYPE_CHECKING, NamedTuple

import streamlit as st

from ...errors import SnowlabError
from ...files.entries import Choices
from ...files.questions.roles import NO_COLUMN, UnclearColumn
from ...files.questions.table import LIMITS, MAX_MEGABYTES, ReadTable, read_questions
from ...records import QuestionTable
from ...views.html import div, quiet
from .. import safe_text
from ..site import access

if TYPE_CHECKING:
    from streamlit.runtime.uploaded_file_manager import UploadedFile

_ROLES = {"question": "Question column", "gold": "Gold column", "source": "Source column"}
_SHOWN_ROWS, _SHOWN_SOURCE = 200, 200
_READ = "runs.table"


class Upload(NamedTuple):
    name: str
    table: QuestionTable
    choices: Choices


def _read(file: "UploadedFile", choices: Choices) -> ReadTable | SnowlabError:
    """Once for an upload and a choice of columns."""
    if st.session_state.get(_READ, [None])[0] != (file.file_id, choices):
        found: ReadTable | SnowlabError
        try:
            found = read_questions(file.name, access.uploaded(file), choices)
        except SnowlabError as error:
            found = error.with_traceback(None)
        st.session_state[_READ] = (file.file_id, choices), found
    held: ReadTable | SnowlabError = st.session_state[_READ][1]
    return held


def _columns(file: "UploadedFile", found: ReadTable | SnowlabError) -> None:
    """They stay on offer after a choice that leads to an error, so that it can be undone."""
    if isinstance(found, ReadTable | UnclearColumn):
        st.session_state[f"{_READ}.{file.file_id}"] = found.columns
    if not (columns := st.session_state.get(f"{_READ}.{file.file_id}")):
        return
    for place, (role, label) in zip(st.columns(3), _ROLES.items(), strict=True):
        if isinstance(found, ReadTable):
            hint = f"As found: {getattr(found.roles, role) or NO_COLUMN}"
        else:
            hint = "Choose a column" if isinstance(found, UnclearColumn) and found.role == role else "As found"
        options = columns if role == "question" else (*columns, NO_COLUMN)
        place.selectbox(label, options, None, key=f"{role}.{file.file_id}", placeholder=hint)


def _preview(read: ReadTable) -> None:
    table, more = read.table, len(read.table.rows) > _SHOWN_ROWS
    safe_text.note(f"Questions: {len(table.rows):,}. {read.notes[0]}" + f" The first {_SHOWN_ROWS} are shown." * more)
    rows = [
        {"Row": row.number, "Question": row.question, "Gold": row.gold}
        | ({"Source": table.sources[row.source][:_SHOWN_SOURCE]} if read.roles.source else {})
        | row.factors
        for row in table.rows[:_SHOWN_ROWS]
    ]
    st.dataframe(rows, hide_index=True, height=min(250, 38 + 35 * len(rows)), placeholder="")
    st.html(div("", *map(quiet, read.notes[1:])))
    if read.rejected:
        safe_text.note(f"Rows that cannot be asked, and are left out: {len(read.rejected):,}.", "unknown")
        st.dataframe([{"Row": row.number, "Why": row.reason} for row in read.rejected], hide_index=True)


def upload() -> Upload | None:
    file = st.file_uploader(
        "A table with the columns question and gold, and optionally source: CSV, TSV, Excel, JSON or JSON Lines",
        max_upload_size=min(MAX_MEGABYTES, access.upload_limit()),
    )
    if file is None:
        st.session_state.pop(_READ, None)
        safe_text.quiet(f"Every other column becomes a risk factor. {LIMITS}")
        return None
    question, gold, source = (st.session_state.get(f"{role}.{file.file_id}") for role in _ROLES)
    choices = Choices(question, gold_column=gold, source_column=source)
    found = _read(file, choices)
    _columns(file, found)
    if isinstance(found, SnowlabError):
        safe_text.note(found, "unknown" if isinstance(found, UnclearColumn) else "false")
        return None
    _preview(found)
    return Upload(file.name, found.table, choices)
