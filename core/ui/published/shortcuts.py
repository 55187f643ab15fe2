"""The line on Home and on a dataset's page that leads to large models' failures."""

import streamlit as st

from ...datasets import brought_task
from ...files.fetch import sources_of_replies
from ...store.filters import Filter
from .. import links, shell
from ..state import store


def failures(task: str | None) -> bool:
    """Links to the wrong answers that this person can see, and says whether any have been fetched."""
    labelled = task == brought_task()  # such replies have no answer, and people's labels judge them
    alike = [source for source in sources_of_replies(task) if (brought_task() in source.tasks) == labelled]
    known = [run for source in alike for run in source.runs]
    if not (runs := tuple(run.name for run in store().runs() if run.name in known and run.origin == "imported")):
        return False
    choice = Filter(
        run=runs,
        task=(task,) if task else (),
        outcome=() if labelled else ("wrong",),
        hallucinated=(True,) if labelled else (),
    )
    label = "See large models' failures"
    st.page_link(shell.page("failures"), label=label, icon=":material/list:", query_params=links.to_params(choice))
    return True


def show(task: str | None = None) -> None:
    if not sources_of_replies(task):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        held = failures(task)
        st.page_link(
            shell.page("published"),
            label="Their error rates, by model and year" if held else "Do large models fail too? See their replies",
            icon=":material/table:",
            query_params={"task": task} if task else None,
        )
