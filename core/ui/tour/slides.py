"""What a step of the tour is made of. Every reply, figure and right guess is read from the shipped recordings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from ...analysis.rates import Cell, cells
from ...engine.live import Scene
from ...errors import SnowlabError
from ...records import Claim, Trial
from ...store.filters import Filter
from ...views.trial import conditions, steps
from ...views.trial.reply import marked_reply
from ..state import store

T = TypeVar("T")
MAIN_RUN, SMALL_RUN = "recorded-granite", "recorded-smollm2"


@dataclass(frozen=True)
class Slide:
    scene: Callable[[bool], object]  # draws the left half, before or after the reveal
    ask: str
    options: tuple[str, ...]
    right: str
    reveal: Callable[[], object]  # draws the right half
    moral: str
    onward: tuple[str, dict[str, str]]  # the page on which to dig further


class Step(NamedTuple):
    name: str  # in its link, and so never changed
    order: int
    title: str
    slide: Callable[[], Slide]
    shown: Callable[[], bool] = lambda: True  # whether its recording is there


def first(found: Iterable[T]) -> T:
    for one in found:
        return one
    raise SnowlabError("This step needs a shipped recording that is missing. Install Snowball Lab again.")


def recorded_cell(run: str, task: str) -> Cell:
    return first(cells(store().counts(Filter(run=(run,), task=(task,)))))


def reply(trial: Trial) -> str:
    return conditions.heading("Its reply", *conditions.source(trial, fresh=False)) + marked_reply(trial)


def asked_pair(trial: Trial, claim: Claim, *, control: bool) -> str:
    assert claim.probe is not None
    beside = claim.control.question if control and claim.control else None
    return steps.asked_pair(Scene(trial), trial.claims.index(claim) + 1, claim, claim.probe.question, beside)
