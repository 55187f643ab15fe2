"""Facts, rules and a forward chainer. The world is open, as in ProofWriter: what cannot be derived is unknown."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

ANYONE = "?"  # a rule's one variable


class Fact(NamedTuple):
    """An attribute, which has no object, or a relation, whose predicate is a verb's plain form."""

    subject: str
    predicate: str
    object: str = ""
    positive: bool = True

    @property
    def opposite(self) -> "Fact":
        return Fact(self.subject, self.predicate, self.object, not self.positive)

    def of(self, entity: str) -> "Fact":
        """With this entity in the variable's place."""
        return Fact(entity, self.predicate, self.object, self.positive) if self.subject == ANYONE else self


@dataclass(frozen=True)
class Rule:
    conditions: tuple[Fact, ...]
    conclusion: Fact
    text: str = field(default="", compare=False)

    @property
    def general(self) -> bool:
        return any(condition.subject == ANYONE for condition in self.conditions)

    def of(self, entity: str) -> "Rule":
        return Rule(tuple(condition.of(entity) for condition in self.conditions), self.conclusion.of(entity), self.text)

    def says(self, other: "Rule") -> bool:
        return self.conclusion == other.conclusion and set(self.conditions) == set(other.conditions)


class Derivation(NamedTuple):
    depth: int
    rule: Rule | None  # as applied to one entity; None for a given fact


def entities_of(facts: Iterable[Fact]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for f in facts for name in (f.subject, f.object) if name not in ("", ANYONE)))


def chain(facts: Iterable[Fact], instances: Collection[Rule]) -> dict[Fact, Derivation]:
    """All that follows, round by round, so that each fact gets one of its shallowest proofs.

    A rule is looked at again only when the condition that it last lacked comes to be known.
    """
    known = dict.fromkeys(facts, Derivation(0, None))
    lacking: defaultdict[Fact, list[tuple[int, Rule]]] = defaultdict(list)
    woken, depth = list(enumerate(instances)), 0
    while woken:
        depth += 1
        fresh: dict[Fact, Derivation] = {}
        for place, rule in woken:
            if rule.conclusion in known or rule.conclusion in fresh:
                continue
            for condition in rule.conditions:
                if condition not in known:
                    lacking[condition].append((place, rule))
                    break
            else:
                fresh[rule.conclusion] = Derivation(depth, rule)
        known |= fresh
        woken = sorted(entry for fact in fresh for entry in lacking.pop(fact, ()))
    return known


def by_conclusion(instances: Iterable[Rule]) -> dict[Fact, list[Rule]]:
    found: dict[Fact, list[Rule]] = {}
    for rule in instances:
        found.setdefault(rule.conclusion, []).append(rule)
    return found


@dataclass(frozen=True)
class Theory:
    facts: tuple[Fact, ...]
    rules: tuple[Rule, ...]

    @cached_property
    def parts(self) -> tuple[Fact, ...]:
        return (*self.facts, *(part for rule in self.rules for part in (*rule.conditions, rule.conclusion)))

    @cached_property
    def entities(self) -> tuple[str, ...]:
        return entities_of(self.parts)

    @cached_property
    def instances(self) -> tuple[Rule, ...]:
        """Each rule, applied to each entity."""
        return tuple(r.of(name) for r in self.rules for name in (self.entities if r.general else [ANYONE]))

    @cached_property
    def known(self) -> Mapping[Fact, Derivation]:
        return chain(self.facts, self.instances)

    @cached_property
    def _concluding(self) -> Mapping[Fact, list[Rule]]:
        return by_conclusion(self.instances)

    @property
    def contradiction(self) -> Fact | None:
        return next((fact for fact in self.known if fact.positive and fact.opposite in self.known), None)

    def settled(self, fact: Fact) -> Fact | None:
        """The fact or its opposite, whichever follows."""
        return next((side for side in (fact, fact.opposite) if side in self.known), None)

    def concluding(self, fact: Fact) -> list[Rule]:
        return self._concluding.get(fact, [])

    def proof(self, fact: Fact) -> list[Fact]:
        """The facts of a proof, each after those that it rests on."""
        needed, waiting = {fact: None}, [fact]
        while waiting:
            rule = self.known[waiting.pop()].rule
            fresh = [condition for condition in rule.conditions if condition not in needed] if rule else []
            needed.update(dict.fromkeys(fresh))
            waiting += fresh
        return sorted(needed, key=lambda step: self.known[step].depth)

    def search(self, fact: Fact) -> Iterator[dict[Fact, Rule]]:
        """A search back from an unknown fact. Each level holds the new conditions that fail, with their rules."""
        level: Collection[Fact] = (fact, fact.opposite)
        seen = set(level)
        while level := {
            condition: rule
            for goal in level
            for rule in self.concluding(goal)
            for condition in rule.conditions
            if condition not in self.known and condition not in seen
        }:
            seen.update(level)
            yield level

    def depth(self, fact: Fact) -> int:
        """Of the shallowest proof. For an unknown fact, how many rules back the search goes before it runs out."""
        settled = self.settled(fact)
        return self.known[settled].depth if settled else sum(1 for _ in self.search(fact))


@dataclass(frozen=True)
class Problem:
    theory: Theory
    statement: Fact
    context: str  # the theory as it was written
    worked_examples: int | None = field(default=None, compare=False)

    @cached_property
    def of_people(self) -> bool:
        return "someone" in self.context or "people" in self.context
