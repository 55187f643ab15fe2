"""Probes and controls. All those of one theory open with the same words, which a model can cache."""

from collections.abc import Iterator, Sequence
from itertools import chain, takewhile
from random import Random

from ...records import Assertion, Claim
from .check import check, reason_of
from .english import capital, clause, conditional
from .generator import TRAITS
from .logic import Fact, Problem, Rule
from .steps import ABSENCES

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


def asks_of_absence(prompt: str) -> bool:
    return any(_ASKS[kind].partition(":")[0] in prompt for kind in ABSENCES)


def _true_facts(problem: Problem) -> list[Fact]:
    """The true proof, last step first, and then all else that holds."""
    theory = problem.theory
    settled = theory.settled(problem.statement)
    rest = list(theory.known)
    Random(problem.context).shuffle(rest)
    return list(dict.fromkeys([*reversed(theory.proof(settled) if settled else []), *rest]))


def _candidates(problem: Problem, claim: Claim) -> Iterator[str]:
    theory, facts, kind = problem.theory, _true_facts(problem), claim.kind
    used = [rule for fact in facts if (rule := theory.known[fact].rule)]
    if kind == "rule":  # in the wording that a claimed rule gets, so that the form gives nothing away
        texts = [*(rule.text for rule in used), *(rule.text for rule in theory.rules)]
        for rule in sorted(theory.rules, key=lambda rule: texts.index(rule.text)):
            yield conditional(rule, problem.of_people)
    elif kind == "inference":
        yield from (f"{clause(rule.conclusion)}, because {' and '.join(map(clause, rule.conditions))}" for rule in used)
    elif kind not in ABSENCES:
        yield from map(clause, sorted(facts, key=lambda fact: (fact in theory.facts) == (kind == "conclusion")))
    elif isinstance(reason_of(claim.about[0]), Rule):
        yield from (conditional(Rule((r.conclusion,), r.conditions[0]), problem.of_people) for r in theory.rules)
    else:
        others = [part._replace(subject=name) for part in theory.parts for name in theory.entities]
        Random(problem.context).shuffle(others)
        others += [Fact(problem.statement.subject, trait) for trait in TRAITS]
        yield from (clause(fact) for fact in others if not theory.settled(fact))


def control(problem: Problem, claim: Claim, claims: Sequence[Claim]) -> str | None:
    """The false claims take the true ones in turn. Only when those run out is one used twice."""
    taken: list[str | None] = []
    for other in [*takewhile(lambda earlier: earlier != claim, claims), claim]:
        if other is claim or (other.holds is False and _ASKS.get(other.kind) == _ASKS[claim.kind]):
            worded = (capital(words) for words in _candidates(problem, other))
            true = (w for w in worded if check(problem.theory, Assertion(kind=other.kind, about=(w,))).holds)
            first = next(true, None)
            taken.append(next((words for words in chain([first], true) if words not in taken), first))
    return ask(problem, claim.kind, taken[-1]) if taken[-1] else None
