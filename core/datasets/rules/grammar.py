"""The facts and rules that a sentence mentions. Whether it asserts them is for steps.py to say."""

import re
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import NamedTuple

from .logic import ANYONE, Fact, Rule
from .tokens import Token

_COPULA = r"[MO]{0,2}!?M?B[MO]{0,2}!?M?B?(?:K{1,2}B?!?)?"
_NEXT_PREDICATE = r"(?![MOw]?!?M?[BV])"
_TRAITS = r"!?A(?:(?:[,&|]{1,2}O?|O)?!?A(?!(?:[,&]?A){0,3}N[MO]?!?[BV])){0,12}N?"
_OBJECTS = rf"(?:&V|\|!?[Vw])?[ERP](?:[,&|]{{1,2}}[ER]{_NEXT_PREDICATE}){{0,8}}"
_PREDICATE = re.compile(rf"{_COPULA}(?:{_TRAITS}|VY?{_OBJECTS})|(?:{_COPULA}K|[MO]{{0,2}}!?M?)V{_OBJECTS}")
_BARE_TRAITS = re.compile(rf"{_TRAITS}(?![BV])")  # "which makes her kind"
_SUBJECTS = re.compile(r"E(?:[,&|]{1,2}E){0,6}(?:,?T(?=[B!V])|,(?=B))?|ST?|P")
_JOINT = re.compile(r"[,&|]{1,2}|(?=O)")
_KIND = re.compile(r"(?P<traits>!?A(?:[,&]{0,2}!?A){0,4})N|[NS](?=T)|S(?P<after>A(?:[,&]{1,2}A){0,4})")
_CLOSED_BY_THEN = re.compile(r"I[^.Iw]{3,30}O[EP]")
_ASKS_WHETHER = re.compile(
    r"or$|determin|know|check|see|say|tell|stat|sure|clear|certain|about|on$|information|conclude|infer|mention|specif|"
    r"verify|confirm|out$|unknown|indicat|decide|deduce|establish|ask|us$|even|as$|evaluat|ascertain"
)


class Said(NamedTuple):
    fact: Fact
    start: int
    end: int


@dataclass
class Phrase:
    """One subject with all that is said of it, or one rule. With neither facts nor rules, it could not be read."""

    first: int  # among the tokens
    last: int
    facts: list[Said] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    either: bool = False  # its parts are joined by "or"
    hedged: bool = False
    unsaid: bool = False  # "Ivy is not said to be tall"


class Parser:
    """Holds the entity that a pronoun stands for, from one sentence to the next."""

    def __init__(self, topic: str) -> None:
        self.topic = topic
        self.tokens: list[Token] = []
        self.symbols = ""

    def _predicate(self, phrase: Phrase, subjects: list[str], match: re.Match[str]) -> None:
        symbols, (at, end) = self.symbols, match.span()
        lead = re.split("[AV]", match[0])[0]
        head = at + len(lead)
        phrase.hedged |= "M" in lead and "K" not in lead
        phrase.unsaid |= bool(re.search("!.*K", lead))
        denied = "!" in lead.rpartition("K")[2]
        phrase.either |= "|" in match[0] and not denied
        verbs = dict.fromkeys(token.value for token in self.tokens[at:end] if token.symbol == "V")
        for i in range(head, end):
            token = self.tokens[i]
            if token.symbol not in "AERP":
                continue
            # "Not red or big" denies both, and "not red and big" only the first.
            negated = (denied and (bool(verbs) or i == head or "|" in match[0])) or (i > head and symbols[i - 1] == "!")
            for subject, predicate in product(subjects, verbs or [token.value]):
                other = {"E": token.value, "R": subject, "P": self.topic}.get(token.symbol, "")
                first, second = (other, subject) if "Y" in match[0] else (subject, other)
                opening = max(at, i - (symbols[i - 1] in "!V")) if phrase.facts else phrase.first
                fact = Fact(first, predicate, second, not negated)
                phrase.facts.append(Said(fact, self.tokens[opening].start, token.end))
        phrase.last = end

    def _predicates(self, phrase: Phrase, subjects: list[str], at: int) -> bool:
        match = _PREDICATE.match(self.symbols, at)
        found = bool(match)
        while match:
            self._predicate(phrase, subjects, match)
            joint = _JOINT.match(self.symbols, match.end())
            match = _PREDICATE.match(self.symbols, joint.end()) if joint else None
            phrase.either |= bool(match and joint and "|" in joint[0] and phrase.facts[-1].fact.positive)
        return found

    def _clause(self, at: int, pronoun: str | None = None) -> Phrase | None:
        if not (match := _SUBJECTS.match(self.symbols, at)):
            return None
        names = {"P": pronoun or self.topic, "S": ANYONE}
        subjects = [names.get(t.symbol, t.value) for t in self.tokens[at : match.end()] if t.symbol in "EPS"]
        phrase = Phrase(at, at, either="|" in match[0])
        if not self._predicates(phrase, subjects, match.end()):
            if not (bare := _BARE_TRAITS.match(self.symbols, match.end())) or len(match[0]) > 1:
                return None
            self._predicate(phrase, subjects, bare)
        if self.symbols[at - 1 : at] == "!" and self.tokens[at - 1].value == "neither":
            phrase.facts = [said._replace(fact=said.fact.opposite) for said in phrase.facts]
            phrase.first, phrase.either = at - 1, False
        if pronoun is None and subjects[0] != ANYONE:
            self.topic = subjects[0]
        return phrase

    def _rule(self, first: int, conditions: list[Phrase], results: list[Phrase]) -> Phrase:
        given = tuple(dict.fromkeys(said.fact for part in conditions for said in part.facts))
        sets = [(fact,) for fact in given] if any(part.either for part in conditions) else [given]
        rules = [Rule(facts, said.fact) for facts in sets for part in results for said in part.facts]
        hedged = any(part.hedged or part.either or part.unsaid for part in results)
        return Phrase(first, max(part.last for part in [*conditions, *results]), rules=rules, hedged=hedged)

    def _universal(self, at: int) -> Phrase | None:
        """All tall people are calm; anything that helps the owl is calm."""
        if not (match := _KIND.match(self.symbols, at)):
            return None
        condition, result = Phrase(at, match.end()), Phrase(at, at)
        if match.lastgroup and (traits := re.compile(".+").match(self.symbols, *match.span(match.lastgroup))):
            self._predicate(condition, [ANYONE], traits)
            condition.last = match.end()
        if self.symbols.startswith("T", match.end()) and not self._predicates(condition, [ANYONE], match.end() + 1):
            return None
        return self._rule(at, [condition], [result]) if self._predicates(result, [ANYONE], condition.last) else None

    def _run(self, at: int, pronoun: str) -> list[Phrase]:
        """Clauses that follow one another, with no more than a few plain words between."""
        clauses: list[Phrase] = []
        while clause := self._clause(at, pronoun):
            subjects = [said.fact.subject for said in (*(s for c in clauses for s in c.facts), *clause.facts)]
            pronoun = ANYONE if ANYONE in subjects else subjects[0]
            clauses.append(clause)
            gap = re.compile(r"(?:[,&|OTMwK!]|P(?=w)|B(?=K)){0,10}").match(self.symbols, clause.last)
            at = gap.end() if gap else clause.last
        return clauses

    def _conditional(self, at: int, before: Phrase | None) -> Phrase:
        clauses = self._run(at + 1, before.facts[0].fact.subject if before else self.topic)
        gaps = [self.symbols[a.last : b.first] for a, b in pairwise(clauses)]
        joined = next((n for n, gap in enumerate(gaps, 1) if not re.fullmatch(r",?[&|]T?|,", gap)), len(clauses))
        if before and clauses and joined == len(clauses) and "," not in gaps:
            return self._rule(before.first, clauses, [before])
        between = self.tokens[clauses[joined - 1].last : clauses[joined].first] if joined < len(clauses) else []
        if all(token.value != "then" for token in between) and "," in gaps[:joined]:
            joined = gaps.index(",") + 1
        if joined >= len(clauses):
            return Phrase(at, clauses[-1].last if clauses else f"{self.symbols}.".index(".", at))
        results = [clauses[joined]]
        results += [c for c in clauses[joined + 1 : joined + 2] if gaps[joined] == "&" and self.symbols[c.first] == "P"]
        phrase = self._rule(at, clauses[:joined], results)
        if "|" in "".join(gaps[: joined - 1]):
            phrase.rules = [rule for part in clauses[:joined] for rule in self._rule(at, [part], results).rules]
        phrase.hedged |= "!" in gaps[joined - 1]
        return phrase

    def phrases(self, tokens: list[Token]) -> list[Phrase]:
        self.tokens, self.symbols = tokens, "".join(token.symbol for token in tokens)
        found: list[Phrase] = []
        at = 0
        while at < len(tokens):
            if re.match("I[EPS]", self.symbols[at : at + 2]) and not self._means_whether(at):
                follows = found and found[-1].facts and self._leads_to_if(found[-1], at)
                phrase: Phrase | None = self._conditional(at, found[-1] if follows else None)
                if phrase and phrase.first < at:
                    found.pop()
            else:
                phrase = self._universal(at) or self._clause(at)
            found += [phrase] if phrase else []
            if not phrase and tokens[at].symbol == "E":  # "Zoe is another matter: she is..."
                self.topic = tokens[at].value
            at = max(at + 1, phrase.last if phrase else 0)
        return found

    def _leads_to_if(self, result: Phrase, at: int) -> bool:
        """Ivy is calm if she is tall; the only way that Ivy could be calm is if she is tall."""
        gap = self.symbols[result.last : at]
        if "way" in [token.value for token in self.tokens[max(0, result.first - 2) : result.first]]:
            result.hedged = False
            return bool(re.fullmatch("[w,]{0,8}B", gap))
        return bool(re.fullmatch("(?:,?&)?w?", gap) and "&" not in gap[-1:])

    def _means_whether(self, at: int) -> bool:
        """After "we know", an "if" opens a rule only when a "then" closes it."""
        before = self.tokens[at - 1]
        asks = at > 0 and before.symbol in "wK|" and self.tokens[at].value == "if" and _ASKS_WHETHER.match(before.value)
        return bool(asks) and not _CLOSED_BY_THEN.match(self.symbols, at)
