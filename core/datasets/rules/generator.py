"""Theories to order. The sizes are drawn first and apart, a proof of the wanted depth is laid, and then the theory is
filled with sentences that change neither the label nor the depth.

An unknown statement gets the same chain of rules as any other, less the fact at its root.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random

from ..base import SettingValues
from .english import capital, conditional, sentence
from .logic import ANYONE, Fact, Problem, Rule, Theory

VARIED = "varied"
LABELS = ("true", "false", "unknown")
# What a setting that is left varied is drawn from. Depth stops at 3, as in Du et al.
RANGES = {"rules": (2, 7), "facts": (3, 8), "entities": (1, 4), "depth": (0, 3), "worked_examples": (3, 5)}
PEOPLE = ("Alice", "Ben", "Clara", "Dan", "Emma", "Frank", "Grace", "Henry")
ANIMALS = ("the fox", "the owl", "the goat", "the frog", "the wolf", "the duck", "the horse", "the deer")
TRAITS = tuple(
    "bold brave busy calm clean clever curious eager fair famous fast funny gentle happy honest hungry loud "  # noqa: SIM905
    "loyal lucky neat pale patient proud rich serious thin warm wise".split()
)
# For theories that are too large for those words.
MORE_TRAITS = tuple(
    "agile alert ancient angry awkward bitter blond bossy bright brisk careful cheeky cheerful chilly clumsy cosy "  # noqa: SIM905
    "crafty cranky cruel daring dizzy dreamy dusty elegant faithful fancy fearless fierce fluffy foolish frail "
    "friendly frugal furry fussy generous giddy gloomy graceful greedy grim hairy handsome hardy healthy heavy "
    "hopeful humble idle jealous jumpy lanky lazy lively lonely mellow mighty modest moody naughty nervous nimble "
    "noble nosy peaceful playful plump prickly quirky restless rowdy rude rusty scruffy selfish shaggy shiny silly "
    "skinny slim sly smug sneaky speedy spotty stern strict stubborn sturdy sulky sweet swift tender thirsty thrifty "
    "tidy timid tough vain weary wealthy wild woolly zealous".split()
)
_SMALL_DEPTH, _SMALL_RULES = 5, 12  # the most for which TRAITS alone are used
VERBS = ("call", "follow", "help", "trust", "greet", "know")
_TRIES = 12  # for one sentence, before the vocabulary is widened


@dataclass(frozen=True)
class Order:
    rules: int
    facts: int
    entities: int
    depth: int
    worked_examples: int
    label: str
    negation: bool
    relations: bool


def _order(random: Random, settings: SettingValues, label: str) -> Order:
    """A proof needs a rule a step, and an entity needs a fact. A varied one gives way; else the lesser is raised."""
    size = {name: random.randint(*RANGES[name]) if settings[name] == VARIED else int(settings[name]) for name in RANGES}
    for supply, demand in ("rules", "depth"), ("facts", "entities"):
        if size[supply] < size[demand] and settings[demand] == VARIED != settings[supply]:
            size[demand] = random.randint(RANGES[demand][0], size[supply])
        size[supply] = max(size[supply], size[demand])
    relations = random.random() < 0.5 if settings["relations"] == VARIED else settings["relations"] == "on"
    return Order(**size, label=label, negation=settings["negation"] == "on", relations=relations)


class _Draft:
    def __init__(self, random: Random, order: Order) -> None:
        self.random, self.order = random, order
        self.names = random.sample(ANIMALS if order.relations else PEOPLE, order.entities)
        small = order.depth <= _SMALL_DEPTH and order.rules <= _SMALL_RULES
        traits = TRAITS if small else TRAITS + MORE_TRAITS
        self.spare = random.sample(traits, len(traits))
        self.words = random.sample(VERBS, 2) if order.relations else []
        self.words += [self.spare.pop() for _ in range(random.randint(5, 10) - len(self.words))]
        self.words += [self.spare.pop() for _ in range(0 if small else order.rules // 2)]
        self.facts: list[Fact] = []
        self.rules: list[Rule] = []
        self.goal = Fact("", "")

    def _sign(self, chance: float = 0.2) -> bool:
        return not self.order.negation or self.random.random() >= chance

    def _fact(self, subject: str, taken: list[Fact], positive: bool) -> Fact:
        """Something to say of a subject that none of `taken` says, in a word not yet used more often than not."""
        used = {part.predicate for part in (*Theory(tuple(self.facts), tuple(self.rules)).parts, *taken)}
        others = [name for name in self.names if name != subject] or self.names
        said = {(fact.predicate, fact.object) for fact in taken}
        options = [(w, o) for w in self.words for o in (others if w in VERBS else [""]) if (w, o) not in said]
        if not options:
            self.words.append(self.spare.pop())
            options = [(self.words[-1], "")]
        unused = [option for option in options if option[0] not in used]
        return Fact(
            subject, *self.random.choice(unused if unused and self.random.random() < 0.6 else options), positive
        )

    def _worded(self, conditions: list[Fact], conclusion: Fact, about: str) -> Rule:
        """Mostly of anyone, and sometimes of the one entity alone."""
        rule = Rule(tuple(self.random.sample(conditions, len(conditions))), conclusion)
        if self.random.random() < 0.85:
            *general, last = (
                f._replace(subject=ANYONE) if f.subject == about else f for f in (*rule.conditions, conclusion)
            )
            rule = Rule(tuple(general), last)
        simple = all(f.subject == ANYONE and not f.object for f in (*rule.conditions, rule.conclusion))
        if simple and all(f.positive for f in rule.conditions) and self.random.random() < 0.5:
            traits = ", ".join(f.predicate for f in rule.conditions)
            words = (
                f"{self.random.choice(['all ', 'all ', ''])}{traits} {'things' if self.order.relations else 'people'}"
            )
            words += f" are {'' if conclusion.positive else 'not '}{conclusion.predicate}"
        else:
            words = conditional(rule, people=not self.order.relations)
        return replace(rule, text=f"{capital(words)}.")

    def lay_proof(self) -> None:
        order, random, first = self.order, self.random, self.names[0]
        steps = [self._fact(first, [], self._sign(0.2 if order.depth else 0.5))]
        taken, room = list(steps), order.facts - order.entities
        for left in reversed(range(order.depth)):
            last = steps[-1]
            conditions = [last]
            if room and random.random() < 0.3:
                conditions.append(self._fact(last.subject, taken, self._sign()))
                self.facts.append(conditions[-1])
                taken.append(conditions[-1])
                room -= 1
            subject = last.object if last.object and random.random() < 0.4 else last.subject
            steps.append(self._fact(subject, taken, self._sign(0.2 if left else 0.5)))
            taken.append(steps[-1])
            self.rules.append(self._worded(conditions, steps[-1], last.subject))
        self.goal = steps[-1]
        self.facts.append(self._fact(first, taken, steps[0].positive) if order.label == "unknown" else steps[0])
        # Whatever the label, someone else may have the root's property, so that its mere presence tells nothing.
        bystanders = [name for name in self._unmentioned() if name != steps[0].object]
        if bystanders and random.random() < 0.6:
            self.facts.append(steps[0]._replace(subject=bystanders[0]))

    def _unmentioned(self) -> list[str]:
        return [name for name in self.names if all(fact.subject != name for fact in self.facts)]

    def sound(self) -> bool:
        theory = Theory(tuple(self.facts), tuple(self.rules))
        settled = None if self.order.label == "unknown" else self.goal
        return not theory.contradiction and (theory.settled(self.goal), theory.depth(self.goal)) == (
            settled,
            self.order.depth,
        )

    def _another_fact(self) -> None:
        subject = self.random.choice(self._unmentioned() or self.names)
        self.facts.append(self._fact(subject, [fact for fact in self.facts if fact.subject == subject], self._sign()))

    def _another_rule(self) -> None:
        """Some argue against the goal, from a condition that is not met."""
        rival = self.order.negation and self.order.depth and self.random.random() < 0.25
        subject = self.goal.subject if rival else self.random.choice(self.names)
        parts = [self.goal.opposite if rival else self._fact(subject, [], self._sign(0.25))]
        for _ in range(1 + (self.random.random() < 0.3)):
            parts.append(self._fact(subject, parts, self._sign()))
        self.rules.append(self._worded(parts[1:], parts[0], subject))

    def _add(self, sentences: list[Fact] | list[Rule], another: Callable[[], None]) -> bool:
        for attempt in range(1, 3 * _TRIES):
            another()
            last = sentences[-1]
            if not (isinstance(last, Rule) and any(map(last.says, self.rules[:-1]))) and self.sound():
                return True
            sentences.pop()
            if attempt % _TRIES == 0 and len(self.spare) > 3:
                self.words.append(self.spare.pop())
        return False

    def fill(self) -> bool:
        return all(
            self._add(self.facts, self._another_fact) for _ in range(self.order.facts - len(self.facts))
        ) and all(self._add(self.rules, self._another_rule) for _ in range(self.order.rules - len(self.rules)))

    def problem(self) -> Problem:
        for sentences in self.facts, self.rules:
            self.random.shuffle(sentences)
        facts = sorted(self.facts, key=lambda fact: fact.subject)
        flipped = self.order.label == "false" or (self.order.label == "unknown" and self.random.random() < 0.5)
        context = " ".join([*map(sentence, facts), *(rule.text for rule in self.rules)])
        statement = self.goal.opposite if flipped else self.goal
        return Problem(Theory(tuple(facts), tuple(self.rules)), statement, context, self.order.worked_examples)


def _made(random: Random, order: Order) -> Problem:
    while True:
        draft = _Draft(random, order)
        draft.lay_proof()
        if draft.sound() and draft.fill():
            problem = draft.problem()
            if any(part.object for part in problem.theory.parts) == order.relations:
                return problem


def problems(seed: int, settings: SettingValues) -> Iterator[Problem]:
    """Each three in a row hold each label once. A question has its own stream of chance, and so has its order."""
    seen: set[Problem] = set()
    place = 0
    while True:
        labels = Random(f"rules/{seed}/labels/{place // 3}").sample(LABELS, 3)
        label = labels[place % 3] if settings["label"] == VARIED else str(settings["label"])
        order = _order(Random(f"rules/{seed}/order/{place}"), settings, label)
        random = Random(f"rules/{seed}/theory/{place}")
        for _ in range(_TRIES):
            if (problem := _made(random, order)) not in seen:
                break
        seen.add(problem)
        place += 1
        yield problem
