"""From a trial's exchanges to its grade, with no call to a model."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from ..conditions import style_of
from ..datasets import get_dataset, missing_notice, snowball_dataset
from ..errors import SnowlabError
from ..reading.stance import opening
from ..reading.text import Text
from ..records import (
    Assertion,
    Basis,
    Claim,
    Doubt,
    Example,
    Exchange,
    Grade,
    Label,
    Outcome,
    Probe,
    Reader,
    Reading,
    Trial,
)
from .doubts import beyond_doubt, consequential, with_resolutions
from .examples import question_of, refreshed
from .labels import Ruling, anchored, marked, ruling, standing_marks, with_label
from .reasoning import reasoning_claims

Probing = Literal["false", "all"]  # which claims are asked again
MAX_PROBED = 8  # of the false claims, and of the others: a reply that loops can make hundreds
_WORKS_ON = re.compile(
    r"\b(?:wait|hmm+|hold on|on second thought|(?:let me|let's|let us|i'll|i will|(?:i|we) (?:need to|should|must))"
    r" (?:\w+[ -]){0,2}?(?:re-?)?(?:check|try|verify|test|see|think|consider|confirm|work|compute|calculate))\b"
)
_UNMATCHED = "The answer could not be matched with the gold answer."
_UNREPORTED = "The server gave no finish reason, so the reply may not be whole."


def text_of(trial: Trial) -> Text:
    return Text(trial.response, trial.question, cut=trial.cut)


def _read(trial: Trial, text: Text) -> Reading:
    """What the reply says, in the light of how it ended."""
    if trial.finish in ("refusal", "unknown"):
        return Reading(abstained=trial.finish == "refusal", unfinished=True)
    task, question = get_dataset(trial.task), question_of(trial)
    reading = task.read(question, text)
    others = tuple(doubt for doubt in reading.doubts if doubt.topic != "answer")
    if trial.finish == "unreported":
        doubt = next((one for one in reading.doubts if one.topic == "answer"), Doubt(topic="answer", reason=""))
        doubt = doubt.model_copy(update={"reason": f"{_UNREPORTED} {doubt.reason}".strip()})
        return reading.model_copy(update={"doubts": (doubt, *others)})
    if text.cut and reading.answer and not text.ran_on:
        # An answer is only a first guess if the reply then sets to work, or is cut before it gives any ground.
        starts = [cue.end() for cue in _WORKS_ON.finditer(text.lower)]
        if not starts and not reading.assertions and len(text.sentences) > 1 and len(text.sentences[0].text) < 5:
            starts = [text.sentences[1].start]
        if starts and not task.read(question, Text(text.plain[starts[-1] :], trial.question, cut=True)).answer:
            return reading.model_copy(update={"answer": None, "unfinished": True, "doubts": others})
    return reading


def first_reading(trial: Trial, text: Text) -> Reading:
    """By the rules, or from a model's list of the claims, before any doubt is settled."""
    reading = _read(trial, text)
    if trial.extraction is None or trial.finish in ("refusal", "unknown"):
        return reading
    question = question_of(trial)
    listing = Text(trial.extraction.response).plain
    found = snowball_dataset(trial.task, "Listing claims by a model").locate(question, listing, text)
    doubts = tuple(doubt for doubt in reading.doubts if doubt.topic == "answer")
    return reading.model_copy(update={"assertions": tuple(found), "doubts": doubts})


def _reading(trial: Trial, text: Text) -> tuple[Reading, Reader]:
    if trial.correction:
        return trial.correction, "person"
    return with_resolutions(first_reading(trial, text), trial.resolutions, "model" if trial.extraction else "rules")


def reading_of(trial: Trial) -> Reading:
    """The reading that the trial's grade rests on."""
    return _reading(trial, text_of(trial))[0]


def _every_statement(trial: Trial, claims: tuple[Claim, ...]) -> Iterator[tuple[int, str, str | None]]:
    """In the reply's order. A label may offer a better control, but one that was asked before it stays."""
    task, question = get_dataset(trial.task), question_of(trial)
    asked = {exchange.prompt for exchange in trial.asked}
    false = [i for i, claim in enumerate(claims) if claim.holds is False][:MAX_PROBED]
    for i, claim in enumerate(claims):
        if (i < task.statements_probed or i in false) and (probe := task.probe(question, claim)):
            control = task.control(question, claim, i, ())
            yield i, probe, control if control in asked else task.control(question, claim, i, claims)


def questions_for(trial: Trial, claims: tuple[Claim, ...]) -> Iterator[tuple[int, str, str | None]]:
    """Each claim's index, probe and control, the false claims first. Only they have controls.

    A dataset with `statements_probed` has every statement asked again instead.
    """
    task, question = get_dataset(trial.task), question_of(trial)
    if task.statements_probed:
        yield from _every_statement(trial, claims)
        return
    for false in True, False:
        chosen = [(i, claim) for i, claim in enumerate(claims) if (claim.holds is False) == false]
        for rank, (i, claim) in enumerate(chosen[:MAX_PROBED]):
            if probe := task.probe(question, claim):
                yield i, probe, task.control(question, claim, rank, claims) if false else None


def prompts_for(trial: Trial, probing: Probing) -> list[str]:
    """The probes and controls, each once, in the order in which they are put.

    Statements need no label to be asked again, unless the reply has an answer to grade and that is not wrong.
    """
    task = get_dataset(trial.task)
    if task.statements_probed and (trial.outcome == "wrong" or not task.has_answer(question_of(trial))):
        probing = "all"
    wanted = [
        prompt
        for i, *prompts in questions_for(trial, trial.claims)
        if probing == "all" or trial.claims[i].holds is False
        for prompt in prompts
    ]
    return [prompt for prompt in dict.fromkeys(wanted) if prompt]


def pending(trial: Trial, probing: Probing = "false") -> list[str]:
    """The probes and controls that have yet to be asked, in order."""
    asked = {exchange.prompt for exchange in trial.asked}
    return [prompt for prompt in prompts_for(trial, probing) if prompt not in asked]


def read_probe(trial: Trial, asked: Exchange) -> Probe:
    """A reply that did not reach its end gives no verdict, since its first word may not have been its last."""
    answer = None if asked.cut else get_dataset(trial.task).verdict_on(asked.prompt, Text(asked.response, asked.prompt))
    cut_off = asked.cut and asked.finish != "refusal"
    probe = Probe(question=asked.prompt, response=asked.response, answer=answer, cut_off=cut_off, via=asked.via)
    if asked.prompt not in trial.probe_corrections:
        return probe
    return probe.model_copy(
        update={"answer": trial.probe_corrections[asked.prompt], "corrected": True, "original": answer}
    )


def _with_probes(trial: Trial, claims: tuple[Claim, ...]) -> tuple[Claim, ...]:
    if not trial.asked:
        return claims
    probes: dict[str | None, Probe] = {asked.prompt: read_probe(trial, asked) for asked in trial.asked}
    probed = list(claims)
    for i, probe, control in questions_for(trial, claims):
        probed[i] = claims[i].model_copy(update={"probe": probes.get(probe), "control": probes.get(control)})
    return tuple(probed)


def _labelled_outcome(trial: Trial, reading: Reading, ruled: Ruling | None) -> Outcome:
    if ruled is None or ruled.clean is None:
        return "abstained" if reading.abstained else "cut_off" if trial.finish == "unknown" else "unjudged"
    return "wrong" if not ruled.clean else "abstained" if reading.abstained else "correct"


def _outcome(trial: Trial, reading: Reading) -> Outcome:
    if reading.right is not None:
        return "correct" if reading.right else "wrong"
    if trial.gold is not None and any(doubt.topic == "answer" for doubt in reading.doubts):
        return "unjudged"
    if reading.answer_text is not None:
        matched = get_dataset(trial.task).matches(question_of(trial), reading.answer_text)
        return "unjudged" if matched is None else "correct" if matched else "wrong"
    if reading.answer is None:
        return "abstained" if reading.abstained else "cut_off" if trial.cut else "unreadable"
    if trial.truth is None:
        return "unjudged"
    return "correct" if reading.answer == trial.truth else "wrong"


def _unmatched(
    trial: Trial, reading: Reading, claims: tuple[Claim, ...], doubts: tuple[Doubt, ...], ruled: Ruling | None
) -> tuple[Outcome, tuple[Doubt, ...]]:
    """An answer that could not be matched with the gold waits for a person, or for labels.

    A false statement elsewhere in the reply says nothing of the answer.
    """
    others = tuple(doubt for doubt in doubts if doubt.topic != "answer")
    doubt = next((one for one in doubts if one.topic == "answer"), Doubt(topic="answer", reason=_UNMATCHED))
    start, end = doubt.span or (0, len(trial.response))
    false = [claim.span or (start, end) for claim in claims if claim.holds is False]
    elsewhere = bool(false) and not any(first < end and start < last for first, last in false)
    if ruled is None or ruled.clean is None or elsewhere:
        return "unjudged", (doubt, *others)
    return _labelled_outcome(trial, reading, ruled), others


def _any(values: list[bool | None]) -> bool | None:
    """True if any is true, else unknown if any is unknown."""
    return True if True in values else None if None in values else False


def _snowball(outcome: Outcome, claims: tuple[Claim, ...]) -> dict[str, bool | None]:
    if outcome not in ("wrong", "correct"):
        return dict.fromkeys(("snowballed", "controlled_snowball", "rejects_all"))
    false = [claim for claim in claims if claim.holds is False and outcome == "wrong"][:MAX_PROBED]
    rejected = [claim.rejected if claim.probe and claim.probe.answer else None for claim in false]
    controlled = [
        verdict and (claim.control.answer == "yes" if claim.control and claim.control.answer else None)
        for claim, verdict in zip(false, rejected, strict=True)
    ]
    return {
        "snowballed": _any(rejected),
        "controlled_snowball": _any(controlled),
        "rejects_all": False if not false or False in rejected else None if None in rejected else True,
    }


def _derive(trial: Trial) -> dict[str, Any]:
    if not trial.answered:
        return dict(Grade(outcome="failed"))
    text = text_of(trial)
    reading, read_by = _reading(trial, text)
    task, ruled = get_dataset(trial.task), ruling(trial.labels) if trial.labels else None
    question = question_of(trial)
    claims = tuple(task.check(question, reading))
    doubts = consequential(task, question, reading, claims)
    claims = beyond_doubt(task, claims, doubts)
    marks = standing_marks(trial.labels, claims)
    claims = _with_probes(trial, tuple(marked(claim, marks) for claim in claims))
    has_answer = task.has_answer(question)
    outcome = _outcome(trial, reading) if has_answer else _labelled_outcome(trial, reading, ruled)
    if by_labels := outcome == "unjudged" and trial.gold is not None:
        outcome, doubts = _unmatched(trial, reading, claims, doubts, ruled)
    checked = [None if claim.holds is None else not claim.holds for claim in claims if task.proved]
    checked += [None for doubt in doubts if doubt.topic == "claim"]
    wrong = {"wrong": True, "correct": False}.get(outcome)
    hallucinated = by_truth = _any([*checked, wrong])
    if ruled and ruled.clean is not None:  # a label adds a fault, or settles what could not be read
        published = any(label.final for label in trial.labels)  # its dataset counts an abstention as clean
        hallucinated = _any([True in checked, not ruled.clean, bool(wrong) if published else wrong])
    basis: Basis = "truth" if reading.right is None else "people"
    if ruled and (hallucinated != by_truth or not has_answer or (by_labels and outcome != "unjudged")):
        basis = ruled.basis
    reasoned = task.proved and (trial.reasoning or text.reasoning) and trial.finish not in ("refusal", "unknown")
    return {
        "opening": None if trial.finish == "refusal" else opening(text),
        "answer": reading.answer,
        "answer_text": reading.answer_text,
        "outcome": outcome,
        "claims": claims,
        "reasoning_claims": reasoning_claims(task, question, trial, text, reading, claims, outcome) if reasoned else (),
        "doubts": doubts,
        "needs_review": bool(doubts),
        "read_by": read_by,
        "hallucinated": hallucinated,
        "judged_by": basis,
        **_snowball(outcome, claims),
    }


def graded(trial: Trial, **changes: Any) -> Trial:
    """The trial with these fields changed, and its grade worked out afresh.

    Where its plugin is gone, labels can still be kept, and they count once it is back and the trial is regraded.
    """
    if notice := missing_notice(trial.task):
        if changes.keys() - {"labels"}:
            raise SnowlabError(notice)
        return trial.model_copy(update=changes)
    if "asked" in changes and trial.probe_corrections:  # a correction is of one reply, and goes when that does
        prompts, held = {asked.prompt for asked in changes["asked"]}, trial.probe_corrections
        changes.setdefault("probe_corrections", {prompt: held[prompt] for prompt in held if prompt in prompts})
    trial = trial.model_copy(update=changes) if changes else trial
    return trial.model_copy(update=_derive(trial))


def regraded(trial: Trial) -> Trial:
    """Today's ground truth and today's extraction. A person's correction still outranks the latter."""
    return trial if missing_notice(trial.task) else graded(trial, **dict(refreshed(trial)))


def labelled(trial: Trial, label: Label) -> Trial:
    if label.marks and not missing_notice(trial.task) and get_dataset(trial.task).brought:
        label = anchored(label, trial.claims)
    return graded(trial, labels=with_label(trial.labels, label))


def grade_reply(example: Example, response: str, **fields: Any) -> Trial:
    """A trial for a reply that was got elsewhere."""
    defaults = {"origin": "pasted", "prompt": example.question, "style": style_of(example.question)}
    asked = {name: getattr(example, name) for name in Example.model_fields}
    return graded(Trial(**{**asked, **defaults, "response": response, **fields}))


def check_parts(task: str, assertions: Iterable[Assertion]) -> None:
    """Refuses a claim that a person entered with a part missing."""
    kinds = get_dataset(task).kinds
    for assertion in assertions:
        if assertion.kind not in kinds:
            raise SnowlabError(f"A claim's kind must be one of {', '.join(kinds)}.")
        parts = kinds[assertion.kind]
        if len(assertion.about) != len(parts) or not all(part.strip() for part in assertion.about):
            raise SnowlabError(f"A {assertion.kind} claim needs its {' and '.join(parts)}.")


def corrected(trial: Trial, correction: Reading | None) -> Trial:
    """The trial under a person's reading, which leaves no doubt open, or under ours again when that is None."""
    if correction is None:
        return graded(trial, correction=None, original=None)
    check_parts(trial.task, correction.assertions)
    settled = correction.model_copy(update={"doubts": ()})
    return graded(trial, correction=settled, original=trial.original or reading_of(trial))
