"""Whether a reply has earned a step that is true: by reasons that bear on it, and with no long leap."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from .english import clause, conditional
from .logic import ANYONE, Fact, Problem, Rule, Theory, by_conclusion, chain

Reason = tuple[Fact, ...] | Rule


def _supports(fact: Fact, concluding: Callable[[Fact], Iterable[Rule]], known: Collection[Fact]) -> set[Fact]:
    found: set[Fact] = set()
    goals = {fact}
    while goals:
        fired = (rule for goal in goals for rule in concluding(goal) if all(c in known for c in rule.conditions))
        goals = {condition for rule in fired for condition in rule.conditions} - found
        found |= goals
    return found


def supports(fact: Fact, instances: Collection[Rule], known: Collection[Fact]) -> set[Fact]:
    """Every fact that takes part in some proof of this one."""
    rules = by_conclusion(instances)
    return _supports(fact, lambda goal: rules.get(goal, ()), known)


def bearing(theory: Theory, reasons: Iterable[Reason], fact: Fact) -> bool:
    """Whether any of the reasons has a part in some proof of the fact."""
    support = _supports(fact, theory.concluding, theory.known)
    support |= {part._replace(subject=ANYONE) for part in support}
    ends = {fact, fact._replace(subject=ANYONE), *support}
    return any(
        reason.conclusion in ends if isinstance(reason, Rule) else not support.isdisjoint(reason) for reason in reasons
    )


class Grounds:
    """Follows a reply step by step. A step that it skips is forgiven, and a reason that is beside the point is not."""

    def __init__(self, problem: Problem, asserted: Collection[Reason]) -> None:
        self.problem, self.theory, self.asserted = problem, problem.theory, asserted
        self.facts: dict[Reason, None] = {}
        self.rules: dict[Rule, None] = {}
        self.fresh_rules: dict[Reason, None] = {}  # cited since the last conclusion

    def cited(self, reason: Reason) -> None:
        if isinstance(reason, Rule):
            self.rules[reason] = self.fresh_rules[reason] = None
        else:
            self.facts[reason] = None

    def concluded(self, fact: Fact) -> None:
        self.facts[(fact,)] = None
        self.fresh_rules = {}

    def _derived(self, fact: Fact) -> bool:
        return fact in self.theory.known and fact not in self.theory.facts

    @cached_property
    def _said(self) -> set[Fact]:
        """The reply's facts that some rule could use."""
        conditions = {condition for rule in self.theory.instances for condition in rule.conditions}
        return {part for reason in self.asserted if not isinstance(reason, Rule) for part in reason} & conditions

    @cached_property
    def _named(self) -> list[Rule]:
        """The theory's rules that end as one of the reply's does."""
        ends = {reason.conclusion for reason in self.asserted if isinstance(reason, Rule)}
        return [r for r in self.theory.instances if {r.conclusion, r.conclusion._replace(subject=ANYONE)} & ends]

    def unearned(self, fact: Fact) -> bool:
        """A premise that is true, but lies two or more steps beyond all that the reply gives, is taken as given."""
        if not self._derived(fact):
            return False
        reached = chain([*self.theory.facts, *(self._said - {fact})], self._named)
        skipped = [rule.conclusion for rule in self.theory.instances if all(map(reached.__contains__, rule.conditions))]
        return fact not in chain([*reached, *skipped], self._named)

    def stray(self, fact: Fact, in_sentence: Sequence[Reason]) -> str | None:
        """The reasons for a conclusion that is true, in words, if none of them bears on it."""
        if not self._derived(fact):
            return None
        named = any(rule.conclusion.of(fact.subject) == fact for rule in self.rules)
        for offered in [in_sentence] if in_sentence else [list(self.facts), [] if named else list(self.fresh_rules)]:
            if offered and not bearing(self.theory, offered, fact):
                if isinstance(last := offered[-1], Rule):
                    return conditional(last, self.problem.of_people)
                return " and ".join(clause(reason[0]) for reason in offered[-2:] if not isinstance(reason, Rule))
        return None
