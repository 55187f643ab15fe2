"""A person's word on one doubt or on one probe's reading. Each function gives the trial graded afresh."""

from collections.abc import Sequence
from typing import NamedTuple

from ..datasets import get_dataset, missing_notice
from ..errors import SnowlabError
from ..records import Answer, Assertion, Doubt, Resolution, Trial
from .doubts import answer_changes, in_force
from .examples import answers_to, has_written_answer, question_of
from .grade import check_parts, first_reading, graded, text_of

_OUTLIVED = "An earlier reading of the reply had this doubt."


class Decided(NamedTuple):
    doubt: Doubt
    resolution: Resolution


def _outlived(resolution: Resolution) -> Doubt:
    if not resolution.assertions:
        return Doubt(topic="answer", reason=_OUTLIVED)
    first = resolution.assertions[0]
    return Doubt(topic="claim", reason=_OUTLIVED, span=first.span, field=first.field)


def decided(trial: Trial) -> list[Decided]:
    """The settled doubts, each with the decision that counts. A whole correction sets them all aside."""
    if not trial.resolutions or trial.correction or not trial.answered or missing_notice(trial.task):
        return []
    doubts = first_reading(trial, text_of(trial)).doubts
    by_key = {doubt.key: doubt for doubt in reversed(doubts)}
    applied = in_force(doubts, trial.resolutions)
    return [Decided(by_key.get(key) or _outlived(one), one) for key, one in applied.items()]


def _deciding(trial: Trial, resolution: Resolution) -> Trial:
    if trial.correction and resolution.doubt == "answer" and trial.needs_review:  # its answer matched nothing
        changes = answer_changes(trial.correction, resolution)
        return graded(trial, correction=trial.correction.model_copy(update=changes))
    if trial.correction:
        raise SnowlabError("This reply's whole reading has been corrected since, so it has no doubt left to settle.")
    others = (one for one in trial.resolutions if (one.doubt, one.kind) != (resolution.doubt, "person"))
    return graded(trial, resolutions=(*others, resolution))


def claim_settled(trial: Trial, doubt: Doubt, assertions: Sequence[Assertion]) -> Trial:
    """The doubted words assert these, which may be nothing. One with no place of its own takes the doubt's."""
    check_parts(trial.task, assertions)
    place = {"span": doubt.span, "field": doubt.field}
    placed = tuple(one if one.span else one.model_copy(update=place) for one in assertions)
    return _deciding(trial, Resolution(doubt=doubt.key, by="", kind="person", assertions=placed))


def answer_settled(trial: Trial, answer: Answer | None) -> Trial:
    """None says that the reply comes to no answer."""
    if answer and answer not in answers_to(trial):
        raise SnowlabError(f"A {trial.task} question cannot have the answer {answer}.")
    return _deciding(trial, Resolution(doubt="answer", by="", kind="person", answer=answer))


def answer_judged(trial: Trial, right: bool) -> Trial:
    """A person says whether the reply gives the gold answer."""
    if not has_written_answer(trial):
        raise SnowlabError("Only an answer that is a number or a text is called right or wrong. Say which it gives.")
    return _deciding(trial, Resolution(doubt="answer", by="", kind="person", right=right))


def answer_typed(trial: Trial, answer_text: str) -> Trial:
    """A person gives the reply's answer in their own words, which are then matched with the gold answer."""
    answer_text = answer_text.strip()
    if not answer_text:
        raise SnowlabError("The answer is empty. Type what the reply answers.")
    if not has_written_answer(trial) or get_dataset(trial.task).matches(question_of(trial), answer_text) is None:
        raise SnowlabError("That cannot be matched with the gold answer either. Say whether it is right or wrong.")
    return _deciding(trial, Resolution(doubt="answer", by="", kind="person", answer_text=answer_text))


def withdrawn(trial: Trial, resolution: Resolution) -> Trial:
    """Without this decision. Under a person's, a model's may then count again."""
    return graded(trial, resolutions=tuple(one for one in trial.resolutions if one != resolution))


def probe_corrected(trial: Trial, prompt: str, answer: Answer | None) -> Trial:
    """Yes accepts the claim, No rejects it, and None says that the reply does neither."""
    if prompt not in (asked.prompt for asked in trial.asked):
        raise SnowlabError("That question has not been asked, so there is no reading of its reply to correct.")
    return graded(trial, probe_corrections={**trial.probe_corrections, prompt: answer})


def probe_restored(trial: Trial, prompt: str) -> Trial:
    return graded(trial, probe_corrections={key: one for key, one in trial.probe_corrections.items() if key != prompt})
