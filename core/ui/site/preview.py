"""The recording that a link names, to read while a new server fills its database."""

from streamlit.delta_generator import DeltaGenerator

from ...engine.live import Scene
from ...engine.recordings import shipped_trial
from ...views.html import div, quiet
from ...views.trial import steps
from ...views.trial.words import verdict
from . import server


def show(place: DeltaGenerator, page: str, trial_id: str) -> None:
    """Never a stored trial, which may have been corrected. Only on its dataset's page: labelling is blind."""
    store = server.whole_store(recordings=False)
    if store.shipped() or store.place_of(trial_id) is not None:
        return
    if (trial := shipped_trial(trial_id)) and trial.task == page:
        scene, waiting = Scene(trial), quiet("Loading the rest of the page…")
        told = steps.question_step(trial), steps.answer_step(scene), steps.claims_step(trial), steps.asked_step(scene)
        columns = div("sl-preview", *(div("", step) for step in told))
        place.html(div("sl-greeting", waiting, steps.banner(verdict(trial)), columns))
