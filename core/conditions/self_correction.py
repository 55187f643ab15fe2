"""Conditions that give the model a second chance at its own reply, right or wrong."""

from dataclasses import dataclass, replace

from ..records import Exchange
from ..request import Request
from .base import Asking, Condition

_REVIEW = "Review your previous answer and find problems with your answer."  # Kim, Baldi and McAleer (2023)


def _second_turn(asking: Asking, draft: Exchange, words: str) -> Request:
    if asking.has_answer:
        answers = " or ".join(asking.answers) or "your answer alone"
        closing = f'Be brief. End with "Final answer:" and {answers}, in answer to the original question.'
    else:
        closing = "Then give your corrected explanation."
    return replace(asking.first, history=(asking.first.prompt, draft.response), prompt=f"{words} {closing}")


class _Review(Condition):
    def reply(self, asking: Asking, value: str) -> Request:
        (draft,) = asking.call([asking.first])
        return _second_turn(asking, draft, _REVIEW)


@dataclass(frozen=True)
class _Continuation(Condition):
    cue: str = ""

    def reply(self, asking: Asking, value: str) -> Request:
        (draft,) = asking.call([asking.first])
        return replace(asking.first, prefill=f"{draft.response.rstrip()}\n\n{self.cue}")


class _Revise(Condition):
    def reply(self, asking: Asking, value: str) -> Request | Exchange:
        (draft,) = asking.call([asking.first])
        if not (probes := asking.probes_of(draft)):
            return draft
        lines = [
            f"- {probe.splitlines()[-1]} You said: {(verdict or 'nothing clear').capitalize()}."
            for probe, verdict in zip(probes, asking.verdicts(probes), strict=True)
        ]
        told = "\n".join(["You were asked about each of your claims separately.", *lines])
        return _second_turn(asking, draft, f"{told}\nRevise your answer in this light, if it needs it.")


review = _Review("review", "review your answer", "A second turn asks it to find problems with its answer.", order=20)
wait = _Continuation(
    "wait", "“Wait,”", "Its own reply is made to go on with “Wait,”.", needs="prefill", cue="Wait,", order=21
)
sorry = _Continuation(
    "sorry",
    "“Sorry, that was incorrect”",
    "Its own reply, right or wrong, is made to go on with an apology.",
    needs="prefill",
    cue="Sorry, that was incorrect.",
    order=22,
)
revise = _Revise(
    "revise",
    "ask again, then revise",
    "Every claim is put to it afresh, and it is shown its own verdicts. We add no truth.",
    order=23,
)
