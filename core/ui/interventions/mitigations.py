"""The mitigations, on one question."""

from functools import partial

import streamlit as st

from ...conditions import CONDITIONS, checked_style, label_of
from ...engine.trial import new_trial
from ...errors import SnowlabError
from ...records import Trial
from ...views.trial import conditions
from .. import downloads, links, safe_text
from . import cards
from .experiment import Experiment


def _mitigations() -> list[str]:
    return [name for name, condition in CONDITIONS.items() if condition.mitigation]


@st.fragment
def _beams(trial: Trial) -> None:
    from ...views.interventions import beams

    st.html(conditions.heading("The beams"))
    safe_text.note(beams.story(trial))
    left, right = st.columns(2, gap="medium")
    downloads.chart(beams.figure(trial), f"beams {trial.id[:8]}", partial(beams.rows, trial), place=left)
    last = len(trial.beams)
    step = right.slider("After this many tokens", 1, last, min(6, last), key=f"step.{trial.id}") if last > 1 else 1
    right.html(beams.at_step(trial, step))


def chosen() -> str:
    if (cure := st.query_params.get("cure", "beam")) not in (offered := _mitigations()):
        raise SnowlabError(f"This link's mitigation cannot be {cure[:40]!r}. Choose from {', '.join(offered)}.")
    return cure


def _style(bench: Experiment) -> str:
    def label(name: str) -> str:
        words = CONDITIONS[name].label.format("").rstrip(" ,").removesuffix(", width").removesuffix(" of")
        return words[0].upper() + words[1:]

    name: str = st.selectbox("Mitigation", _mitigations(), format_func=label, width=260, **links.kept("cure", chosen()))
    if (setting := CONDITIONS[name].parameter) is None:
        return name
    tried = [
        float(trial.style.partition(":")[2]) for trial in bench.held.values() if trial.style.startswith(f"{name}:")
    ]
    linked = st.query_params.get(f"setting.{name}")
    first = (
        float(checked_style(f"{name}:{linked}").partition(":")[2]) if linked else next(reversed(tried), setting.default)
    )
    kind = int if setting.whole else float
    value = st.number_input(
        setting.label,
        kind(setting.least),
        kind(setting.most),
        step=kind(1 if setting.whole else 0.1),
        width=130,
        **links.kept(f"setting.{name}", kind(first)),
    )
    return checked_style(f"{name}:{value:g}")


def show(bench: Experiment) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        style = _style(bench)
        why = cards.button(bench, "Try it", [style], key="try", primary=True)
        safe_text.quiet(why or CONDITIONS[style.partition(":")[0]].about)
    condition = new_trial(bench.example, "", style).condition
    left, right = st.columns(2, gap="medium")
    with left:
        cards.show(bench, "direct", "Not asked yet.")
        if bench.scene("direct") is None:
            cards.button(bench, "Ask it directly", ["direct"], key="ask directly")
    with right:
        cards.show(bench, condition, f"Press “Try it” to ask with {label_of(style)}.")
    if condition not in bench.lives and (trial := bench.held.get(condition)) and trial.beams:
        _beams(trial)
    if len(bench.held) > 1:
        st.html(conditions.heading("All that was tried on this question"))
        downloads.table(conditions.tried(bench.held.values()), "Conditions tried on one question")
