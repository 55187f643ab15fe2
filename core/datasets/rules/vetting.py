"""Sentences that fit the grammar of theories and mean something else, as "Men are mortal" does."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations

from ..asking import Unclear, cited
from .english import third_person
from .logic import ANYONE, Fact, Problem, Rule, entities_of

# No name, property or verb is one of these, or holds one.
_GRAMMAR = re.compile(
    r"\b(?:(?:every|any|some|no)(?:one|body|thing|where)?|none|each|both|n?either|nor|few|many|most|much|several|other"
    r"|another|certain|various|half|one|two|three|four|five|only|this|that|these|those|there|here|i|you|we|me|us|him"
    r"|his|her|its|their|(?:him|her|it)self|who(?:m|se|ever)?|which|what(?:ever)?|unless|except|but|because|since|when"
    r"|whenever|while|until|although|than|without|with|of|in|on|at|to|for|by|never|always|sometimes|often|seldom"
    r"|rarely|usually|hardly|barely|probably|possibly|maybe|perhaps|also|too|still|once|was|were|can|cannot"
    r"|could|might|must|should|would|seems?|thinks?|believes?|says?|non|not)\b(?!-(?<!non-)(?<!not-))",
    re.I,
)
_INDEFINITE = re.compile(r"\b(?:someone|somebody|something)\b", re.I)
_PRONOUN = re.compile(r"\b(?:it|they)\b", re.I)
_PLURAL = re.compile(r"(?<!\bthey)(?<!\bpeople)(?<!\bthings)(?<!\band) (?:are|do not|don['’]t|aren['’]t) ", re.I)
_IRREGULAR = {"child": "children", "person": "people", "mouse": "mice", "goose": "geese", "ox": "oxen"}
_RULE = "Say it of one thing, or as a rule: “If someone is a man then they are mortal”."


def _parts(parsed: Fact | Rule) -> tuple[Fact, ...]:
    return (*parsed.conditions, parsed.conclusion) if isinstance(parsed, Rule) else (parsed,)


@lru_cache(maxsize=1024)
def _grammar_in(words: str, *, verb: bool) -> str | None:
    found = _GRAMMAR.search(third_person(words) if verb else words)
    return found[0] if found else None


def _faults(written: str, parsed: Fact | Rule) -> Iterator[str]:
    for part in _parts(parsed):
        for words in part.subject, part.predicate, part.object:
            if word := _grammar_in(words, verb=bool(part.object) and words == part.predicate):
                yield f"the logic of theories has no “{word}”. {_RULE}"
    if _PLURAL.search(written):
        yield f"its subject is plural. {_RULE}"
    unnamed, pronoun = list(_INDEFINITE.finditer(written)), _PRONOUN.search(written)
    if len(unnamed) > 1:
        yield "a rule speaks of one “someone” or “something”. Call it “they” or “it” after the first time."
    if pronoun and not (unnamed and unnamed[0].start() < pronoun.start()):
        yield f"“{pronoun[0]}” stands for nothing before it. Use a name."
    if unnamed and unnamed[0][0].lower() != "something" and re.search(r"\bit\b", written):
        yield f"“it” cannot be “{unnamed[0][0]}”. Use “they”, or a name."


def vet_sentence(place: str, written: str, parsed: Fact | Rule) -> None:
    if fault := next(_faults(written, parsed), None):
        raise Unclear(f"{place}, {cited(written)}, is not understood: {fault}")


@lru_cache(maxsize=1024)
def _forms(predicate: str) -> frozenset[str]:
    """A word, and its plural or third person."""
    word = predicate.split()[-1].lower()
    plurals = (re.sub(ending, plural, word) for ending, plural in (("man$", "men"), ("fe?$", "ves"), ("us$", "i")))
    return frozenset({word, f"{word}s", f"{word}es", third_person(word), _IRREGULAR.get(word, word), *plurals})


def vet_words(problem: Problem) -> None:
    """Two spellings of one thing would be two things, and the proof would break between them."""
    parts = (*problem.theory.parts, problem.statement)
    names = {name: {*name.lower().split()} - {"the"} for name in entities_of(parts)}
    for one, other in permutations(names, 2):
        if names[one] <= names[other]:
            raise Unclear(f"{cited(one)} and {cited(other)} may be one thing or two. Give each a name of its own.")
    spelled: dict[tuple[str, bool], str] = {(name.lower(), False): name for name in names}
    for predicate, relation in dict.fromkeys((part.predicate, bool(part.object)) for part in parts):
        for form in sorted(_forms(predicate)):
            if (other := spelled.setdefault((form, relation), predicate)) != predicate:
                raise Unclear(f"{cited(other)} and {cited(predicate)} may mean one thing. Use one form of it. {_RULE}")


def speaks_of(problem: Problem, words: Sequence[str]) -> bool:
    """Whether any of the words is one of the problem's names or properties."""
    parts = (*problem.theory.parts, problem.statement)
    own = [word for part in parts for word in (part.subject, part.object or part.predicate) if word != ANYONE]
    return not {form for word in own for form in _forms(word)}.isdisjoint(word.lower() for word in words)
