"""Du et al.'s central argument: a raw rate moves with the mix of questions, and one at equal difficulty does not."""

import streamlit as st

from ...views.html import note, table, tag
from ..site import sharing
from .link import Link

# Risk on an easy question and on a hard one. These are made up, and the page says so.
_RISKS = {"Model A": (0.10, 0.50), "Model B": (0.20, 0.70)}


def _percent(written: str) -> int | None:
    return int(written) if 0 <= int(written) <= 100 else None


def show(link: Link) -> None:
    st.html(note("A toy, with made-up numbers. These are no model's results."))
    raw = {}
    for column, (model, (easy, hard)), start in zip(st.columns(2, gap="large"), _RISKS.items(), (80, 20), strict=True):
        name = f"hard.{model[-1].lower()}"
        held = link.widget(name, link.value(name, _percent, start))
        share = column.slider(f"Hard questions in {model}'s test", 0, 100, step=5, format="%d%%", **held) / 100
        raw[model] = (1 - share) * easy + share * hard
    rows: list[list[object]] = [
        [model, tag("b", "sl-sum", f"{raw[model]:.0%}"), f"{easy:.0%}", f"{hard:.0%}"]
        for model, (easy, hard) in _RISKS.items()
    ]
    st.html(table(["", "Raw hallucination rate", "On easy questions", "On hard questions"], rows))
    if round(raw["Model A"], 2) >= round(raw["Model B"], 2):
        words = "By its raw rate, A looks no better than B. Yet it is better on both kinds: its test was harder."
        st.html(note(words, "unknown"))
    else:
        st.html(note("The raw rates favour A too, this time. They move with the sliders; the other columns never do."))
    sharing.copy_link("risks", {name: link.params[name] for name in ("view", "hard.a", "hard.b")})
