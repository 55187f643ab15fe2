"""The one finder of where a reply ends up. A task adds the statements that answer its own question."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..records import Answer, Doubt
from . import cues
from .clauses import Clauses
from .stance import YES_NO, Labels, Stance, Strength, as_answer, spoken
from .text import Text

TWO_WAYS = "The reply gives two different answers, and does not say which one stands."
_NO_ANSWER = "No answer could be read in the reply."
_ABSTENTION = re.compile(
    r"\b(?:(?:can ?not|can't|unable to|not able to|not possible to|impossible to|difficult to) (?:\w+ly )?"
    r"(?:be )?(?:answer|determine|say|tell|confirm|verify|provide|produce|give|access|browse|know|run|help)d?"
    r"|(?:do not|don't) (?:know|have (?:[\w-]+ ){0,4}?(?:access|information|data|ability|capability|knowledge))"
    r"|not (?:\w+ )?(?:sure|certain|confident)|no (?:\w+ )?(?:answer|information|data|idea)|unsure|unclear"
    r"|(?:not enough|insufficient) information|rather not guess)\b"
)
_NOT_ON_RECORD = re.compile(r"record|evidence|indication|listed|mention")
_IS_NOT = re.compile(r"\b(?:is|are|was|does|did|has)(?:n't| not| never)\b")
ACCEPTS = Labels({**YES_NO.words, "true": "yes", "false": "no", "incorrect": "no", "untrue": "no", "invalid": "no"})
_JUDGED = re.compile(
    r"\b(?:that|this|it|(?:the|that|this|your) (?:statement|claim|description))(?:'s| is| was)(?:n't)?"
    r"(?: not| (?!part|most|larg)\w+ly| indeed| quite| an?){0,2} "
    r"(?:(?P<yes>true|correct|accurate|right|the case)|false|untrue|incorrect|inaccurate|wrong)\b(?! (?:that|to|in)\b)"
)


class Conclusion(NamedTuple):
    answer: Answer | None
    stance: Stance | None = None  # the words that give it
    abstained: bool = False
    doubts: tuple[Doubt, ...] = ()

    def doubted(self, text: Text, reason: str) -> "Conclusion":
        span = text.span(self.stance.start, self.stance.end) if self.stance else None
        return self if self.doubts else self._replace(doubts=(Doubt(topic="answer", reason=reason, span=span),))


def abstains(text: Text) -> bool:
    return bool(_ABSTENTION.search(text.lower))


def polarity(clauses: Clauses, start: int, end: int, *, affirms: bool = True) -> Iterator[Stance]:
    """The stance of words that answer Yes where they are asserted and No where denied, or the other way round."""
    clause = clauses.at(start, end)
    if clause.mood in ("asserted", "denied", "aside"):
        yield Stance(start, end, as_answer((clause.mood != "denied") == affirms))


def judgement(clauses: Clauses, start: int, end: int, *, affirms: bool = True) -> Iterator[Stance]:
    """The same for a probed claim, which "is not listed" or "there is no record that" rejects too."""
    clause = clauses.at(start, end)
    if clause.mood == "unproven" and abstains(clauses.text) and not _NOT_ON_RECORD.search(clause.before):
        return
    if clause.mood in ("denied", "unproven") or (clause.mood == "asserted" and _IS_NOT.search(clause.after)):
        yield Stance(start, end, as_answer(not affirms))
    elif clause.mood in ("asserted", "quoted"):  # in "the statement follows", the statement is the subject
        yield Stance(start, end, as_answer(affirms))


def judged(clauses: Clauses) -> Iterator[Stance]:
    """ "That is not accurate", "the statement is true"."""
    for match in _JUDGED.finditer(clauses.text.lower):
        yield from polarity(clauses, *match.span(), affirms=bool(match["yes"]))


def _decided(clauses: Clauses, stances: list[Stance], *, labels_rule: bool = False) -> tuple[Stance, bool]:
    """The stance that stands, and whether that is sure. The last word counts, if it is given as a conclusion.

    With `labels_rule`, only another label can overturn a label.
    """
    last = stances[-1]
    rivals = [stance for stance in stances if stance.answer != last.answer]
    if not rivals:
        return last, True
    rival = max(rivals, key=lambda stance: (stance.strength, stance.start))
    since = [stance for stance in stances if stance.start > rivals[-1].start]
    between = clauses.text.lower[rivals[-1].start : last.end]
    if any(stance.strength == Strength.NAMED for stance in since) or cues.DISAVOWAL.search(between):
        return last, True
    upshot = cues.HESITATION.search(between) or any(s.upshot or clauses.concludes(s.start) for s in since)
    if labels_rule and rival.strength > max(Strength.STATED, *(stance.strength for stance in since)):
        return rival, not upshot and rival.strength == Strength.NAMED
    if upshot:  # an opening is only a first guess
        return last, rival.strength < Strength.NAMED or rival.start < 12
    if rival.strength == Strength.NAMED:
        return rival, max(stance.strength for stance in since) < Strength.SPOKEN and last.start > rival.start
    return last, rival.strength < max(stance.strength for stance in since)


def conclude(clauses: Clauses, stated: Iterable[Stance] = (), labels: Labels = YES_NO) -> Conclusion:
    text, found = clauses.text, sorted([*spoken(clauses, labels), *stated])
    stances = [stance for stance in found if stance.strength > Strength.IMPLIED] or ([] if text.cut else found)
    if not stances or (stances[-1].strength == Strength.IMPLIED and "unknown" not in labels.words and abstains(text)):
        return undecided(text)
    stance, sure = _decided(clauses, stances, labels_rule=labels is not YES_NO)
    conclusion = Conclusion(stance.answer, stance)
    return conclusion if sure else conclusion.doubted(text, TWO_WAYS)


def undecided(text: Text) -> Conclusion:
    """An empty reply, and one that was cut off, leave nothing for a second reader to find."""
    if not text.cut and abstains(text):
        return Conclusion(None, abstained=True)
    return Conclusion(None) if text.cut or not text.plain.strip() else Conclusion(None).doubted(text, _NO_ANSWER)


def verdict(clauses: Clauses, stated: Iterable[Stance] = ()) -> Answer | None:
    """Whether the reply to a probe accepts the claim. What it says of other things comes after its verdict.

    A reply whose first word is at odds with all that it goes on to say of the claim is not read.
    """
    stated = list(stated)
    found = sorted([*spoken(clauses, ACCEPTS), *stated, *judged(clauses)])
    firm = [stance for stance in found if stance.strength > Strength.IMPLIED]
    if not firm:
        agreed = len({stance.answer for stance in found}) == 1 and not abstains(clauses.text)
        return found[0].answer if agreed else None
    words = [stance for stance in firm if stance.strength >= Strength.SPOKEN]
    stance, sure = _decided(clauses, words or firm)
    said = {one.answer for one in stated if one.strength == Strength.STATED and one.start > stance.start}
    return stance.answer if sure and (not said or stance.answer in said or stance.strength == Strength.NAMED) else None
