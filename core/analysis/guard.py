"""How well a guard's own checks told true steps from false ones. Ground truth comes in here, after the search."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ..datasets import get_dataset, missing_notice
from ..datasets.asking import Unclear
from ..records import Assertion, Reading, Trial
from .estimates import Estimate, difference


def _checks(trial: Trial) -> Iterator[tuple[bool | None, bool]]:
    """For each step that was put to the model: whether it holds, and whether it was accepted."""
    if not trial.search or missing_notice(trial.task):
        return
    dataset = get_dataset(trial.task)
    try:
        question = dataset.bind(dataset.parse(trial.question), trial)
    except Unclear:
        return
    for move in trial.search.moves:
        if move.probe:
            claims = dataset.check(question, Reading(assertions=(Assertion(kind=move.kind, about=move.about),)))
            yield claims[0].holds, move.result == "accepted"


def discernment(trials: Iterable[Trial]) -> Estimate:
    """The share of true steps accepted, less the share of false steps accepted."""
    seen = Counter(check for trial in trials for check in _checks(trial))
    true, false = ((seen[holds, True], seen[holds, True] + seen[holds, False]) for holds in (True, False))
    return difference(true, false)
