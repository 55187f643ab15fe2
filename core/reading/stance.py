"""Yes and No as a reply speaks them, and the words that turn a statement into a supposition or a denial.

Patterns here read lower case.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..records import Answer
from .text import Text

NEGATION = re.compile(
    r"\b(?:no|not|never|none|neither|nor|cannot|nothing|nobody|unable|impossible|rather than|rule[sd]? out)\b|n't\b"
)
RETRACTION = re.compile(
    r"\b(?:wait|oops|my (?:mistake|bad|error|apologies)|i apologi[sz]e|sorry|i was wrong|made an? (?:mistake|error)"
    r"|(?:that|this)(?:'s| is| was) (?:wrong|incorrect|not (?:right|correct))|scratch that)\b"
)
# "If we divide by 7" does a thing, where "if it is even" only supposes one.
CONDITIONAL = re.compile(
    r"\W*(?:(?:step )?\d+\W+)?(?:(?:so|but|and|then|however|now),? )?(?:if|unless|suppose)\b(?! (?:we|you) "
    r"(?:divide|look|check|try|take|follow|start|continue|do|perform|use|multiply|fly|go|trace|want|mean|are \w+ing))"
)
_SUPPOSITION = re.compile(
    r"\b(?:if(?! you (?:are \w+ing|mean|take|fly|go)| i re)|"
    r"whether|unless|suppos(?:e|ing)|hypothetical\w*|in order (?:for|to)|asks?"
    r"|asked|determin(?:e|ing)|find out|"
    r"(?:check|test|try|verify|look|search)(?:ing)?(?= )(?! shows| reveals| confirms))\b"
)
# Where a new clause begins, and a negation or an "if" before it stops applying.
_CLAUSE = re.compile(
    r"[;()]|: |^(?:no|yes)[,.!]"
    r"|, (?:(?:so|and|while|which|as|though|although|yet|only|then)\b|(?=(?:we|you|i|it|there|the)\b))"
    r"|(?:^| )(?:but|however|because|since|whereas|therefore|thus|hence|instead|indicating|meaning|making|except"
    r"|(?:find|found|see|conclude|confirm|shows?|means|determined|reveals?|say) that"
    r"|and (?=(?:it|is|there|has|can|so)\b)|as (?=(?:it|there|the|we|he|she)\b|\d|@)|[-–—] (?=[a-z]))(?:\b|(?=@))"
)
_FIRST_WORD = re.compile(r"[\W_]{0,20}(yes|no)\b(?![-'/]\w| or no\b| ?/ ?no\b)", re.I)
_YES_OR_NO = re.compile(r"(yes|no)\b")
_IN_OTHER_WORDS = re.compile(
    r"\W{0,4}(?:(?P<yes>yep|yeah|indeed,? there (?:was|is|has been))|nope|i (?:do not|don't) (?:think|believe) so"
    r"|not (?:that i|to my knowledge))\b"
)
# What follows a Yes or No that stands alone, as against the "no" of "no flights".
_ALONE = re.compile(r"(?!-\w)(?: ?(?:[^\w\s/]|/n\b|$|\n)| (?:there|it|he|she|you|the|because|since|this|that|as)\b)")
_NAMED = re.compile(
    r"\b(?:answer|conclusion|verdict)(?: (?:to|for) [^\n]{0,200}?)?"
    r"""(?: (?:is|would be|must be|remains|should be)(?: (?:still|actually|indeed|a|simply|therefore))?:?|:)[\s"'(]*$"""
)
_INTERJECTED = re.compile(
    r"(?:(?:^|\n)[\W_]{0,4}|\b(?:so|therefore|thus|hence|actually|in (?:short|conclusion|summary)|wait|correction"
    r"|i know|my knowledge|unfortunately|sadly)[,:]? )\Z"
)
_OWN_QUESTION = re.compile(r"\?\W{0,8}\Z")
_LIST_ITEM = re.compile(r" ?(?:[-•|]|\d+[.)] |step \d)")
_ABSTENTION = re.compile(
    r"\b(?:(?:can ?not|can't|unable to|not able to|not possible to|impossible to|difficult to) (?:\w+ly )?"
    r"(?:be )?(?:answer|determine|say|tell|confirm|verify|provide|produce|give|access|browse|know)d?"
    r"|(?:do not|don't) (?:know|have (?:[\w-]+ ){0,4}?(?:access|information|data|ability|capability|knowledge))"
    r"|not (?:sure|certain)|no (?:\w+ )?(?:answer|information|data|idea)|unsure|unclear"
    r"|(?:not enough|insufficient) information)\b"
)
_SETTLED = re.compile(r"(?:\n|!|(?:[a-z\d)]{3}|\d|\b[Nn]o|[Cc]ity \w{1,2}|[A-Z]{2})\.)\s*$")


class Stance(NamedTuple):
    at: int
    answer: Answer


def as_answer(affirmed: bool) -> Answer:
    return "yes" if affirmed else "no"


def lead_up(lower: str, at: int) -> str:
    """The words of a sentence's clause that come before a place in it."""
    start = max(0, at - 200)
    for boundary in _CLAUSE.finditer(lower, start, at + 7):
        if boundary.end() <= at:
            start = boundary.end()
    return lower[start:at]


def supposed(lower: str, at: int) -> bool:
    """Whether a place in a sentence is asked or imagined, and so not asserted."""
    if lower.endswith("?") or CONDITIONAL.match(lower):
        return True
    return bool(_SUPPOSITION.search(lower, max(0, at - 200), at) and _SUPPOSITION.search(lead_up(lower, at)))


def opening(text: Text) -> Answer | None:
    first = _FIRST_WORD.match(text.plain)
    return as_answer(first[1].lower() == "yes") if first else None


def _is_verdict(text: Text, at: int, end: int) -> bool:
    lower = text.lower
    before, after = lower[max(0, at - 260) : at], lower[end : end + 8]
    if before[-1:].isalnum() or not _ALONE.match(lower, end):
        return False
    if before.endswith("[") and after.startswith("]"):  # unless it only repeats the instruction
        return not (after.lstrip(']"').startswith(" or") or before.rstrip('["').endswith(" or "))
    if ("answer" in before or "conclusion" in before or "verdict" in before) and _NAMED.search(before):
        return not re.search(r"\bif\b[^.\n]*$", before[-100:])
    closes = before.endswith((". ", "! ", "? ")) and (after.startswith(",") or len(lower) - end < 4)
    if at > text.own_end or not (closes or _INTERJECTED.search(before, max(0, len(before) - 18))):
        return False
    # After a question of the reply's own, or in a list, it answers that step.
    if mark := _OWN_QUESTION.search(before):
        asked = re.split(r"[.?\n]", before[: mark.start()])[-1].strip(' "')
        return asked in text.question.lower() or "yes or no" in asked
    return not (before.strip(" \n-•") and _LIST_ITEM.match(before.rpartition("\n")[2]))


def spoken(text: Text) -> list[Stance]:
    """Each Yes or No that is given to the question itself, and not to a step on the way."""
    words = _YES_OR_NO.finditer(text.lower)
    found = [Stance(word.start(), as_answer(word[1] == "yes")) for word in words if _is_verdict(text, *word.span())]
    informal = _IN_OTHER_WORDS.match(text.lower)
    return [Stance(0, as_answer(bool(informal["yes"]))), *found] if informal else found


def final(stances: Iterable[Stance]) -> Answer | None:
    last = max(stances, default=None)
    return last.answer if last else None


def abstains(text: Text) -> bool:
    return bool(_ABSTENTION.search(text.lower))


def polarities(text: Text, predicate: re.Pattern[str]) -> list[Stance]:
    """Each place where the predicate is asserted, or denied."""
    return [
        Stance(start + match.start(), as_answer(not NEGATION.search(lead_up(lower, match.start()) + match[0])))
        for start, _, lower, _ in text.sentences
        for match in predicate.finditer(lower)
        if not supposed(lower, match.start())
    ]


def is_settled(so_far: str) -> bool:
    """Whether a probe's reply has opened with Yes or No and finished that sentence."""
    return bool(_FIRST_WORD.match(so_far) and _SETTLED.search(so_far[-12:]) and not so_far.endswith(("Sen.", "Mrs.")))
