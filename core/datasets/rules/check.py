"""Each step against the theory. A step is checked from its words alone, so a person can enter one too."""

from ...records import Assertion, Claim
from .english import clause, parse_facts, parse_sentence
from .grounds import Reason, bearing, supports
from .logic import ANYONE, Fact, Rule, Theory, chain, entities_of
from .steps import ABSENCES

_STRANGER = "one more entity"  # a general rule must hold of something about which nothing else is known
_UNREAD = "It could not be read as a fact, a rule or a conclusion, so it counts as neither right nor wrong."
Verdict = tuple[bool | None, str]


def derivation(theory: Theory, fact: Fact) -> str:
    """A proof in a line."""
    *earlier, _ = theory.proof(fact)
    rule = theory.known[fact].rule
    if rule is None:
        return f"It is given that {clause(fact)}."
    steps = [clause(step) for step in earlier]
    return f"It follows that {clause(fact)}: {', '.join(steps)}, and “{rule.text.removesuffix('.')}”."


def obstacle(theory: Theory, fact: Fact) -> str:
    """Why a fact cannot be derived."""
    if fact.opposite in theory.known:
        return f"The opposite holds. {derivation(theory, fact.opposite)}"
    for name in entities_of([fact]):
        if name not in theory.entities:
            return f"The theory never mentions {name}."
    rules = theory.concluding(fact)
    if not rules:
        return f"No fact or rule gives “{clause(fact)}”."
    missing = dict.fromkeys(clause(next(c for c in rule.conditions if c not in theory.known)) for rule in rules)
    return f"A rule would give “{clause(fact)}”, but nothing shows that {' or that '.join(list(missing)[:3])}."


def _witness(theory: Theory, facts: tuple[Fact, ...], *, stated: bool = False) -> tuple[Fact, ...] | None:
    """The facts, with an entity for any "something", if they all hold."""
    held = theory.facts if stated else theory.known
    cases = (tuple(fact.of(name) for fact in facts) for name in theory.entities)
    return next((case for case in cases if all(fact in held for fact in case)), None)


def _stated_rule(theory: Theory, rule: Rule) -> Rule | None:
    return next((stated for stated in (*theory.rules, *theory.concluding(rule.conclusion)) if stated.says(rule)), None)


def _follows(theory: Theory, case: Rule) -> bool:
    """Whether the conclusion comes from the conditions, once they are added to the theory."""
    newcomers = [name for name in entities_of(case.conditions) if name not in theory.entities]
    instances = [*theory.instances, *(rule.of(name) for rule in theory.rules if rule.general for name in newcomers)]
    known = chain([*theory.known, *case.conditions], instances)
    return case.conclusion in case.conditions or not supports(case.conclusion, instances, known).isdisjoint(
        case.conditions
    )


def _rule(theory: Theory, rule: Rule) -> Verdict:
    if stated := _stated_rule(theory, rule):
        return True, f"The theory says: {stated.text}"
    if _follows(theory, rule.of(_STRANGER)):
        return True, "It is not stated, but it follows from the theory."
    words = {part.predicate for part in (*rule.conditions, rule.conclusion)}

    def likeness(other: Rule) -> int:
        shared = words & {part.predicate for part in (*other.conditions, other.conclusion)}
        return len(shared) + (other.conclusion.predicate == rule.conclusion.predicate)

    nearest = max(theory.rules, key=likeness, default=None)
    hint = f" The nearest is: {nearest.text}" if nearest and likeness(nearest) else ""
    return False, f"The theory has no such rule.{hint}"


def _facts(theory: Theory, kind: str, facts: tuple[Fact, ...]) -> Verdict:
    if not (case := _witness(theory, facts)):
        missing = next((fact for fact in facts if not _witness(theory, (fact,))), facts[0])
        reason = "That holds of no entity." if missing.subject == ANYONE else obstacle(theory, missing)
        return False, f"It {'does not follow' if kind == 'conclusion' else 'is not given'}. {reason}"
    if kind == "given" and not _witness(theory, facts, stated=True):
        return False, "It is not among the given facts. It can be derived, but the reply takes it as given."
    return True, " ".join("It is given." if fact in theory.facts else derivation(theory, fact) for fact in case)


def _absence(theory: Theory, kind: str, facts: tuple[Fact, ...]) -> Verdict:
    case = _witness(theory, facts, stated=kind == "unstated")
    if not case and kind == "open" and len(facts) == 1 and facts[0].opposite in theory.known:
        case = (facts[0].opposite,)
    if case:
        return False, " ".join(derivation(theory, fact) for fact in case)
    return True, {"unstated": "It is not among the given facts.", "unproved": "It cannot be derived."}.get(
        kind, "The theory does not settle it."
    )


def reason_of(words: str) -> Reason | None:
    rule = parse_sentence(words)
    return rule if isinstance(rule, Rule) else parse_facts(words) or None


def _inference(theory: Theory, words: str) -> Verdict:
    drawn, _, because = words.partition(", because ")
    facts, reason = parse_facts(drawn), reason_of(because)
    if len(facts) != 1 or not reason:
        return None, f"{_UNREAD} Write it as: Ivy is calm, because Ivy is tall."
    holds, proof = _facts(theory, "conclusion", facts)
    if not holds or bearing(theory, [reason], facts[0]):
        return holds, proof
    return False, f"That reason has no part in any proof of it. {proof}"


def _verdict(theory: Theory, kind: str, words: str) -> Verdict:
    if kind == "inference":
        return _inference(theory, words)
    content = reason_of(words) if kind != "unread" else None
    if content is None:
        return None, _UNREAD
    if isinstance(content, Rule) and kind in ABSENCES:
        stated = _stated_rule(theory, content)
        return (False, f"The theory says: {stated.text}") if stated else (True, "The theory states no such rule.")
    if isinstance(content, Rule):
        return _rule(theory, content)
    return (_absence if kind in ABSENCES else _facts)(theory, kind, content)


def check(theory: Theory, assertion: Assertion) -> Claim:
    holds, proof = _verdict(theory, assertion.kind, assertion.about[0].strip().removesuffix("."))
    return Claim(kind=assertion.kind, about=assertion.about, span=assertion.span, holds=holds, proof=proof)
