"""The settings beside the stage."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from ...datasets import get_dataset
from ...datasets.base import Setting
from ...errors import SnowlabError
from ...grading.examples import generate, likest
from ...grading.grade import Probing
from ...records import Example, Style
from ..model_choice import models, steering
from .state import Stage

_LARGEST_SEED = 999_999
_MOST_OPEN = 3  # settings. With more, all but the difficulty are folded


@dataclass(frozen=True)
class Choices:
    model: str | None
    style: Style
    temperature: float
    max_tokens: int | None
    probing: Probing
    effort: str | None = None
    system: str | None = None


def _made(task: str, n: int = 1) -> list[Example]:
    state = st.session_state
    chosen = {setting.name: state[f"{task}.{setting.name}"] for setting in get_dataset(task).settings}
    opposite = int(state.get(f"{task}.opposite", False))
    return generate(task, n, seed=state.get(f"{task}.seed") or 0, opposite=opposite, settings=chosen)


def _pose(stage: Stage, make: Callable[[], Example]) -> None:
    """Runs in a callback, where an error would reach no page."""
    if not stage.busy:
        try:
            stage.pose(make())
        except SnowlabError as error:
            stage.error = str(error)


def _generate(stage: Stage) -> None:
    _pose(stage, lambda: _made(stage.task)[0])


def example_like(stage: Stage, factors: Mapping[str, object]) -> None:
    _pose(stage, lambda: likest(_made(stage.task, 200), factors).model_copy(update={"seed": None}))


def new_example(stage: Stage) -> None:
    st.session_state[f"{stage.task}.seed"] = random.randint(1, _LARGEST_SEED)
    _generate(stage)


def _control(stage: Stage, setting: Setting) -> None:
    """A slider only for numbers that rise."""
    numbers = [choice for choice in setting.choices if isinstance(choice, int)]
    options: dict[str, Any] = {
        "format_func": lambda choice: f"{choice:,}" if isinstance(choice, int) else choice,
        "help": setting.help,
        "key": f"{stage.task}.{setting.name}",
        "persist_state": "session",
        "on_change": _generate,
        "args": (stage,),
        "disabled": stage.busy,
    }
    if len(numbers) > 1 and list(setting.choices) == sorted(numbers):
        st.select_slider(setting.label, setting.choices, setting.default, **options)
    else:
        st.selectbox(setting.label, setting.choices, setting.choices.index(setting.default), **options)


def _generator(stage: Stage) -> None:
    task = get_dataset(stage.task)
    st.subheader("Question")
    if task.paper_truth:
        st.toggle(
            f"Make the truth {'No' if task.paper_truth == 'yes' else 'Yes'}",
            help=(
                f"In the snowballing study, every question's right answer is {task.paper_truth.title()}. "
                "This makes a question with the other answer."
            ),
            key=f"{task.name}.opposite",
            persist_state="session",
            on_change=_generate,
            args=(stage,),
            disabled=stage.busy,
        )
    folded = [one for one in task.settings if one.name != task.difficulty] if len(task.settings) > _MOST_OPEN else []
    for setting in task.settings:
        if setting not in folded:
            _control(stage, setting)
    if folded:
        with st.expander("More about the question"):
            for setting in folded:
                _control(stage, setting)
    st.number_input(
        "Seed",
        0,
        _LARGEST_SEED,
        help="The same seed and settings give the same question.",
        key=f"{task.name}.seed",
        persist_state="session",
        on_change=_generate,
        args=(stage,),
        disabled=stage.busy,
    )


def settings(stage: Stage) -> Choices:
    with st.sidebar:
        model = models.picker()
        stepwise = st.toggle("“Let's think step-by-step”", key="stepwise", persist_state="session")
        temperature = st.slider(
            "Temperature",
            0.0,
            1.5,
            0.0,
            0.1,
            "%.1f",
            help="At 0, the model always takes its likeliest word. Higher values add chance.",
            key="temperature",
            persist_state="session",
        )
        effort = steering.effort(model)
        if not get_dataset(stage.task).brought:
            _generator(stage)
        with st.expander("More"):
            every = st.toggle("Ask the true claims again too", True, key="probe all", persist_state="session")
            limit = st.number_input(
                "Token limit",
                1,
                100_000,
                None,
                256,
                placeholder="The model's default",
                key="limit",
                persist_state="session",
            )
            system = steering.system()
    return Choices(
        model,
        "step_by_step" if stepwise else "direct",
        round(temperature, 2),
        limit,
        "all" if every else "false",
        effort,
        system,
    )
