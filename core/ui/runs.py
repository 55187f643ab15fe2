"""The Runs page. A job belongs to the server, so it goes on when its tab is closed."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from ..analysis.rates import Cell, cells
from ..conditions import CONDITIONS, PAPER_STYLES, checked_style, label_of
from ..datasets import generated_tasks, title_of
from ..engine.addresses import provider_of, resumed
from ..engine.intake import SHIPPED_PREFIX, regrade
from ..engine.job import Job, Limits, delete_run
from ..engine.plan import PAPER_TEMPERATURES, Plan, make_plan
from ..errors import SnowlabError
from ..records import Run
from ..store.filters import Filter
from ..views.html import div, quiet, tag
from ..views.results.rates import run_summary
from . import safe_text, shell
from .model_choice import download, models
from .site import access, server
from .state import store

_QUESTIONS = {"paper": "The paper's recipe", "balanced": "Balanced: both labels", "released": "The released questions"}
_REFUSED = "runs.refused"
_jobs: dict[tuple[str, str], Job] = {}


def _job(name: str) -> Job | None:
    return _jobs.get((server.settings().database, name))


def _start(job: Job) -> None:
    access.require_owner("start a run")
    if source := next(filter(None, map(models.missing, job.plan.all_models)), None):
        download.request(source)
    else:
        job.launch({name: models.get_model(name, job.endpoints) for name in job.plan.all_models})
        _jobs[server.settings().database, job.name] = job
    st.rerun()


def _job_of(run: Run) -> Job | None:
    return job if (job := _job(run.name)) and job.is_of(run) else None


def _act(doing: str, action: Callable[[], None]) -> None:
    """A callback, which keeps its error for the page: the run may have changed since its card was drawn."""
    try:
        access.require_owner(doing)
        action()
    except SnowlabError as error:
        st.session_state[_REFUSED] = str(error)


def _delete(run: Run) -> None:
    delete_run(store(), run)
    _jobs.pop((server.settings().database, run.name), None)


def _cells() -> dict[str | None, list[Cell]]:
    """By run."""
    found: dict[str | None, list[Cell]] = {}
    for cell in cells(store().counts()):
        found.setdefault(cell.series.run, []).append(cell)
    return found


def _size(held: list[Cell]) -> int:
    return sum(cell.count() for cell in held)


def _address_notes(run: Run, plan: Plan, held: list[Cell]) -> list[str]:
    heard = {provider_of(cell.series.model) for cell in held if cell.failed < cell.count()}
    if heard:
        heard |= {provider_of(name) for name in (plan.verifier, plan.extractor) if name}
    return resumed(models.typed_endpoints(), run.addresses, heard, sorted(heard))[1]


def _limits() -> Limits:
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


def _settings(first_model: str | None) -> dict[str, Any]:
    offered = models.offered(first_model)
    left, right = st.columns(2, gap="medium")
    with left:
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
            n = st.number_input("For each task", 1, 100_000, 20, 10)
            seed = st.number_input("Seed", 0, None, 0)
            repeats = st.number_input("Repeats", 1, 1000, 1)
    with right:
        chosen = st.multiselect(
            "Models", offered, offered[:1], accept_new_options=True, help="Or type one, as openai:NAME."
        )
        verifier = st.selectbox(
            "Who answers the probes", offered, None, placeholder="Each model, its own", accept_new_options=True
        )
        extractor = st.selectbox(
            "Who settles doubts",
            offered,
            None,
            placeholder="Nobody: they wait for review",
            accept_new_options=True,
            help="A second reader, for words that the rules cannot settle. Each doubt costs one call.",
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
    return {
        "tasks": dict.fromkeys(tasks, n),
        "models": chosen,
        "styles": [*styles, *conditions],
        "temperatures": sorted(temperatures),
        "repeats": repeats,
        "questions": questions,
        "seed": seed,
        "verifier": verifier,
        "extractor": extractor,
    }


def _new_run(first_model: str | None, limits: Limits) -> None:
    settings = _settings(first_model)
    name = st.text_input("Name", "my-run", 80, width=420)
    with safe_text.errors():
        job = Job(name, make_plan(**settings), limits, store(), models.typed_endpoints())
        safe_text.note(job.forecast())
        if job.address_notes and job.done < job.plan.size:
            safe_text.note(" ".join(job.address_notes), "unknown")
        st.code(job.plan.command(name), language=None, wrap_lines=True)
        going = _job(name)
        if st.button(
            "Start",
            type="primary",
            icon=":material/play_arrow:",
            disabled=job.done == job.plan.size or bool(going and going.running),
        ):
            _start(job)


@st.fragment(run_every=0.5)
def _watch(job: Job) -> None:
    if not job.running:
        st.rerun()
    st.progress(job.done / job.plan.size, f"{job.done:,} of {job.plan.size:,} trials")
    st.html(div("", div("", job.status()), *(quiet(retry) for retry in list(job.retries)[-5:])))
    st.button("Stop", key=f"stop.{job.name}", icon=":material/stop:", on_click=access.confirmed(job.stop.set))


def _heading(run: Run, about: str) -> None:
    st.html(div("sl-text", tag("b", "", run.name), f" · {about}"), width="stretch")
    st.page_link(shell.page("results"), icon=":material/bar_chart:", query_params={"run": run.name})
    st.page_link(shell.page("failures"), icon=":material/list:", query_params={"run": run.name})


def _listing(run: Run) -> None:
    key = f"listed run.{run.name}"
    st.session_state[key] = run.listed
    st.toggle(
        "Visitors see it",
        key=key,
        help="Lists the run, with its notes, for everyone who can reach this site.",
        on_change=_act,
        args=("list a run", lambda: store().list_run(run.name, st.session_state[key])),
    )


def _for_visitors() -> None:
    safe_text.quiet("The recordings, and the runs that the owner has listed. Only the owner can start a run.")
    by_run = _cells()
    for run in store().runs()[::-1]:
        held = by_run.get(run.name, [])
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                _heading(run, f"{_size(held):,} trials")
            if held:
                st.html(run_summary(held))


def _key(run: Run) -> str:
    """Without one, an open confirmation passes to the card that takes this one's place."""
    return f"{run.name}.{run.created.isoformat()}"


def _run(run: Run, held: list[Cell], limits: Limits) -> None:
    job, shipped, size = _job_of(run), run.name.startswith(SHIPPED_PREFIX), _size(held)
    plan = Plan.model_validate(run.settings) if run.origin == "live" and run.settings else None
    with st.container(horizontal=True, vertical_alignment="center"):
        _heading(run, f"{size:,} of {plan.size:,} trials begun" if plan else f"{size:,} {run.origin} trials")
        if not shipped:
            _listing(run)
        idle = not (job and job.running)
        resume = plan is not None and idle and st.button("Resume", key=f"resume.{run.name}")
        again = idle and st.button(
            "Regrade", key=f"regrade.{run.name}", help="Applies today's extraction. No model is called."
        )
        if idle and not shipped:
            with st.popover("Delete", key=f"deleting.{_key(run)}"):
                st.text(f"Its {size:,} trials, with their notes and corrections, go for good.")
                st.button(
                    "Delete this run",
                    key=f"delete.{_key(run)}",
                    on_click=_act,
                    args=("delete a run", lambda: _delete(run)),
                )
    if command := plan.command(run.name) if plan else run.settings.get("command"):
        st.html(quiet(tag("code", "", command)))
    if held and idle:
        st.html(run_summary(held))
    moved = False
    if (
        plan
        and idle
        and (size < plan.size or any(cell.failed or cell.unprobed for cell in held))
        and (notes := _address_notes(run, plan, held))
    ):
        safe_text.note(" ".join(notes), "unknown")
        moved = any(run.addresses.values()) and st.button(
            "Resume at the sidebar's address", key=f"moved.{run.name}", help="For a server that has moved."
        )
    if again:
        with safe_text.errors(), st.spinner("Regrading"):
            safe_text.note("{:,} trials read, {:,} changed.".format(*regrade(store(), Filter(run=(run.name,)))))
    if plan and (resume or moved):
        with safe_text.errors():
            _start(Job(run.name, plan, limits, store(), models.typed_endpoints(), moved=run.addresses if moved else ()))
    if job and job.address_notes and not idle:
        safe_text.quiet(" ".join(job.address_notes))
    if job and job.running:
        _watch(job)
    elif job:
        safe_text.note(job.summary(), "true" if job.done == job.plan.size else "unknown")
    if job and job.retries and idle:
        with st.expander(f"Retries ({len(job.retries)})"):
            st.html(div("", *map(quiet, job.retries)))


def show() -> None:
    st.title("Runs", anchor=False)
    with st.container():
        if refused := st.session_state.pop(_REFUSED, None):
            safe_text.error(refused)
    if not access.is_owner():
        _for_visitors()
        return
    with st.sidebar:
        first_model = models.picker()
        limits = _limits()
    download.offer()
    runs, by_run = store().runs()[::-1], _cells()
    active = [run for run in runs if _job_of(run)]

    def listed(chosen: list[Run]) -> None:
        for run in chosen:
            with st.container(border=True, key=f"card.{_key(run)}"):
                _run(run, by_run.get(run.name, []), limits)

    with st.container():
        listed(active)
    st.header("A new run", anchor=False)
    _new_run(first_model, limits)
    if len(active) < len(runs):
        st.header("Earlier runs", anchor=False)
        listed([run for run in runs if run not in active])
