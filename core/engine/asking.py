"""What a condition is handed: the question, a way to call the model, and its own words read back. Never the truth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import ModuleType

from ..conditions.search import Guard
from ..datasets import get_dataset
from ..grading.examples import answers_to, has_answer, has_written_answer, question_of
from ..grading.grade import MAX_PROBED, first_reading, read_probe, text_of
from ..reading.stance import is_settled
from ..reading.text import Text
from ..records import Answer, Claim, Exchange, Probe, Reading, Search, Trial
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
    steerable: bool = False
    _keep: Callable[[Search], None] | None = None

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
        return [self.verdict_of(reply).answer for reply in self.call([self.probe_request(probe) for probe in probes])]

    def probe_request(self, probe: str) -> Request:
        return Request(probe, max_tokens=self._probe_tokens, settled=is_settled)

    def verdict_of(self, reply: Exchange) -> Probe:
        return read_probe(self._trial, reply)

    def words_of(self, reply: Exchange) -> str:
        if reply.prefill:
            return reply.response.removeprefix(reply.prefill)
        return Text(reply.response, reply.prompt, cut=reply.cut).plain

    @property
    def _step_module(self) -> ModuleType:
        module = get_dataset(self._trial.task).module("guard")
        assert module, "new_trial refuses a task that has no step"
        return module

    def search(self, guard: Guard) -> Sequence[str]:
        return list(self._step_module.search(question_of(self._trial), guard))

    def reply_from(self, found: Sequence[str]) -> str:
        return str(self._step_module.reply(question_of(self._trial), found))

    def keep(self, search: Search) -> None:
        if self._keep:
            self._keep(search)
