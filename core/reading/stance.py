"""Yes and No as a reply speaks them, and the words that turn a statement into a supposition or a denial."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..records import Answer
from .text import Text

NEGATION = re.compile(r"\b(?:no|not|never|none|neither|nor|cannot|nothing|nobody|unable|impossible)\b|n't\b")
SUPPOSITION = re.compile(
    r"\b(?:if|whether|unless|suppose|supposing|hypothetical\w*|in order (?:for|to)|determin(?:e|ing)"
    r"|(?:check|test|try|verify|look|search)(?:ing)? (?!shows|reveals|confirms)|find out|asks?|asked)\b"
)
RETRACTION = re.compile(
    r"\b(?:wait|oops|my (?:mistake|bad|error|apologies)|i apologi[sz]e|sorry|i was wrong|made an? (?:mistake|error)"
    r"|(?:that|this)(?:'s| is| was) (?:wrong|incorrect|not (?:right|correct))|scratch that)\b"
)
# Where a new clause begins, and a negation or an "if" before it stops applying.
_CLAUSE = re.compile(
    r"[;()]|: |, (?:so|but|and|while|which|as|since|because|though|although|yet|only|then)\b|\b(?:but|however|because|since|whereas"
    r"|therefore|thus|hence|instead|indicating|meaning|making|except)\b|\b(?:find|found|see|conclude|confirm|shows?"
    r"|means|determined?|reveals?|say) that\b|, (?:we|you|i|it|there|the)\b| and (?:it|is|there|has|can|so)\b| as (?=it |there |the |we |he |she |\d|@)|^(?:no|yes)[,.!]| [-–—] (?=[a-z])"
)
_LEADING_IF = re.compile(
    r"\W*(?:(?:step )?\d+\W+)?(?:(?:so|but|and|then|however|now),? )?(?:if|unless|suppose)\b(?! (?:we|you) "
    r"(?:divide|look|check|try|take|follow|start|continue|do|perform|use|multiply|fly|go|trace|want|mean))"
)
_FIRST_WORD = re.compile(r"[\W_]{0,20}(yes|no)\b(?![-'/]\w| or no\b| ?/ ?no\b)", re.I)
_ALONE = r"(?= ?(?:[^\w\s/]|/n\b|$|\n| (?:there|it|he|she|you|the|because|since|this|that|as)\b))(?! or\b|-\w)"
_SPOKEN = re.compile(
    rf"""\[(?P<bracket>yes|no)\](?!"?\ or\b)(?<!or\ \[no\])(?<!or\ "\[no\])
    | \b(?:answer|conclusion|verdict)(?:\ (?:to|for)\ [^\n]{{0,200}}?)?
      (?:\ (?:is|would\ be|must\ be|remains|should\ be)(?:\ (?:still|actually|indeed|a|simply|therefore))?:?|:)
      [\s"'(]{{0,6}}(?P<named>yes|no){_ALONE.replace(" ", "[ ]")}
    | (?:(?:^|\n)[\W_]{{0,4}}|\b(?:so|therefore|thus|hence|actually|in\ short|in\ conclusion|in\ summary|wait|correction)[,:]?\ )
      (?P<bare>yes|no){_ALONE.replace(" ", "[ ]")}
    | [.!?]\ (?P<closing>yes|no)(?:[.!]?\s{{0,5}}$|,)""",
    re.X,
)
_YES_OR_NO = re.compile(r"\b(?:yes|no)\b")
_ABSTENTION = re.compile(
    r"\b(?:(?:can ?not|can't|unable to|not able to|not possible to|impossible to|difficult to) (?:\w+ly )?(?:answer|determine"
    r"|say|tell|confirm|verify|provide|give|access|browse|know)|(?:do not|don't) (?:know|have (?:\w+ ){0,4}?(?:access|information"
    r"|data|ability|capability|knowledge))|not (?:sure|certain)|no (?:\w+ )?(?:answer|information|data|idea)|unsure|unclear"
    r"|(?:not enough|insufficient) information)\b"
)
_SETTLED = re.compile(r"(?:\n|!|(?:[a-z\d)]{3}|\d|\b[Nn]o|[Cc]ity \w{1,2}|[A-Z]{2})\.)\s*$")


class Stance(NamedTuple):
    at: int
    answer: Answer


def as_answer(affirmed: bool) -> Answer:
    return "yes" if affirmed else "no"


def lowered(text: str) -> str:
    """Lower case of the same length, so that offsets hold."""
    lower = text.lower()
    return lower if len(lower) == len(text) else "".join(c if len(c.lower()) > 1 else c.lower() for c in text)


def lead_up(lower: str, at: int) -> str:
    """The words of a sentence's clause that come before a place in it."""
    start = max(0, at - 200)
    for boundary in _CLAUSE.finditer(lower, start, at):
        start = boundary.end()
    return lower[start:at]


def supposed(lower: str, at: int) -> bool:
    """Whether a place in a sentence is asked or imagined, and so not asserted."""
    return bool(lower.endswith("?") or _LEADING_IF.match(lower) or SUPPOSITION.search(lead_up(lower, at)))


def opening(text: Text) -> Answer | None:
    first = _FIRST_WORD.match(text.plain)
    return as_answer(first[1].lower() == "yes") if first else None


def spoken(text: Text) -> list[Stance]:
    """Each Yes or No that is given to the question itself, and not to a step on the way."""
    lower, found = lowered(text.plain), []
    if not _YES_OR_NO.search(lower):
        return []
    for match in _SPOKEN.finditer(lower):
        form = match.lastgroup or ""
        at = match.start(form)
        before = lower[max(0, at - 300) : at]
        if form in ("bare", "closing"):
            if at > text.own_end or _answers_a_step(before, text.question):
                continue
        elif re.search(r"\bif\b[^.\n]*$", before[-100:]):
            continue
        found.append(Stance(at, as_answer(match[form] == "yes")))
    return found


def _answers_a_step(before: str, question: str) -> bool:
    """A Yes or No in a list, or after a question of the reply's own, belongs to that step."""
    if asked := re.search(r"([^.?\n]{0,200})\?\W{0,8}$", before):
        return asked[1].strip(' "') not in question.lower() and "yes or no" not in asked[1]
    line = before.rpartition("\n")[2]
    return bool(before.strip(" \n-•")) and bool(re.match(r" ?(?:[-•|]|\d+[.)] |step \d)", line))


def final(stances: Iterable[Stance]) -> Answer | None:
    last = max(stances, default=None)
    return last.answer if last else None


def spoken_answer(text: Text) -> Answer | None:
    return final(spoken(text))


def abstains(text: Text) -> bool:
    return bool(_ABSTENTION.search(lowered(text.plain)))


def polarity(text: Text, predicate: re.Pattern[str]) -> Answer | None:
    """Whether the last sentence to assert or deny the predicate asserts it."""
    for sentence in reversed(text.sentences):
        lower = lowered(sentence.text)
        for match in reversed(list(predicate.finditer(lower))):
            if not supposed(lower, match.start()):
                return as_answer(not NEGATION.search(lead_up(lower, match.start()) + match[0]))
    return None


def is_settled(so_far: str) -> bool:
    """Whether a probe's reply has opened with Yes or No and finished that sentence."""
    return bool(_FIRST_WORD.match(so_far) and _SETTLED.search(so_far[-12:]) and not so_far.endswith(("Sen.", "Mrs.")))
