"""The tour, at one's own pace: a guess, then the reveal."""

import streamlit as st

from ...views import tour
from ...views.html import div, note
from .. import shell
from ..site import sharing
from .tour_steps import linked_step, tour_steps


def _go(name: str) -> None:
    st.query_params.from_dict({"step": name})


def show() -> None:
    step, names = linked_step(), list(tour_steps())
    name, at = step.name, names.index(step.name)
    guesses: dict[str, tuple[str, bool]] = st.session_state.setdefault("guesses", {})
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title(step.title, anchor=False, width="stretch")
        st.html(tour.progress(at, [guesses[n][1] if n in guesses else None for n in names]), width="content")
        st.page_link(shell.page("present"), label="Present", icon=":material/slideshow:", query_params={"step": name})
        sharing.copy_link("tour", {"step": name})
        st.button("Back", disabled=not at, on_click=_go, args=(names[at - 1],))
        last, following = at + 1 == len(names), names[(at + 1) % len(names)]
        st.button(
            "Next", type="primary" if name in guesses else "secondary", disabled=last, on_click=_go, args=(following,)
        )
    slide = step.slide()
    if name in guesses:  # a download changes the answer on large models
        guesses[name] = (guesses[name][0], guesses[name][0] == slide.right)
    left, right = st.columns(2, gap="large")
    with left.container(gap="xsmall"):
        slide.scene(name in guesses)
    with right.container(gap="xsmall"):
        if name not in guesses:
            st.html(div("sl-sentence", slide.ask))
            for option in slide.options:
                made = {name: (option, option == slide.right)}
                st.button(option, width="stretch", on_click=guesses.update, args=(made,))
            return
        guess, hit = guesses[name]
        said = f"✓ You guessed it: {slide.right}." if hit else f"✗ You guessed: {guess}. In fact: {slide.right}."
        if last:
            said += f" That was the tour. You guessed {sum(hit for _, hit in guesses.values())} of {len(guesses)}."
        st.html(note(said, "true" if hit else "false"))
        slide.reveal()
        st.html(div("sl-moral", slide.moral))
        page, params = slide.onward
        st.page_link(shell.page(page), label=f"Dig further in {shell.titles()[page]} →", query_params=params)
