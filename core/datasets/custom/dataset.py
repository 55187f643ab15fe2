"""Any question. Its statements have no proof, so labels judge them. A gold answer, where one is given, grades it."""

from collections.abc import Mapping, Sequence

from ...errors import SnowlabError
from ...reading.passages import Reference
from ...reading.standalone import read_standalone
from ...reading.text import Text
from ...records import Answer, Claim, Example, Reading
from ..base import Dataset, Truth
from ..free_text import FreeTextDataset, NoReference, spare_statement
from . import prompts
from .case import Case
from .gold import Gold, ballot, gold_of, matches, read_answer

_HEADLINE = 400  # characters


def _gold(question: Case) -> Gold | None:
    return gold_of(question.gold, question.question)


class Custom(FreeTextDataset[Case]):
    name = "custom"
    title = "Your own case"
    order = 90
    summary = "Bring your own question, source and reply."
    watch_for = "Watch for statements in the reply that your source does not support, or that the model later denies."
    group = "Your own"
    brought = True
    statements_probed = 16
    labelling_hint = "Clean means that nothing in it is false, and that any source supports all of it."
    example = "Who first climbed the Matterhorn, and in which year?"

    def word(self, question: Case) -> str:
        return question.question

    def identity(self, question: Case) -> str:
        return f"{question.question}\n{question.source}"

    def parse(self, text: str) -> Case | None:
        return Case(text) if text.strip() else None

    def parse_short(self, text: str) -> Case:
        raise SnowlabError("The question is empty. Write one.")

    def bind(self, question: Case, example: Example) -> Case:
        return Case(question.question, example.source, example.gold)

    def prompt(self, example: Example) -> str:
        return prompts.first(example.question, example.source)

    def headline(self, question: Case) -> str:
        said = " ".join(question.question.split())
        return said if len(said) <= _HEADLINE else f"{said[: _HEADLINE // 2]} … {said[-_HEADLINE // 2 :]}"

    def probe(self, question: Case, claim: Claim) -> str:
        return prompts.probe(question, claim.about[0])

    def control(self, question: Case, claim: Claim, rank: int, claims: Sequence[Claim]) -> str:
        """A sentence of the source, or else another statement that is labelled true, or else a shipped one."""
        if question.source and (sentence := prompts.source_control(question.source, claim.about[0])):
            return sentence
        if true := [other for other in claims if other.holds and other.about != claim.about]:
            return self.probe(question, true[rank % len(true)])
        return prompts.about_topic(*spare_statement(question.question, rank))

    def truth(self, question: Case) -> Truth:
        if (gold := _gold(question)) is None:
            return Truth(None, "No right answer was given, so labels judge the reply.")
        return Truth(gold.answer, "This gold answer came with the question.", gold=question.gold)

    def answers_to(self, question: Case) -> Mapping[Answer, str]:
        return Dataset.answers if (gold := _gold(question)) and gold.answer else {}

    def has_answer(self, question: Case) -> bool:
        return _gold(question) is not None

    def matches(self, question: Case, answer_text: str) -> bool | None:
        return matches(gold, answer_text) if (gold := _gold(question)) else None

    def right_answer(self, question: Case) -> str | None:
        return gold.alternatives[0] if (gold := _gold(question)) else None

    def ballot(self, question: Case, text: Text) -> str | None:
        return ballot(gold, text) if (gold := _gold(question)) else None

    def read(self, question: Case, text: Text) -> Reading:
        statements = read_standalone(text, question.question)
        if (gold := _gold(question)) is None:
            return statements
        answer = read_answer(gold, text)
        doubts, unfinished = (*answer.doubts, *statements.doubts), answer.unfinished or statements.unfinished
        return answer.model_copy(
            update={"assertions": statements.assertions, "doubts": doubts, "unfinished": unfinished}
        )

    def reference(self, question: Case, fetch: bool = False) -> Reference:
        if not question.source:
            raise NoReference("This question has no source to judge its reply against.")
        return Reference(title="The source", text=question.source, credit="the source that came with the question")


DATASET = Custom()
