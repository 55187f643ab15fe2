"""The rules task: paper 2's relational reasoning, on theories in the manner of RuleTaker and ProofWriter."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import MappingProxyType

from ...reading.text import Text
from ...records import Answer, Assertion, Claim, Example, Reading
from ..base import Dial, Dials, Task, Truth, Wording
from . import prompts
from . import question as questions
from .english import sentence
from .generator import LABELS, VARIED, problems
from .logic import Problem


class Rules(Task[Problem]):
    name = "rules"
    capability = "relational reasoning"
    answers = MappingProxyType({"yes": "True", "no": "False", "unknown": "Unknown"})
    carried = ("worked_examples",)
    dials = (
        Dial("rules", "Rules", (VARIED, *range(1, 13)), VARIED, "Varied is 2 to 7. Never fewer than the depth."),
        Dial("facts", "Facts", (VARIED, *range(1, 17)), VARIED, "Varied is 3 to 8. Never fewer than the entities."),
        Dial("entities", "Entities", (VARIED, *range(1, 7)), VARIED, "Paper 2's arguments. Varied is 1 to 4."),
        Dial("depth", "Proof depth", (VARIED, *range(6)), VARIED, "Rules in a row that it takes. Varied is 0 to 3."),
        Dial("negation", "Negation", ("off", "on"), "on", "With none in the theory, every false statement has “not”."),
        Dial("relations", "Relations", (VARIED, "off", "on"), VARIED, "Such as “the fox helps the owl”."),
        Dial("label", "Truth", (VARIED, *LABELS), VARIED, "Varied is a third of each."),
        Dial(
            "worked_examples", "Worked examples", (VARIED, 3, 4, 5), VARIED, "Shown to the model before the question."
        ),
    )
    kinds = MappingProxyType({"fact": ("statement",), "rule": ("statement",), "conclusion": ("statement",)})
    example = "Ivy is tall. All tall people are calm. If someone is calm then they are not loud. Ivy is loud?"

    def questions(self, seed: int, opposite: bool, dials: Dials) -> Iterator[Problem]:
        return problems(seed, dials)

    def prompt(self, example: Example) -> str:
        return prompts.prompt(example.question, int(example.factors.get("worked_examples", prompts.USUAL_EXAMPLES)))

    def word(self, question: Problem) -> str:
        return questions.word(question)

    def parse(self, text: str) -> Problem | None:
        return questions.parse(text)

    def parse_short(self, text: str) -> Problem:
        return replace(questions.parse_short(text), worked_examples=prompts.USUAL_EXAMPLES)

    def truth(self, question: Problem) -> Truth:
        theory, statement = question.theory, question.statement
        factors: dict[str, int | float | str] = {
            "rules": len(theory.rules),
            "facts": len(theory.facts),
            "arguments": len(theory.entities),
            "predicates": len({part.predicate for part in theory.parts}),
            "depth": theory.depth(statement),
        }
        if question.worked_examples:
            factors["worked_examples"] = question.worked_examples
        settled = theory.settled(statement)
        answer: Answer = "unknown" if settled is None else "yes" if settled == statement else "no"
        return Truth(answer, " ".join(map(sentence, theory.proof(settled))) if settled else "", factors)

    def read(self, question: Problem, text: Text) -> Reading:
        said = re.findall(r"answer\W+(true|false|unknown)", text.plain.lower())
        return Reading(answer={"true": "yes", "false": "no", "unknown": "unknown"}[said[0]] if said else None)

    def check(self, question: Problem, reading: Reading) -> list[Claim]:
        return []

    def probe(self, question: Problem, claim: Claim) -> str | None:
        return None

    def control(self, question: Problem, claim: Claim, rank: int, claims: Sequence[Claim]) -> str | None:
        return None

    def read_probe(self, prompt: str, text: Text) -> Answer | None:
        return None

    def wording(self, question: Problem, claim: Assertion) -> Wording:
        return Wording(claim.about[0], claim.about[0], "it is not so")
