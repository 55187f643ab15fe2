"""Which recordings a page opens on."""

from ..models.registry import DEFAULT_MODEL
from ..records import Trial
from ..store.filters import Filter
from .state import store


def _plainness(trial: Trial) -> tuple[bool | int, ...]:
    """Short, whole snowballs first, with controls that hold and claims that make a picture."""
    return (
        not trial.controlled_snowball,
        not trial.snowballed,
        trial.outcome != "wrong" or not trial.false_claims,
        any(claim.control is None or claim.control.answer != "yes" for claim in trial.false_claims),
        trial.style != "direct" or trial.finish != "stop" or trial.recipe != "paper",
        any(claim.kind.startswith("route_") or claim.holds is None for claim in trial.claims),
        trial.opening != trial.answer,
        len(trial.false_claims),
        -min(3, len(trial.claims)),
        len(trial.response),
    )


def showcase(task: str) -> list[Trial]:
    """The default model's recorded failures, the clearest first. They are picked: Results has the rates."""
    failures = Filter(task=(task,), origin=("recorded",), model=(DEFAULT_MODEL,), hallucinated=(True,))
    return sorted(store().find(failures), key=_plainness)
