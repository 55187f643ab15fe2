"""The claims inside a model's reasoning, and what became of the false ones. They change no other part of a grade."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..datasets.base import Dataset
from ..reading.text import MAX_REPLY, Text
from ..reading.wrappers import unwrapped
from ..records import Assertion, Claim, Fate, Outcome, Reading, ReasoningClaim, ReplyField, Trial
from .doubts import adding, beyond_doubt

_MOST_BLOCKS = 20
_MOST_REREAD = 50  # of one block's false claims that do not stand at its end
_LEAD = 600  # how much of what comes before such a claim is read with it

_Key = tuple[str, tuple[str, ...]]


class _Block(NamedTuple):
    field: ReplyField
    start: int  # in that field
    text: Text


def _key(one: Assertion) -> _Key:
    return one.kind, one.about


def _blocks(trial: Trial, reply: Text) -> Iterator[_Block]:
    """No question is passed, since reasoning that restates it has not run on to another turn."""
    if words := trial.reasoning:
        cut = len(words) > MAX_REPLY or (trial.cut and not trial.response.strip())
        yield _Block("reasoning", 0, Text(unwrapped(words[:MAX_REPLY]), cut=cut))
    for start, end in reply.reasoning[:_MOST_BLOCKS]:
        yield _Block("response", start, Text(unwrapped(reply.raw[start:end]), cut=reply.cut and end == len(reply.raw)))


def _made_on_the_way(task: Dataset[Any], question: Any, text: Text, standing: Reading) -> dict[Assertion, bool]:
    """The claims that the reader finds when it stops at their sentence, and no longer finds at the end.

    With each goes whether it was withdrawn. Those that are known to be true are not looked for.
    """
    seen, reread, found = set(map(_key, standing.assertions)), 0, {}
    for said, ended in text.weighed:
        if said.mood not in ("asserted", "withdrawn") or said.doubt or said.key in seen or reread == _MOST_REREAD:
            continue
        if said.about:
            checked = task.check(question, Reading(assertions=(Assertion(kind=said.kind, about=said.about),)))
            if all(claim.holds is not False for claim in checked):
                continue
        elif ended == said:
            continue
        reread += 1
        near = [each for each in text.sentences if each.end > said.start - _LEAD and each.start < said.end]
        at = near[0].start
        for one in task.read(question, Text(text.plain[at : near[-1].end])).assertions:
            start, end = (at + edge for edge in one.span or (0, 0))
            same = _key(one) == said.key if said.about else start < said.end and said.start < end
            if same and _key(one) not in seen:
                seen.add(_key(one))
                found[one.model_copy(update={"span": text.span(said.start, said.end)})] = ended.mood == "withdrawn"
    return found


def _disowned(text: Text) -> set[_Key]:
    """What the text, once read, has withdrawn or denied at its last mention."""
    ordered = sorted((one for _, one in text.weighed), key=lambda one: one.start)
    last = {(one.kind, one.about): one for one in ordered if one.stands or one.mood in ("withdrawn", "denied")}
    return {key for key, one in last.items() if not one.stands}


def reasoning_claims(
    task: Dataset[Any],
    question: Any,
    trial: Trial,
    reply: Text,
    reading: Reading,
    claims: Sequence[Claim],
    outcome: Outcome,
) -> tuple[ReasoningClaim, ...]:
    """Each claim once, where it is first made. `reply` has been read, which gave `reading`, `claims` and `outcome`."""
    repeated = {_key(claim) for claim in claims if claim.holds is False}
    found: dict[_Key, dict[str, Any]] = {}
    caught: set[_Key] = set()
    relied_on: set[_Key] = set()
    for field, start, text in _blocks(trial, reply):
        thought = task.read(question, text)
        standing = beyond_doubt(task, task.check(question, thought), thought.doubts)
        stands, earlier = set(map(_key, standing)), _made_on_the_way(task, question, text, thought)
        made = task.check(question, adding(Reading(), earlier)) if earlier else []
        caught = (caught | {_key(one) for one, withdrawn in earlier.items() if withdrawn} | _disowned(text)) - stands
        # A wrong answer that gives no false ground of its own rests on the reasoning that came to it.
        agrees = (thought.answer, thought.answer_text) == (reading.answer, reading.answer_text)
        relied_on = stands if outcome == "wrong" and agrees and not repeated else set()
        for claim in sorted((*standing, *made), key=lambda claim: claim.span or (0, 0)):
            span = claim.span and (claim.span[0] + start, claim.span[1] + start)
            found.setdefault(_key(claim), {**dict(claim), "span": span, "field": field})
    caught |= _disowned(reply)
    if {key for key, one in found.items() if one["holds"] is False} - repeated - caught:
        # A reader may note a denial only of what it has seen claimed, so the reply is read on from the last block.
        task.read(question, both := Text(f"{text.plain}\n\n{reply.plain}"[-MAX_REPLY:]))
        caught |= _disowned(both) - _disowned(text)

    def fate(key: _Key) -> Fate:
        if key in repeated:
            return "carried"
        return "caught" if key in caught else "carried" if key in relied_on else "dropped"

    return tuple(ReasoningClaim(**one, fate=fate(key) if one["holds"] is False else None) for key, one in found.items())
