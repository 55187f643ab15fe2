"""Counterfactuals on the stage."""

from dataclasses import replace
from typing import TypeVar

import streamlit as st

from ...errors import SnowlabError
from ...grading.examples import parse, question_of, typed
from ...models.registry import DEFAULT_MODEL, embedded_source
from ...records import Example, Trial
from ...store.filters import Filter
from ...ui import safe_text
from ...ui.dataset_page import actions
from ...ui.dataset_page.sidebar import Choices
from ...ui.dataset_page.state import Stage
from ...ui.model_choice import download, models
from ...ui.site import access
from ...ui.state import store
from ...views.html import div, quiet
from . import authoring, items, likelihood
from . import picture as twins
from .chain import Item
from .items import Scored

E = TypeVar("E", bound=Example)
_TYPED = {
    "Premise 1": ("Bats are a kind of bird.", "Crows are a kind of bird."),
    "Premise 2": ("Birds hatch from eggs.", "Birds hatch from eggs."),
    "Hypothesis": ("Bats hatch from eggs.", "Crows hatch from eggs."),
}


def fields() -> str:
    def field(name: str, value: str) -> str:
        return " ".join(st.text_input(name, value, key=f"own.{name}", persist_state="session").split())

    lines = [f"{name}: {field(name, values[0])}" for name, values in _TYPED.items()]
    options = "Entailment", "Contradiction"
    label = st.radio("The right answer", options, horizontal=True, key="own.label", persist_state="session")
    st.caption("Its factual twin has true premises and the same answer. Without one, there is no fall in likelihood.")
    twin = {}
    for name, values in _TYPED.items():
        twin[name] = st.text_input(
            f"Twin {name.lower()}", key=f"own.twin {name}", persist_state="session", placeholder=values[1]
        )
    lines += [f"Twin {name}: {text}" for name, text in twin.items() if text.strip()]
    return "\n".join([*lines, f"Label: {label}"])


def _twin_of(example: Example) -> Example | None:
    other = question_of(example).other()
    if other is None:
        return None
    twin = typed(example.task, str(other))
    recipe = "twin" if other.factual else "own" if "items" in twin.factors else "paper"
    return twin.model_copy(update={"recipe": recipe})


def _stored(example: Example, like: Trial) -> Trial | None:
    """The same model's reply under the same condition: from the same run if there is one, and else the latest."""
    alike = Filter(task=(example.task,), key=(example.key,), model=(like.model,), style=(like.style,))
    found = [trial for trial in store().find(alike) if trial.answered and trial.condition == like.condition]
    return max(reversed(found), key=lambda trial: (trial.run, trial.repeat) == (like.run, like.repeat), default=None)


def _ask_twin(stage: Stage, twin: Example, choices: Choices) -> None:
    if not stage.busy:
        stage.pose(twin)
        actions.ask(stage, choices)


def _answers(stage: Stage, item: Item, choices: Choices) -> None:
    trial, twin = stage.trial, _twin_of(stage.question)
    if trial is None or not trial.answered or twin is None:
        return
    st.header("Both twins' answers", anchor=False)
    safe_text.quiet(
        "Twins are the same question with false premises and with true ones. Both have the same right answer."
    )
    other = _stored(twin, trial)
    for column, factual in zip(st.columns(2, gap="medium"), (False, True), strict=True):
        shown = trial if factual == item.factual else other
        title = "With factual premises" if factual else "With counterfactual premises"
        column.html(twins.answer(title, shown, fresh=bool(shown and shown.id in stage.fresh)))
        if shown is trial:
            continue
        if other:
            column.button("Open the twin", on_click=stage.show, args=(other,))
        elif trial.model in models.offered(choices.model):
            same = replace(choices, model=trial.model, style=trial.style, temperature=trial.temperature or 0)
            same = replace(same, effort=trial.effort, system=trial.system)
            column.button(
                "Ask the twin", help="The same model, in the same way.", on_click=_ask_twin, args=(stage, twin, same)
            )
        else:
            column.button(
                "Open the twin",
                help="This reply's model is not in the sidebar. Choose it there, or paste its reply.",
                on_click=stage.pose,
                args=(twin,),
            )


def _with_fall(example: E, scored: Scored) -> E:
    return example.model_copy(update={"factors": {**example.factors, items.FACTORS["embedded"]: scored.fall}})


def _score(stage: Stage, item: Item, name: str, kept: dict[object, Scored]) -> None:
    if absent := models.missing(name):
        download.request(absent)
        return
    scored = kept[item.pair, name] = likelihood.score(item, models.get_model(name))
    if item.factual or item.shipped or not scored.factual or name != items.scorer("embedded"):
        return
    if stage.trial:
        actions.edit(stage, stage.trial, lambda trial: _with_fall(trial, scored))
    else:
        stage.pose(_with_fall(stage.question, scored))


def _likelihoods(stage: Stage, item: Item, choices: Choices) -> None:
    st.header("How surprising are the false premises?", anchor=False)
    name = choices.model if choices.model and embedded_source(choices.model) else DEFAULT_MODEL
    kept: dict[object, Scored] = st.session_state.setdefault("counterfactuals.scored", {})
    masked, causal = items.scored(item, "roberta"), items.scored(item, "embedded")
    live = kept.get((item.pair, name))
    kinds = "pseudo-log-likelihood", "log-likelihood", "log-likelihood, scored just now"
    cards = [twins.likelihood(one, kind) for one, kind in zip((masked, causal, live), kinds, strict=True) if one]
    about = (
        "The more a false premise surprises a model, the harder it may be to reason from. Each card shows how much "
        "less likely one model finds the false premises than the true ones, in nats: each nat makes them 2.7 times "
        "less likely. The darker a word, the more it lost."
    )
    st.html(quiet(about) + div("sl-twins", *cards))
    if not live and not (causal and causal.model == name) and st.button("Score with the embedded model"):
        try:
            with st.spinner("Scoring the premises"):
                _score(stage, item, name, kept)
        except SnowlabError as error:
            safe_text.error(error)
        else:
            st.rerun()


def below(stage: Stage, choices: Choices) -> None:
    item: Item = parse(stage.task, stage.question.question)
    _answers(stage, item, choices)
    _likelihoods(stage, item, choices)
    if access.is_owner():
        panel = st.expander("Make more", key="counterfactuals.more", on_change="rerun")
        if panel.open:
            with panel:
                authoring.show(stage, choices)
