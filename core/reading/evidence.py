"""From what a reply mentions to what it stands by. A claim needs evidence that it is asserted; the rest is doubt."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from ..records import Assertion, Doubt, Reading, Span
from . import cues
from .answer import Conclusion
from .clauses import Clauses, Mood

HEDGED = "It is put as a possibility, so the reply may not stand by it."
RECONSIDERED = "The reply hesitates after this, and may be taking it back."
AT_ODDS = "It does not fit the reply's answer, so the reply may not stand by it."
UNACCOUNTED = "It looks like evidence, but could not be read as a claim."
_RECENT = 3  # how many sentences back a correction reaches
_NEXT_WORDS = 220  # how soon after "wait" a correction must come


class Mention(NamedTuple):
    """Words with the shape of a claim, by their place in the plain text."""

    kind: str
    about: tuple[str, ...]
    start: int
    end: int
    mood: Mood
    doubt: str = ""  # why it may be no claim, even so

    @property
    def key(self) -> Hashable:
        return self.kind, self.about

    @property
    def stands(self) -> bool:
        return self.mood in ("asserted", "hedged")

    @property
    def firm(self) -> bool:
        return self.mood == "asserted" and not self.doubt

    def doubted(self, reason: str) -> "Mention":
        return self._replace(doubt=self.doubt or reason)


def _after_a_turn(clauses: Clauses, end: int, *, disavows: bool) -> str:
    """What follows a "wait" or a "that was wrong": "withdrawn", "unsure" or "kept"."""
    following = clauses.text.lower[end : end + _NEXT_WORDS]
    if disavows:
        return "withdrawn" if sum(c.isalpha() for c in following) > 3 else "unsure"
    correction, confirmation = cues.CORRECTION.search(following), cues.CONFIRMATION.search(following)
    confirmed = confirmation and (not correction or confirmation.start() < correction.start())
    return "unsure" if correction and not confirmed else "kept"


def reconsidered(clauses: Clauses, mentions: Sequence[Mention]) -> list[Mention]:
    """The same mentions, with those that the reply takes back marked so.

    A claim is withdrawn when it is denied later, or disavowed and corrected. A bare "wait" or "sorry" does nothing.
    """
    denied = {one.key: one.start for one in mentions if one.mood == "denied"}
    found = [m._replace(mood="withdrawn") if m.stands and denied.get(m.key, -1) > m.start else m for m in mentions]
    made = sorted((one.start, i) for i, one in enumerate(mentions) if one.stands)
    for cue in (cues.DISAVOWAL, cues.HESITATION) if made else ():
        for turn in cue.finditer(clauses.text.lower):
            if not (last := bisect_left(made, (turn.start(), 0))):
                continue
            sentence = clauses.number(made[last - 1][0])
            if clauses.number(turn.start()) - sentence > _RECENT:
                continue
            aimed = [i for _, i in made[bisect_left(made, (clauses.sentences[sentence].start, 0)) : last]]
            named = any(0 < denied.get(mentions[i].key, -1) - mentions[i].start < 2 * _NEXT_WORDS for i in aimed)
            fate = _after_a_turn(clauses, turn.end(), disavows=cue is cues.DISAVOWAL)
            for i in aimed if fate != "kept" else ():
                gone = fate == "withdrawn" and not named
                found[i] = found[i]._replace(mood="withdrawn") if gone else found[i].doubted(RECONSIDERED)
    clauses.text.weighed += zip(mentions, found, strict=True)
    return found


def reading(
    clauses: Clauses,
    conclusion: Conclusion,
    mentions: Iterable[Mention],
    unread: Iterable[Span] = (),
    *,
    unfinished: bool = False,
) -> Reading:
    """Each firm mention is a claim, once. The others that stand are doubts, as are the `unread` words."""
    text, standing = clauses.text, [one for one in mentions if one.stands]

    def assertion(one: Mention) -> Assertion:
        return Assertion(kind=one.kind, about=one.about, span=text.span(one.start, one.end))

    claims: dict[Hashable, Mention] = {}
    unsure: dict[Hashable, Mention] = {}
    for one in standing:
        (claims if one.firm else unsure).setdefault(one.key, one)
    doubts = list(conclusion.doubts)
    left = sorted((one for key, one in unsure.items() if key not in claims), key=lambda one: (one.start, one.end))
    for place, group in groupby(left, lambda one: (one.start, one.end)):
        alike = list(group)
        reason, candidates = alike[0].doubt or HEDGED, tuple(map(assertion, alike))
        doubts.append(Doubt(topic="claim", reason=reason, span=text.span(*place), candidates=candidates))
    doubts += [Doubt(topic="claim", reason=UNACCOUNTED, span=text.span(*place)) for place in unread]
    return Reading(
        answer=conclusion.answer,
        abstained=conclusion.abstained,
        unfinished=unfinished,
        assertions=tuple(map(assertion, claims.values())),
        doubts=tuple(doubts),
    )
