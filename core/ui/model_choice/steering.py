"""The widgets for a reasoning effort and a system prompt."""

import streamlit as st

from ...steering import DEFAULT, EFFORTS, LEVELS, MAX_SYSTEM, OFF, ON

_EFFORT_HELP = "How hard the model thinks before it answers. Claims are asked again without it."
_SYSTEM_HELP = "It is sent before the question. Claims are asked again without it."


def _label(effort: str) -> str:
    return {DEFAULT: "The model's default", OFF: "No thinking", ON: "Thinking on"}.get(effort, effort.capitalize())


def _system(label: str, key: str) -> str:
    return st.text_area(
        label, max_chars=MAX_SYSTEM, placeholder="None", help=_SYSTEM_HELP, key=key, persist_state="session"
    )


def effort(model: str | None) -> str:
    """An embedded model thinks or does not, and an endpoint has levels. Each kind keeps its own choice."""
    kind, levels = ("embedded", (OFF, ON)) if (model or "").startswith("local:") else ("endpoint", LEVELS)
    return st.selectbox(
        "Reasoning effort",
        (DEFAULT, *levels),
        format_func=_label,
        help=_EFFORT_HELP,
        key=f"effort.{kind}",
        persist_state="session",
    )


def system() -> str:
    return _system("System prompt", "system")


def efforts() -> list[str]:
    about = f"{_EFFORT_HELP} Choose several to compare them. An embedded model has only thinking on and no thinking."
    return st.multiselect("Reasoning efforts", EFFORTS, format_func=_label, placeholder=_label(DEFAULT), help=about)


def systems() -> list[str]:
    with st.expander("System prompt"):
        first = _system("System prompt", "run.system")
        if st.toggle("Compare it with another, or with none"):
            return [first, _system("The other system prompt", "run.other system")]
    return [first]
