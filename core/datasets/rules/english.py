"""RuleTaker's English, written and parsed: the language of theories. Replies are read more loosely, in clauses.py."""

import re
from functools import lru_cache

from .logic import ANYONE, Fact, Rule

_WORD = r"[^\W\d_][\w-]{0,39}"
_NAME = rf"(?:[Tt]he(?: {_WORD}){{1,3}}?|{_WORD})"
_ATTRIBUTE = rf"(?P<predicate>(?:an? )?{_WORD})"
_IS = re.compile(rf"(?P<subject>{_NAME}) (?:is|are) (?P<not>not )?{_ATTRIBUTE}")
_DOES = re.compile(rf"(?P<subject>{_NAME}) (?P<not>do(?:es)? not )?(?P<predicate>{_WORD}) (?P<object>{_NAME})")
_ALSO = re.compile(rf"(?P<not>not )?{_ATTRIBUTE}")
_IF = re.compile(r"[Ii]f (.+?)(?:,? then|,) (.+)")
_ALL = re.compile(rf"(?:[Aa]ll )?({_WORD}(?:(?:,| and) {_WORD})*) (?:people|things) (.+)")
_VARIABLES = frozenset(["someone", "something", "somebody", "it", "they"])
_RESERVED = frozenset(
    "if then and or not is are the a an all no every everyone everything nobody nothing does do he she them".split()  # noqa: SIM905
)


def plain_verb(verb: str) -> str:
    """From the third person: chases, watches and carries give chase, watch and carry."""
    if verb == "has":
        return "have"
    return re.sub(r"(?:(?<=ch|sh|ss|zz)|(?<=[xo]))es$|(?<!s)s$", "", re.sub(r"(?<=\w[^aeiou])ies$", "y", verb))


def third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("ch", "sh", "ss", "zz", "x", "o")) else f"{verb}s"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def clause(fact: Fact, anyone: str = "something") -> str:
    subject = anyone if fact.subject == ANYONE else fact.subject
    plural = subject == "they"
    if not fact.object:
        return f"{subject} {'are' if plural else 'is'} {'' if fact.positive else 'not '}{fact.predicate}"
    if fact.positive:
        return f"{subject} {fact.predicate if plural else third_person(fact.predicate)} {fact.object}"
    return f"{subject} {'do' if plural else 'does'} not {fact.predicate} {fact.object}"


def sentence(fact: Fact) -> str:
    return f"{capital(clause(fact))}."


def conditional(rule: Rule, people: bool = False) -> str:
    """The rule as "if ... then ...", with no capital and no full stop."""
    name, pronoun = ("someone", "they") if people else ("something", "it")
    parts: list[str] = []
    for before, fact in zip((None, *rule.conditions), rule.conditions, strict=False):
        if before and before.subject == fact.subject == ANYONE and not before.object and not fact.object:
            parts.append(f"{'' if fact.positive else 'not '}{fact.predicate}")
        else:
            parts.append(clause(fact, name))
        name = pronoun if fact.subject == ANYONE else name
    return f"if {' and '.join(parts)} then {clause(rule.conclusion, name)}"


def _entity(words: str) -> str | None:
    first, *rest = words.split()
    if first.lower() == "the" and rest:
        return None if _RESERVED.intersection(rest) else " ".join(["the", *rest]).lower()
    if first.lower() in _VARIABLES:
        return ANYONE
    return first if first[0].isupper() and first.lower() not in _RESERVED else None


def _clause(words: str) -> Fact | None:
    match = _IS.fullmatch(words) or _DOES.fullmatch(words)
    if not match or not (subject := _entity(match["subject"])) or match["predicate"].lower() in _RESERVED:
        return None
    predicate = match["predicate"].lower()
    if match.re is _IS:
        return Fact(subject, predicate, "", not match["not"])
    if (target := _entity(match["object"])) in (None, ANYONE):
        return None
    if match["not"] or match["subject"].lower() == "they":
        return Fact(subject, predicate, target or "", not match["not"])
    return Fact(subject, plain_verb(predicate), target or "") if predicate.endswith("s") else None


def parse_facts(words: str) -> tuple[Fact, ...]:
    """Clauses joined by "and", or nothing if one of them is no fact."""
    found: list[Fact] = []
    for part in words.split(" and "):
        if fact := _clause(part):
            found.append(fact)
        elif found and not found[-1].object and (also := _ALSO.fullmatch(part)):
            found.append(Fact(found[-1].subject, also["predicate"].lower(), "", not also["not"]))
        elif found and (fact := _clause(f"it {part}")):
            found.append(fact._replace(subject=found[-1].subject))
        else:
            return ()
    return tuple(found)


@lru_cache(maxsize=4096)
def parse_sentence(text: str) -> Fact | Rule | None:
    words = " ".join(text.removesuffix(".").split())
    words = re.sub(r"\b(is|are|does|do)n['\u2019]t\b", r"\1 not", words)
    if match := _IF.fullmatch(words):
        conditions, conclusion = parse_facts(match[1]), _clause(match[2])
    elif match := _ALL.fullmatch(words):
        traits = re.split(r", | and ", match[1].lower())
        conditions = () if {*traits} & {*_RESERVED, "some", "most"} else tuple(Fact(ANYONE, t) for t in traits)
        conclusion = _clause(f"they {match[2]}")
    else:
        fact = _clause(capital(words))
        return fact if fact and fact.subject != ANYONE else None
    if not conditions or not conclusion:
        return None
    rule = Rule(conditions, conclusion, f"{capital(words)}.")
    return rule if rule.general or conclusion.subject != ANYONE else None
