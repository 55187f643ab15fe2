"""The form in which a case is brought."""

import streamlit as st

from ...errors import SnowlabError
from ...files.sources import read_source
from ...grading.examples import own_example
from ...hosting import limits
from ...reading.source import MAX_SOURCE
from ...reading.text import MAX_REPLY
from ...records import Example
from ...ui import safe_text
from ...ui.dataset_page import actions
from ...ui.dataset_page.sidebar import Choices
from ...ui.dataset_page.state import Stage
from ...ui.site import access, underway

_FIELDS = ("case.question", "case.source", "case.reply", "case.model")
_HEIGHT = 98


def _source_limit() -> int:
    return MAX_SOURCE if access.is_owner() else limits.SOURCE_CHARACTERS


def _keep() -> None:
    """A field past the largest limit could never be used, and so is not held."""
    underway.hold_draft({key: text for key in _FIELDS if len(text := st.session_state.get(key, "")) <= MAX_SOURCE})


def _fill(*texts: str) -> None:
    st.session_state.update(zip(_FIELDS, texts, strict=True))
    _keep()


def _read_file(stage: Stage) -> None:
    """Its text goes into the box, so that what was read can be seen and mended."""
    if file := st.session_state["case.file"]:
        try:
            st.session_state["case.source"] = read_source(file.name, file.getvalue(), _source_limit())
        except SnowlabError as error:
            stage.error = str(error)
        _keep()


def _example(stage: Stage, question: str, source: str, reply: str) -> Example:
    if not access.is_owner():
        limits.within("The source", source, limits.SOURCE_CHARACTERS)
        limits.within("The reply", reply, limits.PROMPT_CHARACTERS)
    if len(reply) > MAX_REPLY:
        raise SnowlabError(f"The reply has {len(reply):,} characters. The limit is {MAX_REPLY:,}: shorten it.")
    return own_example(stage.task, question, source)


def _submit(stage: Stage, choices: Choices) -> None:
    question, source, reply, model = (st.session_state[key] for key in _FIELDS)
    example = _example(stage, question, source, reply)
    if reply.strip():
        actions.paste(stage, example, example.question, reply, model)
    stage.pose(example)
    with st.spinner("Getting the model ready"):
        actions.ask(stage, choices)
    st.rerun()


def _box(label: str, key: str, placeholder: str) -> str:
    return st.text_area(label, height=_HEIGHT, key=key, on_change=_keep, placeholder=placeholder) or ""


def show(stage: Stage, choices: Choices) -> None:
    draft = underway.draft()
    for key in _FIELDS:
        st.session_state.setdefault(key, draft.get(key, ""))
    with st.container(border=True, gap="xsmall"):
        left, middle, right = st.columns(3, gap="xsmall")
        with left:
            _box("Your question", "case.question", "Ask anything.")
        with middle:
            _box("A source (optional)", "case.source", f"Up to {_source_limit():,} characters, pasted or from a file.")
        with right:
            pasted = _box("A chatbot's reply (optional)", "case.reply", "Leave it empty to ask the model.").strip()
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            label = "Check the reply" if pasted else "Ask"
            pressed = st.button(label, key="case.go", type="primary", icon=":material/play_arrow:", disabled=stage.busy)
            with st.popover("Source from a file", icon=":material/upload:"):
                st.file_uploader("A text, Markdown or PDF file", key="case.file", on_change=_read_file, args=(stage,))
            shown = stage.question.question, stage.question.source, "", ""
            st.button("Start from the case below", type="tertiary", on_click=_fill, args=shown)
            st.button("Clear", type="tertiary", on_click=_fill, args=[""] * len(_FIELDS))
            st.text_input(
                "Which chatbot was it?",
                max_chars=limits.NAME_CHARACTERS,
                key="case.model",
                on_change=_keep,
                placeholder="Which chatbot was it? (optional)",
                label_visibility="collapsed",
                disabled=not pasted,
            )
        if not access.is_owner():
            safe_text.quiet(
                "A case is saved with its source. The site's owner can read it, and so can anyone with its link."
            )
        if pressed:
            with safe_text.errors():
                _submit(stage, choices)
