"""What became of the false claims in models' reasoning."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, get_args

from ..records import Fate, Trial
from .estimates import Estimate, rate

FATE_RATES: dict[Fate, str] = {"caught": "Caught in the reasoning", "carried": "Carried into the answer"}


class Fates(NamedTuple):
    """Of one trial."""

    recipe: str
    fates: tuple[Fate, ...]


def fates_of(trials: Iterable[Trial]) -> list[Fates]:
    """A reply that was cut off is left out, since it had no chance to catch a claim or to carry it."""
    return [
        Fates(trial.recipe, fates)
        for trial in trials
        if trial.outcome != "cut_off" and (fates := tuple(one.fate for one in trial.reasoning_claims if one.fate))
    ]


def _counted(trials: Iterable[Fates]) -> Counter[Fate]:
    return Counter(fate for trial in trials for fate in trial.fates)


def fate_rates(trials: Iterable[Fates]) -> dict[Fate, Estimate]:
    """Shares of the false claims. There are none where there is no such claim."""
    counts = _counted(trials)
    return {fate: rate(counts[fate], counts.total()) for fate in FATE_RATES if counts}


def fates_json(trials: Sequence[Fates]) -> dict[str, Any] | None:
    counts = _counted(trials)
    totals = {"trials": len(trials), "false": counts.total(), **{fate: counts[fate] for fate in get_args(Fate)}}
    return totals | {f"{fate}_rate": one.as_json() for fate, one in fate_rates(trials).items()} if counts else None
