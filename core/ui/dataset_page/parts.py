"""What each dataset adds to the shared stage: the optional module `page` of its folder.

picture(example, claims)   optional: draws with Streamlit, in place of `drawing` in its `picture.py`
fields()                   optional: the widgets of "Type your own"; returns what `examples.typed` takes
form(stage, choices)       optional: above the stage, in place of the toolbar's ways to a new question
claims(stage, trial)       optional: draws the Claims step of a reply that is at rest
below(stage, choices)      optional: panels of its own, under the stage
"""

from types import ModuleType

import streamlit as st

from ...datasets import get_dataset


def parts_of(task: str) -> ModuleType | None:
    return get_dataset(task).module("page")


def question_fields(task: str) -> str:
    if fields := getattr(parts_of(task), "fields", None):
        return str(fields())
    return st.text_area("Your question", get_dataset(task).example, key=f"own.{task}", persist_state="session")
