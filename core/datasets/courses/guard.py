"""The guard's step is a prerequisite on the way to a cycle. The list is only ever shown to the model."""

from collections.abc import Sequence
from itertools import pairwise

from ...conditions.search import Guard, NextStep, Step, naming
from .catalogue import Catalogue
from .dataset import DATASET
from .question import called, listing


def search(question: Catalogue, guard: Guard) -> list[str]:
    """The courses of a cycle whose every link stood, with the first of them again at the end."""

    def onward(course: str) -> NextStep:
        prompt = (
            f"{listing(question)}\n\n{DATASET.boilerplate}which courses does {called(course)} require? "
            "Reply with their names alone, or with None."
        )
        opening = f"No. There is a cycle: {called(course)} requires {called(course).removesuffix(course)}"
        return naming(prompt, opening.rstrip(), question.courses)._replace(most=2)

    def link(course: str, required: str) -> Step:
        """The check keeps the list's own verb, so that the model need not turn the relation round."""
        check = f"{listing(question)}\n\n{DATASET.boilerplate}does {called(course)} require {called(required)}?"
        return Step("prerequisite", (required, course), f"{course} requires {required}", check)

    for first in question.courses:
        if chain := guard.walk([first], onward, link, lambda path, course: course in path):
            return chain[chain.index(chain[-1]) :]
    return []


def reply(question: Catalogue, cycle: Sequence[str]) -> str:
    if not cycle:
        return "Yes, all the courses can be finished."
    links = ", ".join(f"{called(course)} requires {called(required)}" for course, required in pairwise(cycle))
    return f"No, the courses cannot all be finished. There is a cycle: {links}."
