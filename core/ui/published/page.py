"""The Large models page."""

import streamlit as st

from ...datasets import DATASETS, title_of
from ...engine.published import error_rates, lacking
from ...files.fetch import sources_of_replies
from ...views.html import div, tag
from ...views.results.published import KEY, rates_by_model, takeaway
from .. import downloads, links, safe_text
from ..state import store
from . import download, shortcuts

_ALL = "all"


def _task(tasks: list[str]) -> str | None:
    if (wanted := st.query_params.get("task", _ALL)) not in (_ALL, *tasks):
        safe_text.error(f"No replies are published for the task {wanted[:40]!r}, so you see all tasks.")
        wanted = _ALL
    st.segmented_control(
        "Task",
        [_ALL, *tasks],
        required=True,
        format_func=lambda task: "All tasks" if task == _ALL else title_of(task),
        wrap=True,
        label_visibility="collapsed",
        **links.kept("task", wanted),
    )
    return None if wanted == _ALL else wanted


def show() -> None:
    st.title("Do large models fail too?", anchor=False)
    safe_text.quiet(
        "Other researchers asked these models and published the replies. We import and grade them. None is live."
    )
    tasks = [task for task in dict.fromkeys(t for one in sources_of_replies() for t in one.tasks) if task in DATASETS]
    task = _task(tasks)
    sources = sources_of_replies(task)
    with st.container():
        download.offer(lacking(store(), sources))
        download.offer_listing(sources)
    if not (rows := error_rates(store(), sources, task)):
        return
    by_task = {name: of_task for name in tasks if (of_task := [row for row in rows if row.cell.task == name])}
    for i, (name, of_task) in enumerate(by_task.items()):
        st.html(div("sl-headline" * (i == 0), tag("b", "", f"{title_of(name)}. "), said := takeaway(of_task)))
        with st.expander(f"{title_of(name)}: every model", expanded=len(by_task) == 1):
            rates = rates_by_model(of_task, links.failures_address)
            caption = f"{title_of(name)}: error rates of published replies"
            downloads.table(rates, caption, said, KEY, without=["Failures"])
    safe_text.quiet(KEY)
    shortcuts.failures(task)
