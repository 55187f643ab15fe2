"""Whether the reasons that a reply gives for a true conclusion have anything to do with it."""

from collections.abc import Collection, Sequence

from .english import clause, conditional
from .logic import Fact, Rule, Theory

Reason = tuple[Fact, ...] | Rule


def supports(fact: Fact, instances: Collection[Rule], known: Collection[Fact]) -> set[Fact]:
    """Every fact that takes part in some proof of this one."""
    found: set[Fact] = set()
    goals = {fact}
    while goals:
        fired = (r for r in instances if r.conclusion in goals and all(c in known for c in r.conditions))
        goals = {condition for rule in fired for condition in rule.conditions} - found
        found |= goals
    return found


def bears_on(theory: Theory, reason: Reason, fact: Fact) -> bool:
    support = supports(fact, theory.instances, theory.known)
    if isinstance(reason, Rule):
        return any(reason.conclusion.of(name) in {fact, *support} for name in theory.entities)
    return any(part.of(name) in support for part in reason for name in theory.entities)


class Grounds:
    """Follows a reply step by step. A step that it skips is forgiven, and a reason that is beside the point is not."""

    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self.facts: dict[Reason, None] = {}
        self.rules: list[Rule] = []
        self.fresh_rules: dict[Reason, None] = {}  # cited since the last conclusion

    def cited(self, reason: Reason) -> None:
        (self.fresh_rules if isinstance(reason, Rule) else self.facts)[reason] = None
        self.rules += [reason] if isinstance(reason, Rule) and reason not in self.rules else []

    def concluded(self, fact: Fact) -> None:
        self.facts[(fact,)] = None
        self.fresh_rules = {}

    def stray(self, fact: Fact, in_sentence: Sequence[Reason]) -> str | None:
        """The reasons for a conclusion that is true, in words, if none of them bears on it."""
        if fact not in self.theory.known or fact in self.theory.facts:
            return None
        named = any(rule.conclusion.of(fact.subject) == fact for rule in self.rules)
        for offered in [in_sentence] if in_sentence else [list(self.facts), [] if named else list(self.fresh_rules)]:
            if offered and not any(bears_on(self.theory, reason, fact) for reason in offered):
                last = offered[-1]
                if isinstance(last, Rule):
                    return conditional(last)
                return " and ".join(clause(reason[0]) for reason in offered[-2:] if not isinstance(reason, Rule))
        return None
