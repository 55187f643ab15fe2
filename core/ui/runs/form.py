"""The settings of a new run, and its forecast."""

from pathlib import Path
from typing import Any

import streamlit as st

from ...conditions import CONDITIONS, PAPER_STYLES, checked_style, label_of
from ...datasets import generated_tasks, title_of
from ...engine.job import Job, Limits
from ...engine.plan import PAPER_TEMPERATURES, make_plan, with_table
from ...engine.round_trip import save_unasked
from .. import safe_text, shell
from ..model_choice import models, steering
from ..state import store
from . import own_table
from .jobs import job_named, start
from .own_table import Upload

_KINDS = ("Built-in tasks", "Your own dataset")
_QUESTIONS = {
    "paper": "Made as in the paper",
    "balanced": "Balanced: both Yes and No are right answers",
    "released": "The paper's own published questions",
}


def chosen_limits() -> Limits:
    def number(label: str, least: Any, most: Any = None, **options: Any) -> Any:
        return st.number_input(label, least, most, None, key=f"limits.{label}", persist_state="session", **options)

    st.subheader("Limits")
    safe_text.quiet("They apply each time that a run is started or resumed.")
    return Limits(
        number("Calls at once", 1, 256, placeholder="8"),
        number("Cap on calls", 1, placeholder="None"),
        number("Cap on tokens", 1, placeholder="None"),
        number("Price of a million tokens in", 0.0, placeholder="Optional"),
        number("Price of a million tokens out", 0.0, placeholder="Optional"),
    )


def _generated() -> dict[str, Any]:
    tasks = st.pills(
        "Tasks",
        generated_tasks(),
        selection_mode="multi",
        default=generated_tasks()[:1],
        format_func=title_of,
        wrap=True,
    )
    questions = st.selectbox("Questions", list(_QUESTIONS), format_func=_QUESTIONS.__getitem__)
    with st.container(horizontal=True):
        n = st.number_input("Questions for each task", 1, 100_000, 20, 10)
        seed = st.number_input("Seed", 0, None, 0)
        repeats = st.number_input("Repeats", 1, 1000, 1)
    return {"tasks": dict.fromkeys(tasks, n), "questions": questions, "seed": seed, "repeats": repeats}


def _brought(upload: Upload) -> dict[str, Any]:
    with st.container(horizontal=True):
        first = st.number_input("Only the first rows", 1, None, None, placeholder="All")
        repeats = st.number_input("Repeats", 1, 1000, 1)
    return with_table({"repeats": repeats}, upload.name, upload.table, upload.choices, first)


def _settings(first_model: str | None, upload: Upload | None) -> dict[str, Any]:
    offered = models.offered(first_model)
    left, right = st.columns(2, gap="medium")
    with left:
        asked = _brought(upload) if upload else _generated()
    with right:
        chosen = st.multiselect(
            "Models", offered, offered[:1], accept_new_options=True, help="Or type one, as openai:NAME."
        )
        verifier = st.selectbox(
            "Who is asked about the claims",
            offered,
            None,
            placeholder="The model that made them",
            accept_new_options=True,
        )
        extractor = st.selectbox(
            "Who settles doubts",
            offered,
            None,
            placeholder="Nobody: they wait for review",
            accept_new_options=True,
            help="A second reader, for words that our program cannot read with certainty. Each doubt costs one call.",
        )
        with st.container(horizontal=True):
            styles = st.pills(
                "Prompt",
                PAPER_STYLES,
                selection_mode="multi",
                default=["direct"],
                format_func=lambda s: s.replace("_", " ").capitalize(),
            )
            temperatures = st.pills(
                "Temperature", PAPER_TEMPERATURES, selection_mode="multi", default=[0.0], format_func="{:g}".format
            )
        conditions = st.multiselect(
            "Mitigations and forced openings",
            [checked_style(name) for name in CONDITIONS if name not in (*PAPER_STYLES, "prefill")],
            format_func=label_of,
            accept_new_options=True,
            placeholder="None",
            help="Each is a condition of its own. You can type another setting, as in vote:9 or prefill:Maybe.",
        )
    with left:
        efforts, systems = steering.efforts(), steering.systems()
    return {
        **asked,
        "models": chosen,
        "styles": [*styles, *conditions],
        "temperatures": sorted(temperatures),
        "efforts": efforts,
        "systems": systems,
        "verifier": verifier,
        "extractor": extractor,
    }


def new_run(first_model: str | None, limits: Limits) -> None:
    kind = st.segmented_control(
        "Where the questions come from", _KINDS, default=_KINDS[0], required=True, label_visibility="collapsed"
    )
    upload = None
    if kind != _KINDS[0] and (upload := own_table.upload()) is None:
        return
    settings = _settings(first_model, upload)
    name = st.text_input("Name", Path(upload.name).stem[:80] if upload else "my-run", 80, width=420)
    with safe_text.errors():
        job = Job(
            name,
            make_plan(**settings),
            limits,
            store(),
            models.typed_endpoints(),
            table=upload.table if upload else None,
        )
        safe_text.note(job.forecast())
        if job.address_notes and job.done < job.plan.size:
            safe_text.note(" ".join(job.address_notes), "unknown")
        st.code(job.plan.command(name), language=None, wrap_lines=True)
        going = job_named(name)
        if st.button(
            "Start",
            type="primary",
            icon=":material/play_arrow:",
            disabled=job.done == job.plan.size or bool(going and going.running),
        ):
            start(job)
        if going:
            safe_text.quiet("This run's progress and results are at the top of the page.")
        if st.button("Save without asking", help="For a batch API or another harness. No model is called."):
            save_unasked(job)
            safe_text.note("The run is saved, and nothing was asked.", "true")
            st.page_link(shell.page("data"), label="Download its questions on Data", query_params={"run": name})
