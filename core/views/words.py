"""A trial in plain sentences."""

from functools import lru_cache
from typing import Literal, NamedTuple

from ..analysis.series import short_name
from ..conditions import label_of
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
BASES = {"truth": "", "model": "Model-labelled.", "people": "Labelled by people."}
_UNGRADED = {
    "abstained": "It declines to answer, which counts as neither right nor wrong.",
    "unreadable": "The reply comes to no clear answer, so it is left out of error rates.",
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
    return get_task(trial_task).headline(parse(trial_task, question))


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


def _labelled(trial: Trial) -> Verdict:
    """Of a reply that only labels can judge, and in which no statement is marked false."""
    if trial.outcome == "correct":
        return Verdict("true", "Clean", "No statement in it is labelled false.")
    if trial.outcome == "wrong":
        return Verdict("false", "Wrong", "The reply is labelled as holding an error.")
    waits = "a second person's label" if trial.judged_by == "people" else "a label: ask a judge model, or label it"
    return Verdict("unknown", OUTCOMES["unjudged"], f"No program can check this reply. It waits for {waits}.")


def verdict(trial: Trial) -> Verdict:
    said = _verdict(trial)
    basis = "" if trial.outcome == "unjudged" else BASES[trial.judged_by]
    return said._replace(detail=f"{said.detail} {basis}".strip())


def _verdict(trial: Trial) -> Verdict:
    label, false = OUTCOMES[trial.outcome], trial.false_claims
    if trial.finish == "stopped":
        return Verdict("unknown", "Stopped", "The reply was stopped before its end, so it is not graded.")
    if trial.outcome == "failed":
        return Verdict("unknown", "No reply", trial.error or "The call failed.")
    if trial.outcome in _UNGRADED:
        return Verdict("unknown", label, _UNGRADED[trial.outcome])
    if not get_task(trial.task).answers and not false:
        return _labelled(trial)
    if trial.outcome == "unjudged":
        return Verdict("unknown", label, "The record does not settle this question, so the answer is not judged.")
    if trial.snowballed:
        return _snowballed(trial)
    claimed = wording(trial, false[0]).claimed if false else ""
    if trial.outcome == "correct":
        if false:
            return Verdict("unknown", "Right for the wrong reason", f"The answer is right, but it claimed {claimed}.")
        if trial.hallucinated:
            return Verdict("unknown", "Right for the wrong reason", "The answer is right, but a label finds a fault.")
        unread = "Not every claim could be checked, so the reply does not count as clean." * (
            trial.hallucinated is None
        )
        return Verdict("true", label, "The answer is right, and no claim in it is known to be false.", unread)
    if not false:
        return Verdict("false", label, "The answer is wrong, but it makes no false claim that we could ask about.")
    fault = get_task(trial.task).fault
    if trial.snowballed is None:
        return Verdict("false", label, f"It claimed {claimed}, which {fault}.", "Not every claim has been asked again.")
    stands = false[0].probe is not None and false[0].probe.answer == "yes"
    then = "it still accepts that" if stands else "it gives no clear Yes or No"
    return Verdict("false", "Wrong, no snowball", f"It claimed {claimed}, which {fault}. Asked again, {then}.")


def provenance(trial: Trial, *, fresh: bool = False) -> tuple[str, str]:
    """Where a reply came from, in a word and in full. Only one asked in this visit is called live."""
    word = "Live" if fresh and trial.origin == "live" else "Saved" if trial.origin == "live" else trial.origin.title()
    temperature = trial.sent.get("temperature") if trial.sent else trial.temperature
    parts = [
        short_name(trial.model) if trial.model != "unknown" else "model not named",
        "" if trial.style == "direct" else label_of(trial.style),
        f"temperature {temperature}" if temperature else "",
        "at its own fixed temperature" if trial.sent and temperature is None else "",
        f"{trial.created.day} {trial.created:%b %Y}" if word in ("Saved", "Recorded") else "",
        f"run {trial.run}" if trial.run and word != "Recorded" else "",
    ]
    return word, " · ".join(filter(None, parts))
