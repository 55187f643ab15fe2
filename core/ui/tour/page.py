"""The tour, at one's own pace: a guess, then the reveal."""

import streamlit as st

from ...views import tour
from ...views.html import div, note
from .. import shell
from ..site import sharing
from .tour_steps import STOPS, linked_stop


def _go(name: str) -> None:
    st.query_params.from_dict({"step": name})


def show() -> None:
    name, names = linked_stop(), list(STOPS)
    at, (title, make) = names.index(name), STOPS[name]
    guesses: dict[str, tuple[str, bool]] = st.session_state.setdefault("guesses", {})
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title(title, anchor=False, width="stretch")
        st.html(tour.progress(at, [guesses[n][1] if n in guesses else None for n in names]), width="content")
        st.page_link(shell.page("present"), label="Present", icon=":material/slideshow:", query_params={"step": name})
        sharing.copy_link("tour", {"step": name})
        st.button("Back", disabled=not at, on_click=_go, args=(names[at - 1],))
        last, following = at + 1 == len(names), names[(at + 1) % len(names)]
        st.button(
            "Next", type="primary" if name in guesses else "secondary", disabled=last, on_click=_go, args=(following,)
        )
    stop = make()
    left, right = st.columns(2, gap="large")
    with left.container(gap="xsmall"):
        stop.scene(name in guesses)
    with right.container(gap="xsmall"):
        if name not in guesses:
            st.html(div("sl-sentence", stop.ask))
            for option in stop.options:
                made = {name: (option, option == stop.right)}
                st.button(option, width="stretch", on_click=guesses.update, args=(made,))
            return
        guess, hit = guesses[name]
        said = f"✓ You guessed it: {stop.right}." if hit else f"✗ You guessed: {guess}. In fact: {stop.right}."
        st.html(note(said, "true" if hit else "false"))
        stop.reveal()
        st.html(div("sl-moral", stop.moral))
        page, params = stop.onward
        st.page_link(shell.page(page), label=f"Dig further in {shell.titles()[page]} →", query_params=params)
        if last:
            st.html(
                note(f"That was the tour. You guessed {sum(hit for _, hit in guesses.values())} of {len(guesses)}.")
            )
