"""A table of the user's own, uploaded in the sidebar."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from ...engine import studies
from ...engine.studies import Study
from ...errors import SnowlabError
from .. import safe_text
from ..site import access

UPLOAD = "upload"


def _no_outcome(read: Study) -> SnowlabError:
    """Names the first row that keeps a column from being the outcome, where one nearly is."""
    numbers = pd.concat(read.tables.values()).sort_index().select_dtypes("number")
    strays = [column[column.notna() & ~column.isin((0, 1))] for _, column in numbers.items()]
    near = [f"Row {s.index[0]}: {s.name} is {s.iloc[0]:g}." for s in strays if len(s) < len(numbers) / 10]
    words = "No column of this table can be the outcome. One must hold only 0 and 1, or yes and no."
    return SnowlabError(" ".join([words, *near, *read.faults.values()]))


def study() -> Study | None:
    file = st.file_uploader("A row for each reply, with an outcome of 0 or 1", max_upload_size=access.upload_limit())
    if file is None:
        return None
    if st.session_state.get("risk table", (None,))[0] != file.file_id:
        st.session_state["risk table"] = file.file_id, {None: studies.of_file(file.name, access.uploaded(file))}
    by_sheet: dict[str | None, Study] = st.session_state["risk table"][1]
    read = by_sheet[None]
    if len(read.sheets) > 1 and (sheet := st.selectbox("Sheet", read.sheets)) != read.sheets[0]:
        if sheet not in by_sheet:
            by_sheet[sheet] = studies.of_file(file.name, access.uploaded(file), sheet)
        read = by_sheet[sheet]
    if read.notes:
        safe_text.note(" ".join(read.notes), "unknown")
    if not read.outcomes:
        raise _no_outcome(read)
    return read


def cluster(offered: Sequence[str], default: str | None) -> str | None:
    index = offered.index(default) if default in offered else None
    return st.selectbox("Rows that share this are repeats", offered, index)
