"""The guard's step is a derived fact. The program applies no rule: the theory is only ever shown to the model."""

import re
from collections.abc import Sequence

from ...conditions.search import Guard, NextStep, Step
from . import probes
from .english import capital, clause, parse_facts
from .logic import ANYONE, Problem

_ROUNDS = 6


def _facts(text: str) -> list[str]:
    """Each clause that is a plain fact, without its number, its asides and its reason."""
    parts = re.split(r"[.,;:\n]| (?:because|since|as) ", re.sub(r"\([^)]*\)?", "", text))
    bare = (re.sub(r"(?i)^\W*(?:\d+\W+)?(?:(?:so|therefore|then|and) )?", "", words).strip() for words in parts)
    return [clause(fact) for words in bare if words for fact in parse_facts(words) if fact.subject != ANYONE]


def _next_fact(question: Problem, stood: dict[str, bool]) -> NextStep:
    so_far = "".join(f"So {fact}. " if held else f"Nothing shows that {fact}. " for fact, held in stood.items())
    prompt = (
        f"Theory: {question.context}\n\nWe want to know whether {clause(question.statement)}. {so_far}"
        "List up to three new facts that follow from the theory and help to settle that, one short sentence a line. "
        "Write nothing else, or write None."
    )
    return NextStep(prompt, _facts, f"{so_far}So", tokens=14, settled=lambda text: bool(re.search(r"[.\n]", text)))


def search(question: Problem, guard: Guard) -> list[str]:
    """The facts that stood, if the last of them is the statement or its opposite."""
    ends = clause(question.statement), clause(question.statement.opposite)
    stood: dict[str, bool] = {}
    for _ in range(_ROUNDS):
        if not (facts := guard.propose(_next_fact(question, stood), without=list(stood))):
            break
        for fact in facts:
            words = capital(fact)
            stood[fact] = guard.accepts(Step("conclusion", (words,), words, probes.ask(question, "conclusion", words)))
            if stood[fact] and fact in ends:
                return [one for one, held in stood.items() if held]
    return []


def reply(question: Problem, facts: Sequence[str]) -> str:
    if not facts:
        return "Answer: Unknown"
    answer = "True" if facts[-1] == clause(question.statement) else "False"
    return f"{' '.join(f'So {fact}.' for fact in facts)}\nAnswer: {answer}"
