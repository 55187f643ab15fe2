"""A table of the user's own, uploaded in the sidebar."""

from collections.abc import Sequence

import streamlit as st

from ...engine import studies
from ...engine.studies import Study
from ...errors import SnowlabError
from .. import access

UPLOAD = "upload"


def study() -> Study | None:
    file = st.file_uploader("A row for each reply, with an outcome of 0 or 1", max_upload_size=access.upload_limit())
    if file is None:
        return None
    if st.session_state.get("risk table", (None,))[0] != file.file_id:
        st.session_state["risk table"] = file.file_id, studies.of_file(file.name, access.uploaded(file))
    read: Study = st.session_state["risk table"][1]
    if not read.outcomes:
        raise SnowlabError("No column of this table can be the outcome. One must hold only 0 and 1, or yes and no.")
    return read


def cluster(offered: Sequence[str], default: str | None) -> str | None:
    index = offered.index(default) if default in offered else None
    return st.selectbox("Rows that share this are repeats", offered, index)
