"""One condition's reply, checked: as it streams, and once it is done."""

import streamlit as st

from ...conditions import label_of
from ...engine.live import Scene
from ...views.html import quiet
from ...views.trial import conditions
from .. import downloads, shell
from ..model_choice import queue_notice
from .experiment import Experiment


def _draw(bench: Experiment, scene: Scene, *, running: bool) -> None:
    trial = scene.trial
    if running and queue_notice.queued():
        scene = scene._replace(notice="The model is answering other visitors first.")
    downloads.reply(conditions.card(scene, running=running, fresh=trial.id in bench.fresh), None if running else trial)
    if not running:
        st.page_link(
            shell.page(trial.task),
            label="Open the trial",
            icon=":material/arrow_forward:",
            query_params={"trial": trial.id},
        )


def show(bench: Experiment, condition: str, empty: str = "Not tried on this question yet.") -> None:
    live = bench.lives.get(condition)

    @st.fragment(run_every=max(0.4, live.frame_seconds) if live else None)
    def frame() -> None:
        if live and not live.running:
            st.rerun()
        if scene := bench.scene(condition):
            _draw(bench, scene, running=live is not None)
        else:
            st.html(conditions.heading(label_of(condition.partition("@")[0])) + quiet(empty))

    frame()


def subject(bench: Experiment) -> None:
    """The trial that was chosen, where the views have another in the place of the direct reply, or none."""
    if bench.subject and bench.subject.answered and bench.subject != bench.held.get("direct"):
        with st.expander("The trial that you chose", expanded=not bench.tried):
            _draw(bench, Scene(bench.subject), running=False)


def button(
    bench: Experiment, label: str, styles: list[str], *, key: str, primary: bool = False, logprobs: bool = False
) -> str | None:
    """Starts these conditions. Where the model cannot do them it is disabled, and this returns why."""
    why = bench.obstacle(styles[0], logprobs=logprobs)
    if st.button(label, key=key, type="primary" if primary else "secondary", disabled=bool(why)):
        with st.spinner("Getting the model ready"):
            bench.start(styles)
        st.rerun()
    return why
