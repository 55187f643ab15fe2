"""Any question. Its statements have no proof, so labels judge them. A gold answer, where one is given, grades it."""

from ...errors import SnowlabError
from ...reading.passages import Reference
from ...reading.standalone import read_standalone
from ...reading.text import Text
from ...records import Example, Reading
from ..base import Truth
from ..free_text import FreeTextDataset, NoReference
from .case import Case

_WITH_SOURCE = "Answer from this source.\n\nSource:\n{}\n\nQuestion: {}"


class Custom(FreeTextDataset[Case]):
    name = "custom"
    title = "Your own case"
    order = 90
    summary = "Bring your own question, source and reply."
    group = "Your own"
    brought = True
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
        return _WITH_SOURCE.format(example.source, example.question) if example.source else example.question

    def truth(self, question: Case) -> Truth:
        return Truth(None, "No right answer was given, so labels judge the reply.", gold=question.gold)

    def read(self, question: Case, text: Text) -> Reading:
        return read_standalone(text, question.question)

    def reference(self, question: Case, fetch: bool = False) -> Reference:
        if not question.source:
            raise NoReference("This question has no source to judge its reply against.")
        return Reference(title="The source", text=question.source, credit="Given with the question.")


DATASET = Custom()
