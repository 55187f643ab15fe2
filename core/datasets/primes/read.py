"""A reply about a number: whether it calls the number prime, and the factors that it gives."""

import re
from collections.abc import Iterator
from math import isqrt, prod

from ...reading.answer import Conclusion, conclude, judgement, polarity, verdict
from ...reading.clauses import Clauses
from ...reading.evidence import AT_ODDS, RECONSIDERED, UNACCOUNTED, Mention, reading, reconsidered
from ...reading.stance import Stance, Strength, as_answer
from ...reading.text import Text
from ...records import Answer, Reading
from .factors import BARE, find_factors, of_another
from .numbers import numbers, spelled, subject_is
from .wordings import ADVERBS, EXACT

_WORD = re.compile(r"(?:non-?|semi-?)?prime\b(?! (?:factor|divisor|numbers))|composite")
_CALLED = re.compile(
    rf"(?:\b(?:is|be|isn't|as|making it|makes it|remains)|'s){ADVERBS}(?: not| no| never)?{ADVERBS}"
    r"(?: considered| classified as)?(?: an?)? $"
)
_ALONE = re.compile(r"(?:^\W{0,3}|[:→—-] |so )(?:not )?(?:a )?$")
_ENDS = re.compile(r"(?: number)?\W{0,3}$")
_CONDITION_AFTER = re.compile(r"[^,.;(]{0,20}\b(?:if|when|unless|or not|or composite|or prime)\b")
_NO_FACTORS = re.compile(
    r"(?:only divisible|divisible only) by (?:1|itself)|has no (?:\w+ )?(?:factors|divisors) other"
    r"|only (?:\w+ )?(?:factors|divisors) are 1 and"
)
# Words beside which a number is a bound, a count or a step, and no factor.
_BOUND = re.compile(
    r"(?:√|sqrt|root|up to|than|below|under|between|through|until|about|around|roughly|step|digit|sum|add|ends? (?:in"
    r"|with)"
    r"|remainder|≈|[<>≤≥+]|\d\.|\bfrom|\bafter|\bpast|\bfirst|\blast|\bmod)[^,;:]{0,24}$|(?:[-−^=×*/÷]|exactly) ?\(?$"
)
_COUNT = re.compile(
    r"\.\d| ?[-−+:)^²=]| less| more|(?:st|nd|rd|th)\b| (?:\w+ )?(?:factors|divisors|digits|primes|tests?)"
)
_PROBED = re.compile(r"Is (\d+) divisible by ([\d,]+)\?")
_ACCEPTED = re.compile(r"divisible|\bdivides?\b(?! (?:\d|it by))|\bequal\b|\ba (?:factor|multiple|divisor)\b|goes in")
_REMAINDER = re.compile(
    r"remainder(?: of| is|:| =)? ?[1-9]|[1-9]\d* left over|(?<!no )(?<!any )\ba remainder(?! of [0z])"
)


def _stated(n: int, clauses: Clauses) -> Iterator[Stance]:
    """Each place where the reply calls n prime, or composite."""
    for at, _, lower, _ in clauses.sentences:
        for word in _WORD.finditer(lower) if "prime" in lower or "composite" in lower else ():
            reach = max(0, word.start() - 70)
            called = _CALLED.search(lower, reach, word.start())
            alone = _ENDS.match(lower, word.end()) and _ALONE.search(lower, reach, word.start())
            if not (lead := called or alone) or _CONDITION_AFTER.match(lower, word.end()):
                continue
            if subject_is(n, lower, lead.start()) if called else (str(n) in lower or not re.search(r"\d", lower)):
                start = lead.start() + len("making ") * lead[0].startswith("making") if called else word.start()
                yield from polarity(clauses, at + start, at + word.end(), affirms=word[0] == "prime")
        match = _NO_FACTORS.search(lower)
        if match and subject_is(n, lower, match.start()) and clauses.at(at + match.start()).mood == "asserted":
            yield Stance(at + match.start(), at + match.end(), "yes", Strength.IMPLIED)


def _terms(mention: Mention) -> list[str]:
    return [term.partition("^")[0] for term in mention.about[0].split(" × ")]


def _weighed(mentions: list[Mention], conclusion: Conclusion) -> list[Mention]:
    """A product falls with any of its factors, and they with it. The rest must fit the answer."""
    gone = {one.about[0] for one in mentions if one.mood == "withdrawn"} - {
        one.about[0] for one in mentions if one.stands
    }
    products = [one for one in mentions if one.kind == "product" and one.mood in ("asserted", "hedged", "withdrawn")]
    fallen = {at for one in products if gone & {*one.about, *_terms(one)} for at in range(one.start, one.end)}
    kept: dict[tuple[object, ...], Mention] = {}
    for one in (one for one in mentions if one.stands and one.start not in fallen):
        if one.doubt == BARE:  # exact in a reply that says No, and rounded in any other
            if conclusion.answer != "no":
                continue
            one = one._replace(doubt="")
        elif conclusion.answer == "yes" and conclusion.stance and conclusion.stance.start > one.start:
            one = one.doubted(AT_ODDS)
        kept.setdefault((one.kind, *sorted(one.about[0].split(" × ")), one.firm), one)
    return sorted(kept.values(), key=lambda one: one.kind)


def _unaccounted(n: int, clauses: Clauses, mentions: list[Mention], claims: list[Mention]) -> Iterator[Mention]:
    """Numbers in a reply that says No which may be factors: any, if it gives none, and else their partners."""
    lower = clauses.text.lower
    seen = {term for one in mentions for term in _terms(one)}
    factors = [int(one.about[0]) for one in claims if one.kind == "factor"][:20]
    if any(one.kind == "product" for one in claims):
        return
    for number, start, end in [*numbers(lower, 0, len(lower), asides=True), *spelled(lower)]:
        if str(number) in seen or not 1 < number <= n / 2:
            continue
        partner = any(abs(number * other - n) < max(n / 50, other) for other in (*factors, prod(factors)))
        if factors and not partner:
            continue
        clause = clauses.at(start, end)
        numbering = start - clause.sentence.start < 2 and lower[end : end + 1] in ".)"
        bound = _BOUND.search(clause.before) or _COUNT.match(lower, end) or (not partner and 0 <= number - isqrt(n) < 2)
        passed = re.search(r"\bnot\b|n't|remainders?\b", clause.after)
        if clause.mood in ("asserted", "hedged") and not (numbering or bound or passed or of_another(n, clause.before)):
            seen.add(str(number))
            yield Mention("factor", (str(number),), start, end, "asserted", UNACCOUNTED)


def read(n: int, text: Text) -> Reading:
    clauses = Clauses(text)
    mentions = reconsidered(clauses, find_factors(n, clauses))
    implied = [Stance(one.start, one.end, "no", Strength.IMPLIED) for one in mentions if one.firm]
    conclusion = conclude(clauses, [*_stated(n, clauses), *implied[-1:]])
    claims = _weighed(mentions, conclusion)
    if conclusion.answer == "no" and not claims:  # it takes its factors back, and keeps the answer that rests on them
        claims = [one._replace(mood="asserted", doubt=RECONSIDERED) for one in mentions if one.mood == "withdrawn"]
    loose = _unaccounted(n, clauses, mentions, claims) if conclusion.answer == "no" else ()
    return reading(clauses, conclusion, [*claims, *loose])


def read_probe(prompt: str, text: Text) -> Answer | None:
    clauses, probed = Clauses(text), _PROBED.match(prompt)
    said = [stance for match in _ACCEPTED.finditer(text.lower) for stance in judgement(clauses, *match.span())]
    for cue in EXACT, _REMAINDER:
        for match in cue.finditer(text.lower):
            if clauses.at(match.start()).mood == "asserted":
                said.append(Stance(*match.span(), as_answer(cue is EXACT), Strength.IMPLIED))
    for one in find_factors(int(probed[1]), clauses) if probed else ():
        if probed and one.about == (probed[2].replace(",", ""),) and one.mood in ("asserted", "denied"):
            said.append(Stance(one.start, one.end, as_answer(one.stands), Strength.IMPLIED))
    return verdict(clauses, said)
