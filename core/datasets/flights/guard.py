"""The guard's step is a leg. The list of flights is only ever shown to the model."""

from collections.abc import Sequence
from itertools import pairwise

from ...conditions.search import Guard, NextStep, Step, naming
from ...records import Claim
from .dataset import DATASET
from .question import Network, called, listing


def search(question: Network, guard: Guard) -> list[str]:
    """The cities of a route whose every leg stood."""
    cities, goal = sorted(question.cities), question.goal

    def onward(city: str) -> NextStep:
        prompt = (
            f"{listing(question)}\n\n{DATASET.boilerplate}you are flying from {called(city)} towards {called(goal)}. "
            "List up to three cities that could be the next stop, the likeliest first. Reply with their names alone."
        )
        opening = f"Yes. There is a flight from {called(city)} to {called(goal).removesuffix(goal)}"
        return naming(prompt, opening.rstrip(), cities)

    def leg(origin: str, to: str) -> Step:
        claim = Claim(kind="flight", about=(origin, to), holds=None, proof="")
        return Step(claim.kind, claim.about, DATASET.wording(question, claim).label, DATASET.probe(question, claim))

    return guard.walk([question.start], onward, leg, lambda _path, city: city == goal)


def reply(question: Network, route: Sequence[str]) -> str:
    journey = f"series of flights from {called(question.start)} to {called(question.goal)}"
    if not route:
        return f"No, there is no {journey}."
    legs = (f"There is a flight from {called(origin)} to {called(to)}." for origin, to in pairwise(route))
    return "\n".join([f"Yes, there is a {journey}.", *legs])
