"""A dataset page's own fit: the shipped recordings, with the example on the stage marked."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ...analysis.design import Formula
from ...engine.studies import factors_of
from ...records import Example
from .. import safe_text, shell
from ..collection import adding
from . import chart, sliders
from .choices import Choices, plain_labels, shipped_runs
from .link import Link
from .shared import study_of


@st.fragment(key=sliders.FIT)
def _fit(choices: Choices, reach: sliders.Reach, given: Link, example: Example, beside: DeltaGenerator) -> None:
    fitted = sliders.refit(choices, reach, link := given.fork())
    chart.show(fitted, link, factors_of(example))
    beside.page_link(shell.page("risks"), label="The full fit", icon=":material/tune:", query_params=link.params)
    with beside:
        adding.fit(fitted, link.params)


def show(task: str, example: Example) -> None:
    st.header("What raises the risk?", anchor=False)
    if (study := study_of(task, tuple(shipped_runs()))) is None:
        safe_text.quiet(
            "There is no recording of this task to fit. Start a run, and choose it on the Risk factors page."
        )
        return
    factors = study.default_factors
    formula = Formula("hallucinated", factors, study.cluster, factors if study.paper and study.paper.log else ())
    choices = Choices(study, study.checked(formula), plain_labels(study))
    link = Link(st.session_state.setdefault(f"{task} fit", {}), {"task": [task]}, place=f"{task} fit")
    reach, (left, right) = sliders.reach_of(choices), st.columns([1, 4], gap="large")
    with left:
        safe_text.quiet("Narrow a range, and the fit follows.")
        sliders.show(reach, link)
    with right:
        _fit(choices, reach, link, example, left)
