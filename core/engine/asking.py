"""What a condition is handed: the question, a way to call the model, and its own words read back. Never the truth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..datasets import get_dataset
from ..grading.examples import answers_to, has_answer, has_written_answer, question_of
from ..grading.grade import MAX_PROBED, first_reading, read_probe, text_of
from ..reading.stance import is_settled
from ..records import Answer, Claim, Exchange, Reading, Trial
from ..request import Request


def reading_of_reply(trial: Trial, reply: Exchange) -> Reading:
    replied = trial.model_copy(update={**dict(reply), "extraction": None})
    return first_reading(replied, text_of(replied))


def vote_of(trial: Trial, reply: Exchange) -> str | None:
    if not has_written_answer(trial):
        return reading_of_reply(trial, reply).answer
    text = text_of(trial.model_copy(update=dict(reply)))
    return get_dataset(trial.task).ballot(question_of(trial), text)


@dataclass(frozen=True)
class TrialAsking:
    _trial: Trial
    first: Request
    _calls: Callable[[Sequence[Request]], list[Exchange]]
    _probe_tokens: int | None

    @property
    def answers(self) -> list[str]:
        return list(answers_to(self._trial).values())

    @property
    def has_answer(self) -> bool:
        return has_answer(self._trial)

    def call(self, requests: Sequence[Request]) -> list[Exchange]:
        return self._calls(requests)

    def answer_of(self, reply: Exchange) -> str | None:
        return vote_of(self._trial, reply)

    def probes_of(self, reply: Exchange) -> list[str]:
        """The claims go unchecked, so that which ones are asked gives no hint of which are false."""
        dataset, question = get_dataset(self._trial.task), question_of(self._trial)
        claims = (Claim(**dict(said), holds=None, proof="") for said in reading_of_reply(self._trial, reply).assertions)
        return list(dict.fromkeys(filter(None, (dataset.probe(question, claim) for claim in claims))))[:MAX_PROBED]

    def verdicts(self, probes: Sequence[str]) -> list[Answer | None]:
        replies = self.call([Request(probe, max_tokens=self._probe_tokens, settled=is_settled) for probe in probes])
        return [read_probe(self._trial, reply).answer for reply in replies]
