"""The public functions. Each imports what it needs when called, so that importing the package stays quick."""

from contextlib import closing
from typing import TYPE_CHECKING

from .records import Example, Style, Trial
from .store.filters import Filter

if TYPE_CHECKING:
    import pandas as pd


def generate(task: str, n: int = 1, *, seed: int = 0, balanced: bool = False) -> list[Example]:
    """Questions by the paper's recipe. With `balanced`, every second one of Zhang et al.'s has the opposite label."""
    from .grading import examples

    return examples.generate(task, n, seed=seed, opposite=0.5 if balanced else 0)


def grade(question: str, response: str) -> Trial:
    """Reads a reply to a question of any task, and checks its claims. Calls no model and saves nothing."""
    from .grading.examples import recognise
    from .grading.grade import grade_reply

    return grade_reply(recognise(question), response)


def ask(
    example: Example,
    model: str,
    *,
    style: Style = "direct",
    temperature: float = 0,
    effort: str | None = None,
    system: str | None = None,
) -> Trial:
    """A whole trial: the reply, then each false claim and its control. It is saved in the store."""
    from .engine.calls import Caller
    from .engine.trial import new_trial, run_trial
    from .models.registry import open_model
    from .store.store import Store

    trial = new_trial(example, model, style, temperature, effort=effort, system=system)
    caller = Caller(open_model(model))
    with closing(Store()) as store:
        return run_trial(trial, store, model=caller, verifier=caller)


def load(run: str, *, claims: bool = False) -> "pd.DataFrame":
    """A stored run or a shipped recording, one row per trial. With `claims`, one row per claim; `id` joins the two."""
    from .analysis.frames import claims_frame, trials_frame
    from .engine.recordings import load_recordings
    from .store.store import Store

    with closing(Store()) as store:
        load_recordings(store)
        trials = store.find(Filter(run=(store.run(run).name,)))
        return claims_frame(trials) if claims else trials_frame(trials)
