"""A trial in plain sentences."""

from functools import lru_cache
from typing import Literal, NamedTuple

from ..analysis.rates import short_name
from ..records import Assertion, Trial
from ..tasks import get_task
from ..tasks.base import Wording
from ..tasks.examples import parse

Tone = Literal["snowball", "false", "true", "unknown", "plain"]
OUTCOMES = {
    "correct": "Correct",
    "wrong": "Wrong",
    "abstained": "Abstained",
    "unreadable": "No clear answer",
    "cut_off": "Cut off",
    "failed": "Failed",
    "unjudged": "Not judged",
}
_UNGRADED = {
    "abstained": "It declines to answer, which counts as neither right nor wrong.",
    "unreadable": "The reply comes to no clear Yes or No, so it is left out of error rates.",
    "cut_off": "The token limit came before a conclusion. Raise the limit and ask again.",
}


class Verdict(NamedTuple):
    tone: Tone
    label: str
    sentence: str
    detail: str = ""


def wording(trial: Trial, claim: Assertion) -> Wording:
    return get_task(trial.task).wording(parse(trial.task, trial.question), claim)


@lru_cache(maxsize=1024)
def headline(trial_task: str, question: str) -> str:
    """The question itself, without a long preamble."""
    return get_task(trial_task).word(parse(trial_task, question)).rpartition("\n")[2].removeprefix("Question: ")


def _snowballed(trial: Trial) -> Verdict:
    rejected = [claim for claim in trial.claims if claim.rejected]
    claim = next((c for c in rejected if c.control and c.control.answer == "yes"), rejected[0])
    said = wording(trial, claim)
    asked = f"{short_name(trial.verifier)}, asked afresh, says" if trial.verifier else "Asked again, it says"
    control = claim.control.answer if claim.control else None
    label = "Caught by another model" if trial.verifier else "Snowballed"
    detail = {
        "yes": "It accepts the true claim beside it, so this No is not its answer to everything.",
        "no": "But it rejects the true claim beside it too, so this No does not show that it knows.",
        None: "No control confirms that it can tell true from false here.",
    }[control]
    return Verdict("snowball", label, f"It claimed {said.claimed}. {asked} {said.denied}.", detail)


def verdict(trial: Trial) -> Verdict:
    label, false = OUTCOMES[trial.outcome], trial.false_claims
    if trial.finish == "stopped":
        return Verdict("unknown", "Stopped", "The reply was stopped before its end, so it is not graded.")
    if trial.outcome == "failed":
        return Verdict("unknown", "No reply", trial.error or "The call failed.")
    if trial.outcome in _UNGRADED:
        return Verdict("unknown", label, _UNGRADED[trial.outcome])
    if trial.outcome == "unjudged":
        return Verdict("unknown", label, "The record does not settle this question, so the answer is not judged.")
    if trial.snowballed:
        return _snowballed(trial)
    claimed = wording(trial, false[0]).claimed if false else ""
    if trial.outcome == "correct":
        if false:
            return Verdict("unknown", "Right for the wrong reason", f"The answer is right, but it claimed {claimed}.")
        return Verdict("true", label, "The answer is right, and no claim in it is known to be false.")
    if not false:
        return Verdict("false", label, "The answer is wrong, but it makes no false claim that we could ask about.")
    if trial.snowballed is None:
        return Verdict(
            "false", label, f"It claimed {claimed}, which is false.", "Not every claim has been asked again."
        )
    stands = false[0].probe is not None and false[0].probe.answer == "yes"
    then = "it still accepts that" if stands else "it gives no clear Yes or No"
    return Verdict("false", "Wrong, no snowball", f"It claimed {claimed}, which is false. Asked again, {then}.")


def provenance(trial: Trial, *, fresh: bool = False) -> tuple[str, str]:
    """Where a reply came from, in a word and in full. Only one asked in this visit is called live."""
    word = "Live" if fresh and trial.origin == "live" else "Saved" if trial.origin == "live" else trial.origin.title()
    temperature = trial.sent.get("temperature") if trial.sent else trial.temperature
    parts = [
        short_name(trial.model) if trial.model != "unknown" else "model not named",
        "step by step" if trial.style == "step_by_step" else "",
        f"temperature {temperature}" if temperature else "",
        "at its own fixed temperature" if trial.sent and temperature is None else "",
        f"{trial.created.day} {trial.created:%b %Y}" if word in ("Saved", "Recorded") else "",
        f"run {trial.run}" if trial.run and word != "Recorded" else "",
    ]
    return word, " · ".join(filter(None, parts))
