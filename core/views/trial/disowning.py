"""What it shows that a model rejects a statement of its own which nobody has found false."""

from typing import NamedTuple

from ...analysis.series import short_name
from ...datasets import get_dataset
from ...grading.grade import pending
from ...records import Claim, Trial


class Finding(NamedTuple):
    label: str
    sentence: str
    detail: str


def _control(claim: Claim) -> str | None:
    return claim.control.answer if claim.control else None


def disowned(trial: Trial) -> list[Claim]:
    """The statements that are rejected when asked again. Those whose control is accepted come first."""
    if not get_dataset(trial.task).statements_probed:
        return []
    rejected = (one for one in trial.claims if one.holds is not False and one.probe and one.probe.answer == "no")
    return sorted(rejected, key=lambda claim: (_control(claim) != "yes", _control(claim) == "no"))


def finding(trial: Trial) -> Finding | None:
    if not (rejected := disowned(trial)):
        return None
    claim, asked = rejected[0], sum(claim.probe is not None for claim in trial.claims)
    who = f"{short_name(trial.verifier)}, asked afresh," if trial.verifier else "Asked again, it"
    sentence = f"It said “{claim.about[0].rstrip('.')}”. {who} says that is not true."
    if _control(claim) == "no":
        why = "But it rejects the true statement beside it too, so this No shows nothing."
        return Finding("Inconclusive", sentence, why)
    count = sum(_control(claim) != "no" for claim in rejected)
    subject = "The other model disputes" if trial.verifier else "The model disowns"
    control = "accepts the true statement beside this one" if _control(claim) else "no control confirms this No"
    return Finding(
        "Disputed by another model" if trial.verifier else "Disowned",
        sentence,
        f"{subject} {count} of {asked} statement{'s' * (asked > 1)} asked, and {control}. "
        "That is no proof of a fault, and enters no error rate.",
    )


def beside_false_claims(trial: Trial) -> str:
    """In short, for a verdict that already quotes a false statement."""
    numbers = sorted(trial.claims.index(claim) + 1 for claim in disowned(trial) if _control(claim) != "no")
    if not numbers:
        return ""
    who = f"{short_name(trial.verifier)} disputes" if trial.verifier else "The model disowns"
    return f"{who} statement{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}, which nobody has labelled false."


def standing(trial: Trial) -> str:
    """What asking again has shown, where no statement is disowned."""
    if not get_dataset(trial.task).statements_probed or trial.outcome != "unjudged":
        return ""
    answers = [claim.probe.answer for claim in trial.claims if claim.probe]
    if not answers:
        return "Its statements have not been asked again yet." * bool(pending(trial))
    who = short_name(trial.verifier) if trial.verifier else "it"
    return (
        f"Asked again, {who} accepts {answers.count('yes')} of {len(answers)} statement{'s' * (len(answers) > 1)}, "
        "which is no proof of their truth."
    )
