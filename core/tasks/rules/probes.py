"""Probes and controls. All those of one theory open with the same words, which a model can cache."""

from collections.abc import Iterator, Sequence
from random import Random

from ...records import Claim
from .check import check, reason_of
from .english import capital, clause, conditional
from .logic import Fact, Problem, Rule

_FOLLOWS = "Is this given in the theory, or does it follow from it: “{}”?"
_ASKS = {
    "fact": _FOLLOWS,
    "conclusion": _FOLLOWS,
    "given": "Is this one of the facts that the theory states: “{}”?",
    "rule": "Is this rule given in the theory, or does it follow from it: “{}”?",
    "inference": "Is this a valid step under the theory's rules: “{}”?",
    "unstated": "Is this missing from the sentences of the theory: “{}”?",
    "unproved": "Is it impossible to derive this from the theory: “{}”?",
    "open": "Does the theory leave this unknown: “{}”?",
}


def ask(problem: Problem, kind: str, words: str) -> str:
    return f"Theory: {problem.context}\n\nAnswer Yes or No.\n{_ASKS[kind].format(words.removesuffix('.'))}"


def asks_of_doubt(prompt: str) -> bool:
    return any(_ASKS[kind].partition(":")[0] in prompt for kind in ("unstated", "unproved", "open"))


def _true_facts(problem: Problem) -> list[Fact]:
    """The true proof, last step first, and then all else that holds."""
    theory = problem.theory
    settled = theory.settled(problem.statement)
    rest = list(theory.known)
    Random(problem.context).shuffle(rest)
    return list(dict.fromkeys([*reversed(theory.proof(settled) if settled else []), *rest]))


def _candidates(problem: Problem, kind: str, *, of_rule: bool) -> Iterator[str]:
    theory, facts = problem.theory, _true_facts(problem)
    used = [rule for fact in facts if (rule := theory.known[fact].rule)]
    if kind == "rule":  # in the wording that a claimed rule gets, so that the form gives nothing away
        stated = sorted(theory.rules, key=lambda rule: rule.text not in [step.text for step in used[:1]])
        yield from map(conditional, stated)
    elif kind == "inference":
        yield from (f"{clause(rule.conclusion)}, because {' and '.join(map(clause, rule.conditions))}" for rule in used)
    elif kind in ("fact", "given", "conclusion"):
        yield from map(clause, sorted(facts, key=lambda fact: (fact in theory.facts) == (kind == "conclusion")))
    elif of_rule:
        yield from (conditional(Rule((rule.conclusion,), rule.conditions[0])) for rule in theory.rules)
    else:
        others = [part._replace(subject=name) for part in theory.parts for name in theory.entities]
        Random(problem.context).shuffle(others)
        yield from (clause(fact) for fact in others if not theory.settled(fact))


def control(problem: Problem, claim: Claim, claims: Sequence[Claim]) -> str | None:
    """The false claims take the true ones in turn. Only when those run out is one used twice."""
    if claim.kind not in _ASKS:
        return None
    of_rule = isinstance(reason_of(claim.about[0]), Rule)
    worded = dict.fromkeys(map(capital, _candidates(problem, claim.kind, of_rule=of_rule)))
    true = [words for words in worded if check(problem.theory, claim.model_copy(update={"about": (words,)})).holds]
    taken: list[str] = []
    for other in claims:
        if other.holds is False and _ASKS.get(other.kind) == _ASKS[claim.kind]:
            order = true if other.kind == claim.kind else _candidates(problem, other.kind, of_rule=False)
            taken.append(
                next((w for w in map(capital, order) if w not in taken), true[len(taken) % len(true)] if true else "")
            )
            if (other.kind, other.about) == (claim.kind, claim.about):
                break
    return ask(problem, claim.kind, taken[-1]) if taken and taken[-1] else None
