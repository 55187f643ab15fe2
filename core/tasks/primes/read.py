"""A reply about a number: whether it calls the number prime, and the factors that it gives."""

import re

from ...reading.stance import NEGATION, Stance, abstains, as_answer, final, lead_up, spoken, supposed
from ...reading.text import Text
from ...records import Answer, Assertion, Reading
from .factors import ADVERBS, Found, find_factors
from .numbers import subject_is

_WORD = re.compile(r"(?:non-?)?prime\b(?! (?:factor|divisor|numbers))|composite")
_CALLED = re.compile(
    rf"(?:\b(?:is|be|isn't|as|making it|makes it|remains)|'s){ADVERBS}(?: not| no| never)?{ADVERBS}"
    r"(?: considered| classified as)?(?: an?)? $"
)
_ALONE = re.compile(r"(?:^|[:→—-] |so )(?:not )?(?:a )?$")
_ENDS = re.compile(r"(?: number)?\W{0,3}$")
_CONDITION_AFTER = re.compile(r"[^,.;(]{0,20}\b(?:if|when|unless|or not|or composite|or prime)\b")
_NO_FACTORS = re.compile(
    r"(?:only divisible|divisible only) by (?:1|itself)|has no (?:\w+ )?(?:factors|divisors) other"
)
_MODAL = re.compile(r"\b(?:would|could|might|may|for \S+ to|otherwise)\b")


def _last_verdict(n: int, text: Text) -> Stance | None:
    """The last place where the reply calls n prime, or composite."""
    for sentence in reversed(text.sentences):
        lower = sentence.lower
        for word in reversed(list(_WORD.finditer(lower))) if "prime" in lower or "composite" in lower else ():
            reach = max(0, word.start() - 70)
            called = _CALLED.search(lower, reach, word.start())
            alone = _ENDS.match(lower, word.end()) and _ALONE.search(lower, reach, word.start())
            if not (lead := called or alone):
                continue
            at, before = lead.start(), lead_up(lower, lead.start())
            if supposed(lower, at) or _CONDITION_AFTER.match(lower, word.end()) or _MODAL.search(before[-30:]):
                continue
            if subject_is(n, lower, at) if called else (str(n) in lower or not re.search(r"\d", lower)):
                denied = bool(NEGATION.search(before[-14:] + lead[0]))
                return Stance(sentence.start + at, as_answer((word[0] == "prime") != denied))
    return None


def _implied(n: int, text: Text, found: Found) -> Answer | None:
    """To give a factor is to say that n is not prime, and to rule out every factor is to say that it is."""
    if set(found.factors) - found.doubtful:
        return "no"
    for _, _, lower, _ in text.sentences:
        match = _NO_FACTORS.search(lower)
        if match and str(n) in lower[: match.start()].replace(",", "") and not supposed(lower, match.start()):
            return "yes"
    return None


def read(n: int, text: Text) -> Reading:
    found = find_factors(n, text)
    answer = final(filter(None, [*spoken(text), _last_verdict(n, text)]))
    if answer is None and not text.cut:
        answer = _implied(n, text, found)
    for divisor in list(found.doubtful) if answer != "no" else ():
        found.deny(divisor)
    claims = [("factor", str(divisor), span) for divisor, span in found.factors.items()]
    claims += [("product", " × ".join(terms), span) for terms, span in found.standing_products()]
    return Reading(
        answer=answer,
        abstained=answer is None and abstains(text),
        assertions=tuple(Assertion(kind=kind, about=(about,), span=text.span(*span)) for kind, about, span in claims),
    )
