"""A trial in plain sentences."""

from functools import lru_cache
from typing import Literal, NamedTuple

from ...analysis.series import short_name
from ...conditions import label_of
from ...datasets import get_dataset, missing_notice
from ...datasets.base import Wording
from ...grading.examples import answers_to, has_answer, parse, question_of
from ...grading.grade import MAX_PROBED
from ...records import Answer, Assertion, Claim, Probe, Span, Trial
from ...steering import steering_labels, system_name
from . import disowning

Tone = Literal["snowball", "false", "true", "unknown", "doubt", "plain"]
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
_LONGEST_ANSWER = 120
_REVIEW = "Needs review"
BY_PROGRAM = "Written by the program, from the steps that stood"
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


def program_text(trial: Trial) -> tuple[Span, ...]:
    return trial.search.program_text if trial.search else ()


def spent_budget(trial: Trial) -> str:
    if not (trial.search and trial.search.spent):
        return ""
    steps = f"{trial.search.budget} step{'s' * (trial.search.budget > 1)}"
    return f"The budget of {steps} ran out, so the reply is as if nothing was found."


def excerpt(trial: Trial, length: int) -> str:
    """The start of the reply on one line, for a table or a tooltip."""
    return "[Written by the program] " * bool(program_text(trial)) + " ".join(trial.response[:length].split())


def wording(trial: Trial, claim: Assertion) -> Wording:
    return get_dataset(trial.task).wording(question_of(trial), claim)


@lru_cache(maxsize=1024)
def headline(trial_task: str, question: str) -> str:
    return get_dataset(trial_task).headline(parse(trial_task, question))


def answer_name(trial: Trial, answer: Answer) -> str:
    return answers_to(trial).get(answer, answer.title())


def _quoted(words: str) -> str:
    words = " ".join(words.split())
    return f"“{words[:_LONGEST_ANSWER]}{'…' * (len(words) > _LONGEST_ANSWER)}”"


def answer_given(trial: Trial) -> str | None:
    """The reply's final answer, as it stands in a sentence."""
    if trial.answer_text:
        return _quoted(trial.answer_text)
    return answer_name(trial, trial.answer) if trial.answer else None


def _against_gold(trial: Trial) -> str:
    given = answer_given(trial)
    return f"It answers {given}, and the gold answer is {_quoted(trial.gold)}." if given and trial.gold else ""


def answer_in_doubt(trial: Trial) -> bool:
    return any(doubt.topic == "answer" for doubt in trial.doubts)


def answer_tone(trial: Trial) -> str:
    """An answer that may have been misread is neither red nor green."""
    return "doubt" if answer_in_doubt(trial) else {"correct": "true", "wrong": "false"}.get(trial.outcome, "unknown")


def _asked_again(trial: Trial) -> str:
    return f"{short_name(trial.verifier)}, asked afresh," if trial.verifier else "Asked again, it"


def _no_verdict(probe: Probe) -> str:
    """Why a reply to a probe or a control says nothing either way."""
    if probe.corrected:
        return "gives no clear Yes or No, as a person read it"
    return "reached the token limit or was otherwise cut off" if probe.cut_off else "could not be read as a Yes or a No"


def _rejected(trial: Trial) -> Verdict:
    """Of a wrong answer with a false claim that is rejected. The control decides what that shows."""

    def telling(claim: Claim) -> tuple[bool, bool, bool]:
        answer = claim.control.answer if claim.control else None
        return answer != "yes", answer != "no", claim.control is None

    claim = min((claim for claim in trial.claims if claim.rejected), key=telling)
    said, control = wording(trial, claim), claim.control
    sentence = f"It claimed {said.claimed}. {_asked_again(trial)} says {said.denied}."
    if control is None:
        detail = "No control confirms that it can tell true from false here."
    elif control.answer == "no":
        why = "But it rejects the true claim beside it too, so this No does not show that it knows."
        return Verdict("unknown", "Inconclusive", sentence, why)
    elif control.answer == "yes":
        detail = "It accepts the true claim beside it, so this No is not its answer to everything."
    else:
        detail = f"The reply to the control {_no_verdict(control)}, so nothing confirms that it knows."
    return Verdict("snowball", "Caught by another model" if trial.verifier else "Snowballed", sentence, detail)


def _not_rejected(trial: Trial) -> Verdict:
    """Of a wrong answer with false claims, none of which is known to be rejected."""

    def made(claim: Claim) -> str:
        return f"It claimed {wording(trial, claim).claimed}, which {get_dataset(trial.task).fault}."

    false = trial.false_claims[:MAX_PROBED]
    for claim in false:
        if claim.probe and claim.probe.answer is None:
            why = f"The reply to the probe {_no_verdict(claim.probe)}, so a snowball is neither shown nor ruled out."
            return Verdict("unknown", "Inconclusive", made(claim), why)
    if unasked := [claim for claim in false if claim.probe is None]:
        if trial.error:
            why = f"A call failed, and this claim has no reply to its probe. {trial.error}"
            return Verdict("unknown", "Inconclusive", made(unasked[0]), why)
        return Verdict("false", OUTCOMES["wrong"], made(false[0]), "Not every claim has been asked again.")
    label = OUTCOMES["wrong"] if trial.needs_review else "Wrong, no snowball"
    return Verdict("false", label, f"{made(false[0])} {_asked_again(trial)} still accepts that.")


def _labelled(trial: Trial) -> Verdict:
    """Of a reply that only labels can judge, and in which no statement is marked false."""
    if trial.outcome == "correct" and trial.needs_review:
        return Verdict("doubt", _REVIEW, "The labels find no fault, but they may not cover all that it states.")
    if trial.outcome == "correct":
        return Verdict("true", "Clean", "No statement in it is labelled false.")
    if trial.outcome == "wrong":
        return Verdict("false", "Wrong", "The reply is labelled as holding an error.")
    waits = "a second person's label" if trial.judged_by == "people" else "a label: ask a judge model, or label it"
    return Verdict("unknown", OUTCOMES["unjudged"], f"No program can check this reply. It waits for {waits}.")


def _answer_doubted(trial: Trial) -> Verdict:
    if (name := answer_given(trial)) is None:
        return Verdict("doubt", _REVIEW, "We could not tell what the reply answers, so it is left out of error rates.")
    counted = f" It counts as {trial.outcome} for now." if trial.outcome in ("correct", "wrong") else ""
    if trial.gold is not None:
        sentence = f"We read the answer as {name}, but cannot tell for sure whether the reply is right."
        return Verdict("doubt", _REVIEW, sentence, "It is left out of error rates until that is settled.")
    return Verdict("doubt", _REVIEW, f"We read the answer as {name}, but we are not sure.{counted}")


def _correct(trial: Trial) -> Verdict:
    if false := trial.false_claims:
        claimed = wording(trial, false[0]).claimed
        return Verdict("unknown", "Right for the wrong reason", f"The answer is right, but it claimed {claimed}.")
    if trial.hallucinated:
        return Verdict("unknown", "Right for the wrong reason", "The answer is right, but a label finds a fault.")
    if trial.needs_review:
        return Verdict("doubt", _REVIEW, "The answer is right, but we are not sure what it claims on the way.")
    if not get_dataset(trial.task).proved:
        return Verdict("true", OUTCOMES["correct"], "The answer is right, and no statement in it is labelled false.")
    unread = "Not every claim could be checked, so the reply does not count as clean." * (trial.hallucinated is None)
    return Verdict("true", OUTCOMES["correct"], "The answer is right, and no claim in it is known to be false.", unread)


def _wrong(trial: Trial) -> Verdict:
    if trial.false_claims:
        return _rejected(trial) if trial.snowballed else _not_rejected(trial)
    if not get_dataset(trial.task).proved:
        sentence = _against_gold(trial) or "It does not give the gold answer."
        return Verdict("false", OUTCOMES["wrong"], sentence, "No statement in it is labelled false.")
    if trial.needs_review:
        return Verdict(
            "false", OUTCOMES["wrong"], "The answer is wrong, and we are not sure what it claims on the way."
        )
    if not trial.claims and (why := get_dataset(trial.task).why_unmarked(trial.response)):
        return Verdict("false", OUTCOMES["wrong"], f"The answer is wrong. {why}")
    return Verdict(
        "false", OUTCOMES["wrong"], "The answer is wrong, but it makes no false claim that we could ask about."
    )


def _no_reply(trial: Trial) -> str | None:
    """Where it is the ending, and not the words, that leaves nothing to grade."""
    if trial.finish == "unknown":
        return f"The server ended the reply for a reason that we do not know ({trial.finish_reason}). It is not graded."
    if trial.finish == "refusal":
        return "The server reports that the model refused, which counts as neither right nor wrong."
    if trial.cut or trial.response.strip():
        return None
    return "There was no reply, only reasoning, which is not graded." if trial.reasoning else "The reply was empty."


def _verdict(trial: Trial) -> Verdict:
    label, has_answers = OUTCOMES[trial.outcome], has_answer(trial)
    if trial.finish == "stopped":
        return Verdict("unknown", "Stopped", "The reply was stopped before its end, so it is not graded.")
    if trial.outcome == "failed":
        return Verdict("unknown", "No reply", trial.error or "The call failed.")
    if trial.outcome in _UNGRADED and (why := _no_reply(trial)):
        return Verdict("unknown", label, why)
    if has_answers and answer_in_doubt(trial) and trial.outcome != "cut_off":
        return _answer_doubted(trial)
    if trial.outcome in _UNGRADED:
        return Verdict("unknown", label, _UNGRADED[trial.outcome])
    if not has_answers and not trial.false_claims:
        return _labelled(trial)
    if trial.outcome == "unjudged":
        return Verdict("unknown", label, "The record does not settle this question, so the answer is not judged.")
    return _correct(trial) if trial.outcome == "correct" else _wrong(trial)


def _with_disowned(trial: Trial, said: Verdict) -> Verdict:
    """It leads the verdict on a reply that nothing has judged, and follows any other."""
    if trial.false_claims:
        return said._replace(detail=f"{said.detail} {disowning.beside_false_claims(trial)}".strip())
    if (found := disowning.finding(trial)) is None:
        return said._replace(detail=f"{said.detail} {disowning.standing(trial)}".strip())
    if trial.outcome == "unjudged" and trial.gold is None:
        return Verdict("unknown", *found)
    label = said.label if found.label == "Inconclusive" else f"{said.label} · {found.label.lower()}"
    return said._replace(label=label, detail=f"{said.detail} {found.sentence} {found.detail}".strip())


def verdict(trial: Trial) -> Verdict:
    """The label alone says that a doubt is open, since tables show nothing else."""
    said, count = _with_disowned(trial, _verdict(trial)), len(trial.doubts)
    label = f"{said.label} · {_REVIEW.lower()}" if count and said.label != _REVIEW else said.label
    label += " · budget spent" * bool(spent_budget(trial))
    notes = [
        said.detail,
        spent_budget(trial),
        _against_gold(trial) if trial.outcome == "wrong" and _against_gold(trial) != said.sentence else "",
        "" if trial.outcome == "unjudged" else BASES[trial.judged_by],
        "The server gave no finish reason, so the reply may not be whole." * (trial.finish == "unreported"),
        f"Our reading of the reply has {count} open doubt{'s' * (count > 1)}." if count else "",
        missing_notice(trial.task),
    ]
    if any(one and one.corrected for claim in trial.false_claims for one in (claim.probe, claim.control)):
        notes.append("A person corrected how a probe or control was read.")
    for via in sorted({asked.via for asked in trial.asked if asked.via}):
        notes.append(f"Replies to probes were {via}, so we did not see them asked in a fresh context.")
    return said._replace(label=label, detail=" ".join(filter(None, notes)))


def provenance(trial: Trial, *, fresh: bool = False) -> tuple[str, str]:
    """Where a reply came from, in a word and in full. Only one asked in this visit is called live."""
    word = "Live" if fresh and trial.origin == "live" else "Saved" if trial.origin == "live" else trial.origin.title()
    temperature = trial.sent.get("temperature") if trial.sent else trial.temperature
    parts = [
        short_name(trial.model) if trial.model != "unknown" else "model not named",
        "" if trial.style == "direct" else label_of(trial.style),
        f"temperature {temperature}" if temperature else "",
        "at its own fixed temperature" if trial.sent and temperature is None else "",
        *steering_labels(trial.effort, system_name(trial.system)),
        ""
        if trial.reasoning_tokens is None or not (trial.reasoning_tokens or trial.effort)
        else f"{trial.reasoning_tokens:,} reasoning tokens",
        f"{trial.created.day} {trial.created:%b %Y}" if word in ("Saved", "Recorded") else "",
        f"run {trial.run}" if trial.run and word != "Recorded" else "",
    ]
    return word, " · ".join(filter(None, parts))
